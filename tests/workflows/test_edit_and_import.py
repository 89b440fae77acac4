import numpy as np
import pytest

from enose_gui import api
from enose_gui.workflows import editing
from helpers import DATA, fill_study, needs_data, smell, write_table


def labels(study):
    return sorted(entry.info.details.label for entry in study.listing().entries)


def test_edits_take_the_spelling_in_use_keep_their_history_and_can_be_undone(study):
    mint, other = fill_study(study, ["M", "O"], 1)
    api.edit_sessions(study, [mint], label="Mint")
    before = api.read_session(other)
    change = api.edit_sessions(study, [other], label=" mint ", notes="relabelled")
    assert labels(study) == ["Mint", "Mint"]
    api.undo(change)
    after = api.read_session(other)
    assert after.info.details == before.info.details and np.array_equal(after.signal, before.signal)
    assert [edit.after.label for edit in after.info.history] == ["Mint", "O"]
    editing.revert_last_edit([mint])
    assert labels(study) == ["M", "O"]


def test_a_whole_class_can_change_its_letter_case(study):
    api.edit_sessions(study, fill_study(study, "a", 2), label="A")
    assert labels(study) == ["A", "A"]


def test_deleting_can_be_undone(study):
    change = editing.delete_sessions(study, fill_study(study, each=1)[:1])
    assert labels(study) == ["B"]
    api.undo(change)
    assert labels(study) == ["A", "B"]


def recordings(folder):
    rng = np.random.default_rng(0)
    for name, file in (("Mint", "1.csv"), ("Mint", "2.CSV"), ("sage", "1.csv")):
        (folder / name).mkdir(parents=True, exist_ok=True)
        write_table(folder / name / file, "abcd", smell(1, rng))
    return folder


def test_folders_label_a_bad_file_stops_nothing_and_nothing_is_added_twice(study, tmp_path):
    folder = recordings(tmp_path / "runs")
    (folder / "sage" / "notes.txt").write_text("The lid was loose.\nMeasure again.\n")
    (folder / "sage" / "copy.csv").write_bytes((folder / "sage" / "1.csv").read_bytes().replace(b",", b";"))
    summary = api.import_recordings(study, api.find_recordings([folder]))
    assert labels(study) == ["Mint", "Mint", "sage"] and len(summary.already_there) == 1
    assert [path.name for path in summary.failed] == ["notes.txt"]
    assert api.import_recordings(study, api.find_recordings([folder])).added == []


def test_simulated_and_real_sessions_never_mix(simulated, study, tmp_path):
    rows = api.find_recordings([recordings(tmp_path / "runs")])
    refused = api.import_recordings(simulated, rows)
    assert not refused.added and all("holds simulated sessions" in why for why in refused.failed.values())
    api.import_recordings(study, rows)
    with pytest.raises(api.EnoseError, match="no rig yet"):
        api.measure(study)
    with pytest.raises(api.EnoseError, match="holds real sessions"):
        api.measure(study, "simulator")
    with pytest.raises(api.EnoseError, match="holds real sessions"):
        api.simulate(study, 2, 2)


def test_a_read_only_folder_is_refused_before_the_cycle(study, monkeypatch):
    def refuse(**_):  # file modes do not bind root
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(api.EnoseError, match=r"Cannot write in .*Permission denied"):
        api.measure(study)


@needs_data
@pytest.mark.parametrize(
    ("name", "runs", "classes", "sensors"),
    [
        ("fruit", 163, 6, 10),
        ("oils", 85, 5, 32),
        ("mixtures", 297, 6, 9),
        ("smellnet", 300, 50, 6),
        ("beverages", 159, 7, 32),
        ("wine", 235, 3, 6),
    ],
)
def test_the_public_studies_import_by_their_sheets(study, name, runs, classes, sensors):
    summary = api.import_recordings(study, api.find_recordings(sheet=DATA / name / "sheet.csv"))
    listing = study.listing()
    assert (len(summary.added), len(listing.labels), summary.failed) == (runs, classes, {})
    assert {len(entry.info.rig.gas_columns) for entry in listing.entries} == {sensors}
    assert [entry.name for entry in listing.entries if entry.info.quality_level == "fail"] == []
