import io
import zipfile

import numpy as np
import pytest

from enose_gui import api
from helpers import fill_study


def saved_model(study, path, recipe="lda"):
    fill_study(study)
    api.save_model(model := api.train(study, recipe), path)
    return model


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, change(name, content))


@pytest.mark.parametrize("recipe", ["lda", "svm", "acp-forest"])
def test_a_loaded_model_answers_as_the_trained_one(study, tmp_path, recipe):
    model = saved_model(study, tmp_path / "m.enose", recipe)
    assert api.classify(tmp_path / "m.enose", study).predictions == api.classify(model, study).predictions


def test_a_state_that_this_release_cannot_use_is_refitted_and_moved_answers_are_told(study, tmp_path):
    model = saved_model(study, path := tmp_path / "m.enose")
    rewrite(path, lambda name, content: content.replace(b'"Widen"', b'"Retired"'))
    refitted = api.load_model(path)
    assert (
        refitted.warning == "" and api.classify(refitted, study).predictions == api.classify(model, study).predictions
    )
    rewrite(
        path,
        lambda name, content: content.replace(
            b'"scaling":"log"', b'"scaling":"log"},"conformal":{"method":"aggregated"'
        ),
    )
    assert "answers moved" in api.load_model(path).warning


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_in_a_model_file_is_never_run(study, tmp_path):
    saved_model(study, path := tmp_path / "m.enose")
    np.save(pickled := io.BytesIO(), np.array([Trap(tmp_path / "sprung")]), allow_pickle=True)
    rewrite(path, lambda name, content: pickled.getvalue() if name.endswith(".npy") else content)
    with pytest.raises(api.EnoseError, match="damaged"):
        api.load_model(path)
    assert not (tmp_path / "sprung").exists()
