import datetime as dt

import numpy as np
import pytest
from nptdms import ChannelObject, TdmsWriter

from enose_gui import api
from enose_gui.formats.feature_table import read_feature_table
from enose_gui.formats.readers import read_file
from enose_gui.formats.writing import write_table as write_workbook
from helpers import DATA, needs_data, smell, write_table

RNG = np.random.default_rng(0)


def shapes(found):
    return [(each.session.info.samples, len(each.session.info.rig.gas_columns)) for each in found]


@pytest.mark.parametrize("marked_by", ["marker", "cycle column", "label", "time", "header", "phase"])
def test_a_log_splits_into_its_cycles(tmp_path, marked_by):
    lines = ["time,cycle,label,phase,a,b"]
    for cycle in range(3):
        lines += [f"### Cycle {cycle + 1} started"] * (marked_by == "marker") + lines[:1] * (
            marked_by == "header" and cycle > 0
        )
        for row in range(12):
            time = row + 12 * cycle * (marked_by != "time")
            phase = ("baseline", "sample", "purge")[row // 4] * (marked_by == "phase")
            number, label = cycle * (marked_by == "cycle column"), "xyz"[cycle * (marked_by == "label")]
            lines.append(f"{time},{number},{label},{phase},{RNG.random()},{RNG.random()}")
    (path := tmp_path / "log.csv").write_text("\n".join(lines))
    found = read_file(path)
    assert shapes(found) == [(12, 2)] * 3 and found[2].label == ("z" if marked_by == "label" else "x")
    assert [span.start for span in found[1].session.info.phases] == ([0, 4, 8] if marked_by == "phase" else [])


def test_without_a_header_clocks_counters_and_flags_are_not_sensors(tmp_path):
    rows = [(n >= 20, 1_760_000_000 + n / 2, n % 10, *smell(1, RNG)[n]) for n in range(60)]
    (path := tmp_path / "log.txt").write_text("\n".join(" ".join(f"{v:.3f}" for v in row) for row in rows))
    (found,) = read_file(path)
    assert found.roles == ("other", "time", "index", "gas", "gas", "gas", "gas") and found.session.info.rate_hz == 2


def test_ambiguous_files_name_the_option_that_settles_them(tmp_path):
    (wide := tmp_path / "wide.txt").write_text("\n".join(" ".join(map(str, row)) for row in smell(1, RNG).T))
    labelled = write_table(
        tmp_path / "labels.csv", ["label", "a", "b"], [("xy"[n // 5], RNG.random(), RNG.random()) for n in range(10)]
    )
    (commas := tmp_path / "commas.txt").write_text("a\tb\n1,234\t2,345\n3,456\t1,567\n")
    for path, option, layout, expected in (
        (wide, "--transposed", {"transposed": True}, [(60, 4)]),
        (labelled, "--cycles label", {"cycles": "label"}, [(5, 2)] * 2),
        (commas, "--decimal", {"decimal": ","}, [(2, 2)]),
    ):
        with pytest.raises(api.EnoseError, match=option):
            read_file(path)
        assert shapes(read_file(path, api.Layout(**layout))) == expected


def test_tdms_gives_rate_units_and_start(tmp_path):
    waveform = {"wf_increment": 0.01, "unit_string": "Volts", "wf_start_time": dt.datetime(2026, 3, 4, 12)}
    signal = smell(1, RNG)
    with TdmsWriter(path := tmp_path / "run.tdms") as writer:
        writer.write_segment([ChannelObject("Log", f"ai{n}", values, waveform) for n, values in enumerate(signal.T)])
    (found,) = read_file(path)
    info = found.session.info
    assert np.array_equal(found.session.signal, signal) and (info.rate_hz, info.rig.channels[0].unit) == (100, "V")
    assert info.started == dt.datetime(2026, 3, 4, 12, tzinfo=dt.UTC)
    path.write_bytes(b"not a TDMS file at all, just some text")
    with pytest.raises(api.EnoseError, match="not a readable TDMS"):
        read_file(path)


def test_the_dtw_papers_layout_has_its_label_in_the_name(study, tmp_path):
    (folder := tmp_path / "raw").mkdir()
    np.savetxt(folder / "007_Et_H_Me_n", np.column_stack([np.arange(600) / 2, smell(1, RNG, 600, 10)]), delimiter=",")
    api.import_recordings(study, api.find_recordings([folder]))
    info = study.listing().entries[0].info
    assert (info.details.label, len(info.rig.gas_columns), info.rate_hz) == ("Et_H_Me_n", 8, 2)
    assert [(span.name, span.start) for span in info.phases] == [("baseline", 0), ("exposure", 120), ("clean", 480)]


def test_feature_tables_in_excel_and_libsvm(tmp_path):
    write_workbook(tmp_path / "t.xlsx", ["Label", "f1"], [(1, 0.5), (2, 1.25)])
    assert read_feature_table(tmp_path / "t.xlsx").metadata["label"] == ["1", "2"]
    (tmp_path / "t.dat").write_text("1;50.0 1:0.5 3:2\n2;10.0 1:1.5 2:7 3:4\n")
    table = read_feature_table(tmp_path / "t.dat")
    assert table.values.tolist() == [[0.5, 0, 2], [1.5, 7, 4]] and table.metadata["label"] == ["1", "2"]


def test_a_file_past_the_limit_is_refused_without_being_read(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(501 * 2**20)
    with pytest.raises(api.EnoseError, match="500 MB"):
        read_file(path)


@needs_data
@pytest.mark.parametrize(
    ("name", "layout", "count", "rows", "sensors"),
    [
        ("beef-twelve-sheets.xlsx", {}, 12, 2220, 11),
        ("coffee-index-column.csv", {}, 1, 2159, 8),
        ("garlic-no-header.csv", {}, 1, 121, 3),
        ("putty-capture.log", {}, 1, 102, 4),
        ("hops-marker-lines.csv", {}, 10, None, 10),
        (
            "hops-marker-lines.csv",
            {"columns": ("other", "other", "time", *["gas"] * 7, "temperature", "other", "humidity")},
            10,
            None,
            7,
        ),
    ],
)
def test_the_odd_public_recordings(name, layout, count, rows, sensors):
    found = read_file(DATA / "odd-files" / name, api.Layout(**layout))
    assert len(found) == count and all(own == (rows or own[0], sensors) for own in shapes(found))


@needs_data
@pytest.mark.parametrize(
    ("name", "shape", "classes"),
    [("qcm-semicolons.csv", (25, 10), 5), ("drift-batch4.dat", (161, 128), 5), ("drift-batch4-ppm.dat", (161, 128), 5)],
)
def test_the_odd_public_feature_tables(name, shape, classes):
    table = read_feature_table(DATA / "odd-files" / name)
    assert (table.values.shape, len(set(table.metadata["label"]))) == (shape, classes)
    with pytest.raises(api.EnoseError, match="is a feature table"):
        read_file(DATA / "odd-files" / name)
