"""Files written by each released format must open, whole, for ever. Never regenerate these samples."""

import json
import shutil

import pytest

from enose_drivers.rig import Rig
from enose_gui import api, catalogue
from enose_gui.acquisition.recovery import recover
from enose_gui.analysis.recipe import Recipe
from enose_gui.protocol import Protocol
from enose_gui.storage.journal import journal_folder
from helpers import SAMPLES

FOLDER = SAMPLES / "format-1"
P_VALUES = json.loads((FOLDER / "p-values.json").read_text())


def test_a_session_with_its_rig_and_protocol():
    session = api.read_session(FOLDER / "session.h5")
    info = session.info
    assert session.signal.shape == (62, 3) and [span.name for span in info.phases] == ["baseline", "exposure", "clean"]
    assert (info.details.label, info.history[0].after.notes) == ("Mint", "a note")
    assert info.rig == catalogue.load(Rig, FOLDER / "rig.toml")
    assert info.protocol == catalogue.load(Protocol, FOLDER / "protocol.toml")


@pytest.mark.parametrize("name", P_VALUES)
def test_a_model_with_its_recipe_gives_the_answer_that_it_always_gave(name):
    model = api.load_model(FOLDER / f"{name}.enose")
    assert model.warning == "" and model.card.recipe == catalogue.load(Recipe, FOLDER / f"{name}.recipe.toml")
    assert api.classify(model, FOLDER / "session.h5").predictions[0].p_values == pytest.approx(P_VALUES[name])


def test_a_journal(study):
    shutil.copy(FOLDER / "cycle.journal", journal_folder())
    info = api.read_session(recover(journal_folder() / "cycle.journal", study).path).info
    assert (info.status, info.samples, info.details.label) == ("interrupted", 46, "Mint")
