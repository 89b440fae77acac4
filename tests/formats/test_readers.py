import datetime as dt

import numpy as np
import pytest

from enose_drivers.errors import EnoseError
from enose_gui.formats.feature_table import read_feature_table
from enose_gui.formats.layout import Layout
from enose_gui.formats.readers import read_recording
from enose_gui.formats.sheet import read_sheet
from helpers import SAMPLES


def read(tmp_path, text, **layout):
    (path := tmp_path / "run.csv").write_text(text, encoding="utf-8")
    return read_recording(path, Layout(**layout))


def gas(session):
    return [channel.name for channel in session.info.rig.gas_channels]


def spans(session):
    return [(span.name, span.start, span.stop) for span in session.info.phases]


def test_pen3_gives_its_sensors_as_ratios_with_rate_start_and_comment():
    session = read_recording(SAMPLES / "pen3.nos")
    assert gas(session) == ["W1C", "W5S"] and session.info.rig.channels[0].unit == "ratio"
    assert session.signal[2, :2].tolist() == [0.71, 3.25] and session.time.tolist() == [0, 2, 4, 6]
    assert (session.info.started, session.info.details.notes) == (dt.datetime(2026, 3, 4, 9, 5), "ripe")


def test_the_cyranose_flag_becomes_the_phases():
    session = read_recording(SAMPLES / "cyranose.csv")
    assert gas(session) == ["S1", "S2", "S3"] and session.info.rate_hz == 2
    assert spans(session) == [("baseline", 1, 3), ("exposure", 3, 6), ("clean", 6, 8)]
    assert session.info.started == dt.datetime(2026, 3, 4, 16, 11)


def test_a_cyranose_file_that_ends_in_the_exposure_is_interrupted(tmp_path):
    session = read(tmp_path, "\n".join((SAMPLES / "cyranose.csv").read_text().split("\n")[:8]))
    assert session.info.status == "interrupted"


def test_time_index_climate_and_label_columns_do_not_become_sensors(tmp_path):
    rows = "".join(f"{n},{n * 500},{n % 2},{7 - n % 3},21.5,40,mint,1\n" for n in range(6))
    session = read(tmp_path, ",Time (ms),MQ3 [kOhm],TGS2602,Temperature,RH (%),Label,Phase\n" + rows)
    assert gas(session) == ["MQ3", "TGS2602"] and session.info.rate_hz == 2
    assert [c.role for c in session.info.rig.channels] == ["gas", "gas", "temperature", "humidity", "other"]


def test_a_rate_is_never_invented(tmp_path):
    info = read(tmp_path, "a,b\n5,2\n3,4\n4,6\n").info
    assert (info.rate_hz, info.clock) == (None, "samples")
    with pytest.raises(EnoseError, match="seconds or milliseconds"):
        read(tmp_path, "time,a\n0,5\n100,3\n200,4\n")
    assert read(tmp_path, "time,a\n0,5\n100,3\n200,4\n", time_unit="ms").info.rate_hz == 10


def test_clock_times_cross_midnight_and_a_pause_is_a_gap(tmp_path):
    times = ["23:59:58", "23:59:59", "00:00:00", "00:00:01", "00:00:11", "00:00:12"]
    session = read(tmp_path, "time,a\n" + "".join(f"{time},{n % 2}\n" for n, time in enumerate(times)))
    assert session.time.tolist() == [0, 1, 2, 3, 13, 14]
    assert [(gap.row, gap.missing_s) for gap in session.info.gaps] == [(4, 9)]


def test_a_layout_gives_roles_rate_and_phases_to_a_transposed_file(tmp_path):
    layout = {
        "transposed": True,
        "columns": ("humidity", "gas"),
        "rate_hz": 2.0,
        "exposure_start": 1,
        "exposure_end": 3,
    }
    session = read(tmp_path, "40 41 40 42\n7 8 9 6\n", **layout)
    assert session.signal[:, 1].tolist() == [7, 8, 9, 6] and gas(session) == ["S1"] and session.time[-1] == 1.5
    assert spans(session) == [("baseline", 0, 1), ("exposure", 1, 3), ("clean", 3, 4)]


def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path):
    text = "My study;;;;\nFile;Label;Day;Rate Hz;Lot\nruns\\a.csv;mint;25.03.2026;0,5;7\n;;;;\nb.csv;;;;\n"
    (tmp_path / "sheet.csv").write_text(text)
    first, second = read_sheet(tmp_path / "sheet.csv")
    assert (first.path, first.day, first.layout.rate_hz) == (tmp_path / "runs/a.csv", dt.date(2026, 3, 25), 0.5)
    assert (first.details.label, first.details.extra, second.details.label) == ("mint", {"lot": "7"}, "")


def test_a_feature_table_keeps_metadata_out_of_its_features(tmp_path):
    (path := tmp_path / "t.csv").write_text(",ID,Label,site,run,f1,f2\n0,5,1,north,1,0.5,\n1,6,2,south,2,1.5,3\n")
    table = read_feature_table(path, ["Run"])
    assert table.names == ("f1", "f2") and table.metadata["label"] == ["1", "2"]
    np.testing.assert_array_equal(table.values, [[0.5, np.nan], [1.5, 3]])
