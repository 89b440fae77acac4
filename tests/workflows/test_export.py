import csv
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace

from enose_gui import api
from enose_gui.response.quality import checked
from enose_gui.workflows.staleness import why_out_of_date
from helpers import enose, fill_study, make_session

FORMULA = '=HYPERLINK("x")'


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_exported_sessions_import_back_equal_and_labels_stay_text(simulated, study, tmp_path, kind):
    entries = simulated.listing().entries[:2]
    api.edit_sessions(simulated, [entries[0].path], label=FORMULA, notes="-1\nsecond line, with a comma", group="007")
    signal = np.random.default_rng(0).normal(size=(9, 2))
    signal[3, 1] = np.nan
    simulated.add(checked(make_session(signal, "@odd", rate_hz=None, names=["=a", "b (x)"], simulated=True)))
    originals = [simulated.listing().entries[place] for place in (0, 1, -1)]
    sheet = api.export_sessions(originals, tmp_path / "out", kind)
    if kind == "csv":
        cells = [
            cell
            for path in sheet.parent.glob("*.csv")
            for cell in next(csv.reader(path.read_text("utf-8-sig").splitlines()))
        ]
        assert f"'{FORMULA}".replace('"', '""') in sheet.read_text("utf-8-sig") and "'=a (kohm)" in cells
    else:
        assert b"<f>" not in zipfile.ZipFile(sheet).read("xl/worksheets/sheet1.xml")
    assert api.import_recordings(study, api.find_recordings([sheet.parent])).failed == {}
    for original, copy in zip(originals, study.listing().entries, strict=True):
        before, after = api.read_session(original.path), api.read_session(copy.path)
        assert np.array_equal(after.signal, before.signal, equal_nan=True) and np.array_equal(after.time, before.time)
        assert replace(after.info, origin=before.info.origin, source="", source_digest="") == before.info
    assert api.import_recordings(simulated, api.find_recordings([sheet.parent])).added == []


def test_exported_features_train_and_predictions_list_each_p_value(study, tmp_path):
    fill_study(study)
    enose("export", study.folder, "-o", table := tmp_path / "features.xlsx")
    result = api.evaluate(table, "lda", audit=False)
    assert len(result.data.names) == 20 and result.accuracy == 1
    api.export_predictions(result.predictions, tmp_path / "p.csv")
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["p A"]) for row in rows] == [p.p_values["A"] for p in result.predictions]


@pytest.mark.parametrize("change", [{"label": "B"}, {"excluded": True}, {"group": "x"}])
def test_a_model_is_out_of_date_once_a_session_it_learned_from_changes(study, change):
    first = fill_study(study)[0]
    card = api.train(study, "lda").card
    api.edit_sessions(study, [first], notes="only a note")
    assert why_out_of_date(card, study.listing(), study) == ""
    undoable = api.edit_sessions(study, [first], **change)
    assert "1 session" in why_out_of_date(card, study.listing(), study)
    api.undo(undoable)
    assert why_out_of_date(card, study.listing(), study) == ""
