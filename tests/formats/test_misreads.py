"""Files that could pass for something else. Each is read rightly, or refused with its cause."""

import numpy as np
import pytest

from enose_gui import api
from enose_gui.formats import exported
from enose_gui.formats.feature_table import read_feature_table
from enose_gui.formats.readers import read_recording
from enose_gui.workflows.exporting import export_sessions

VALUES = np.random.default_rng(0).integers(100, 999, (20, 2))


@pytest.fixture
def write(tmp_path):
    def written(head, row, foot=""):
        body = "".join(f"{row(n, a, b)}\n" for n, (a, b) in enumerate(VALUES))
        (path := tmp_path / "t.csv").write_text(f"{head}\n{body}{foot}", encoding="utf-8")
        return path

    return written


@pytest.mark.parametrize(
    ("head", "row", "rate_hz"),
    [
        (",0,1", lambda n, a, b: f"{n},{a},{b}", None),
        ("a,b\n-,-", lambda n, a, b: f"{a},{b}", None),
        ("0,1,2", lambda n, a, b: f"{n / 2},{a},{b}", 2),
        ("time,2600,2602", lambda n, a, b: f"{n},{a},{b}", 1),
        ("Czas,a,b", lambda n, a, b: f"{n / 2 + a / 1e5},{a},{b}", None),
        ("a,b,tick", lambda n, a, b: f"{a},{b},{10 * n}", None),
        ("tick,a,b", lambda n, a, b: f"{'' if n == 5 else n},{a},{b}", None),
        ("time,a,b", lambda n, a, b: f"{(59 + (n + 50) // 60) % 60:02}:{(n + 50) % 60:02}.5,{a},{b}", 1),
        ("time (mm:ss),a,b", lambda n, a, b: f"00:{n:02},{a},{b}", 1),
        ("time,a,b", lambda n, a, b: f"{0.5 + n / 86_400},{a},{b}", 1),
        ("time,a,b,label", lambda n, a, b: f"{n},{a},{b},{'Mint' if n == 3 else 'mint'}", 1),
    ],
)
def test_only_the_readings_become_sensors_and_the_rate_is_the_files(write, head, row, rate_hz):
    session = read_recording(write(head, row))
    assert np.array_equal(session.signal, VALUES) and session.info.rate_hz == rate_hz


def test_empty_first_rows_keep_the_header(write):
    session = read_recording(write("time,a,b", lambda n, a, b: f"{n},," if n < 3 else f"{n},{a},{b}"))
    assert [c.name for c in session.info.rig.channels] == ["a", "b"] and session.time[-1] == 19


@pytest.mark.parametrize("read", [read_recording, read_feature_table])
@pytest.mark.parametrize(
    ("head", "row", "named"),
    [
        ("a,b,note", lambda n, a, b: f"{a},{b}," + '"' * (n == 15) + "ok", "line 17: a quotation mark"),
        ("a,b", lambda n, a, b: f"{a} mV,{b}", "mV' in column 'a'"),
        ("a,b", lambda n, a, b: f"({a}),{b}", "in column 'a' is not a number"),
        ("a;b", lambda n, a, b: f"{'1.' * (n % 2)}{a};{b}", "decimals or thousands"),
    ],
)
def test_nothing_is_lost_in_silence(write, read, head, row, named):
    with pytest.raises(api.EnoseError, match=named):
        read(write(head, row))


@pytest.mark.parametrize(
    ("head", "row", "named"),
    [
        ("", lambda n, a, b: f"{n / 2 if n else ''},{a},{b}", "time is missing"),
        ("time,a,label", lambda n, a, b: f"{n},{a},{'mnit' if n == 3 else 'mint'}", "line 5: .* --cycles none"),
    ],
)
def test_one_slip_in_a_log_is_named(write, head, row, named):
    with pytest.raises(api.EnoseError, match=named):
        read_recording(write(head, row))


def test_a_time_of_two_parts_needs_its_unit(write):
    path = write("time,a", lambda n, a, b: f"10:{n:02},{a}")
    with pytest.raises(api.EnoseError, match="--time-unit"):
        read_recording(path)
    assert [read_recording(path, api.Layout(time_unit=unit)).time[1] for unit in ("s", "min")] == [1, 60]


@pytest.mark.parametrize("foot", ["", "Mean,,1 ppm,5\nSD,,1 ppm,2\n"])
def test_a_feature_table_keeps_its_samples_and_only_its_features(write, foot):
    path = write(
        "label,Probe,dose,a", lambda n, a, b: f"{('good', 'average')[n // 10]},{n or ''},{n % 3} ppm,{a}", foot
    )
    assert np.array_equal(read_feature_table(path).values, VALUES[:, :1])


def test_libsvm_with_a_comment_a_short_first_row_and_a_missing_value(tmp_path):
    (path := tmp_path / "t.dat").write_text("# by hand\n1 2:3\n2 1:nan 2:5\n")
    np.testing.assert_array_equal(read_feature_table(path).values, [[0, 3], [np.nan, 5]])
    path.write_text("1 1:2 2:3\n1:4 2:5\n")
    with pytest.raises(api.EnoseError, match="line 2: the row has no class"):
        read_feature_table(path)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_overflowed_readings_come_back_from_an_export(write, tmp_path, name):
    session = read_recording(write("a,b", lambda n, a, b: f"{('inf', '-inf', 'nan')[n] if n < 3 else a},{b}"))
    exported.write(session, tmp_path / name)
    np.testing.assert_array_equal(read_recording(tmp_path / name).signal, session.signal)


def test_an_export_replaces_its_own_sheet_but_never_the_users(write, study, tmp_path):
    api.import_recordings(study, api.find_recordings([write("a,b", lambda n, a, b: f"{a},{b}")]))
    (own := tmp_path / "sheet.csv").write_text("file,label\nt.csv,mint\n")
    for _ in range(2):
        export_sessions(study, tmp_path, "xlsx")
    with pytest.raises(api.EnoseError, match="of its own"):
        export_sessions(study, tmp_path, "csv")
    assert "mint" in own.read_text()


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("beside", ["7", "NA"])  # NA leaves the quick way, which takes plain numbers only
def test_number_spellings(tmp_path, decimal, beside):
    spelt = {"+1": 1, "1e3": 1000, "1E-3": 0.001, ".5": 0.5, "5.": 5, " 2.5 ": 2.5, '"2.5"': 2.5}
    rows = "".join(f"{cell};{beside}\n".replace(".", decimal) for cell in spelt)
    (path := tmp_path / "t.csv").write_text(f"a;b\n{rows}")
    assert read_recording(path).signal[:, 0].tolist() == list(spelt.values())
