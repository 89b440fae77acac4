import subprocess
import sys

import pytest
from msgspec.structs import replace

from enose_drivers.rig import Rig
from enose_gui import api, catalogue
from enose_gui.formats.feature_table import read_feature_table
from tests.helpers import write_table

SLOW_RIG = replace(catalogue.load(Rig, "simulator"), rate_hz=1.0)


@pytest.mark.parametrize(("name", "command"), [("m.enose", ["plan", "--class", "Mint=2"]), ("raw.csv", ["export"])])
def test_an_output_never_replaces_other_data(tmp_path, name, command):
    (kept := tmp_path / name).write_text("precious")
    api.simulate(study := tmp_path / "study", 2, 1, rig=SLOW_RIG)
    arguments = [sys.executable, "-m", "enose_gui", *command, study, "-o", kept]
    assert "already exists" in subprocess.run(arguments, capture_output=True, text=True, check=False).stderr
    assert kept.read_text() == "precious"


def test_a_sample_number_is_no_feature(tmp_path):
    (path := tmp_path / "t.csv").write_text("Sample No,label,f\n1,a,0.5\n2,b,0.7\n")
    assert read_feature_table(path).values.shape == (2, 1)


def test_a_row_with_only_a_label_keeps_its_place(tmp_path):
    (path := tmp_path / "t.csv").write_text("label,f,g\na,1,2\na,,\nb,3,4\n")
    assert len(read_feature_table(path).values) == 3


@pytest.mark.parametrize("order", [range(12), [3, 0, 7, 1, 11, 2, 9, 4, 10, 5, 8, 6], range(100, 160, 5)])
def test_a_counter_under_any_name_is_no_feature(tmp_path, order):
    rows = [("ab"[place // 6], number, place % 5) for place, number in enumerate(order)]
    path = write_table(tmp_path / "t.csv", ["label", "Probe", "f"], rows)
    assert read_feature_table(path).names == ("f",)
    assert read_feature_table(path, features=["probe"]).names == ("Probe", "f")


def test_a_row_with_only_an_id_keeps_its_place_and_a_footer_does_not_train(tmp_path):
    (path := tmp_path / "t.csv").write_text("id,label,f\nx1,a,1\nx2,,\nx3,b,3\n")
    assert read_feature_table(path).metadata["id"] == ["x1", "x2", "x3"]
    path.write_text("label,f\n" + "a,1.1\nb,3.2\na,1.2\nb,3.1\n" * 2 + "Saved by the logger\n")
    assert api.train(path, "lda").card.classes == ("a", "b")


def test_exported_features_stay_simulated_and_say_what_they_lack(tmp_path):
    api.simulate(study := tmp_path / "study", 2, 4, rig=SLOW_RIG)
    first = api.list_sessions(study).entries[0].path
    api.edit_sessions(api.Study(study), [first], excluded=True)
    table = tmp_path / "f.csv"
    assert api.export_features(study, table) == {str(first): "it is excluded"}
    with pytest.raises(api.EnoseError, match="already exists"):
        api.export_features(study, table)
    model = api.train(table, "lda")
    assert model.simulated
    assert api.add_to_model(model, table).simulated
    with pytest.raises(api.EnoseError, match="already exists"):
        api.save_model(model, table)
    with pytest.raises(api.EnoseError, match="trained on sessions"):
        api.classify(api.train(study, "lda"), table)


def test_a_pause_at_a_marker_line_loses_nothing_and_a_new_label_is_not_ignored_silently(tmp_path):
    rows = [f"{second + 30 * (second >= 20)},{1 + second / 70:.3f},{2 - second / 90:.3f}" for second in range(40)]
    (path := tmp_path / "log.csv").write_text("\n".join(["time_s,a,b", *rows[:20], "### pump off ###", *rows[20:]]))
    study = api.Study(tmp_path / "study")
    session = api.read_session(api.import_recordings(study, api.find_recordings([path], label="Mint")).added[0])
    assert session.info.quality_level != "fail"
    assert session.time[20] - session.time[19] == 31
    assert "1 had another label" in api.import_recordings(study, api.find_recordings([path], label="Sage")).describe()
    path.write_text("\n".join(["time_s,a,b", *rows[1:]]))
    assert "quality check failed 1" in api.import_recordings(study, api.find_recordings([path])).describe()


def test_one_odd_session_does_not_stop_a_recalibration(tmp_path):
    api.simulate(study := tmp_path / "study", 2, 4, rig=SLOW_RIG)
    model = api.train(api.list_sessions(study).entries[:-1], "lda")
    api.simulate(study, 2, 1, seed=5, rig=SLOW_RIG, protocol="quick")
    updated, what = api.recalibrate(model, study)
    assert len(updated.card.samples) == 8
    assert "its exposure lasts" in what
