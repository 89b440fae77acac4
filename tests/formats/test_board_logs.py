import numpy as np
import pytest

from enose_drivers.errors import EnoseError
from enose_gui.formats.readers import read_file, read_recording

VALUES = np.random.default_rng(0).integers(300, 700, (60, 2))


def stamp(row):
    seconds = 0.5 * row + 0.03 * (row % 3)
    return f"10:00:{seconds:06.3f} -> "


def read(tmp_path, lines):
    path = tmp_path / "capture.txt"
    path.write_text("\r\n".join(lines), encoding="utf-8")
    return read_recording(path)


@pytest.mark.parametrize("stamped", [False, True])
@pytest.mark.parametrize(
    "form", ["MQ3:{},MQ7:{}", "MQ3 = {} | MQ7 = {}", '{{"MQ3":{},"MQ7":{}}}', "MQ3: {}\nMQ7: {}\n-----"]
)
def test_named_values_become_sensors_and_only_stamps_give_a_rate(tmp_path, form, stamped):
    lines = [stamp(n) * stamped + part for n, row in enumerate(VALUES) for part in form.format(*row).split("\n")]
    session = read(tmp_path, ["Warming up, 20 s", *lines])
    assert [channel.name for channel in session.info.rig.channels] == ["MQ3", "MQ7"]
    assert np.array_equal(session.signal, VALUES) and not session.info.gaps
    assert session.info.rate_hz == (pytest.approx(2, rel=0.1) if stamped else None)


@pytest.mark.parametrize(("header", "names"), [(["alcohol,smoke"], ["alcohol", "smoke"]), ([], ["S1", "S2"])])
def test_the_monitors_stamps_are_the_clock_of_plain_values(tmp_path, header, names):
    lines = [stamp(0) + text for text in ("Ready", *header)] + [f"{stamp(n)}{a},{b}" for n, (a, b) in enumerate(VALUES)]
    session = read(tmp_path, lines)
    assert [channel.name for channel in session.info.rig.channels] == names
    assert np.array_equal(session.signal, VALUES) and session.time[-1] == pytest.approx(29.56)


def test_a_header_between_spaces_keeps_its_roles(tmp_path):
    session = read(tmp_path, [stamp(0) + "MQ3 Humidity", *(f"{stamp(n)}{a} {b}" for n, (a, b) in enumerate(VALUES))])
    assert [(c.name, c.role) for c in session.info.rig.channels] == [("MQ3", "gas"), ("Humidity", "humidity")]


def test_a_sensor_that_is_not_ready_in_the_first_row_does_not_make_it_a_header(tmp_path):
    rows = [f"{stamp(n)}{a},{b if n else 'nan'}" for n, (a, b) in enumerate(VALUES)]
    session = read(tmp_path, [stamp(0) + "MQ3,MQ7", *rows])
    assert session.info.samples == 60 and np.isnan(session.signal).sum() == 1


def test_a_header_above_a_marker_is_kept_and_a_second_clock_is_no_sensor(tmp_path):
    rows = [f"{stamp(n)}{500 * n + n % 3},{a},{b}" for n, (a, b) in enumerate(VALUES)]
    named = read(tmp_path, [stamp(0) + "millis,2600,2602", stamp(0) + "=== Sample tea ===", *rows])
    assert [channel.name for channel in named.info.rig.channels] == ["2600", "2602"]
    assert np.array_equal(read(tmp_path, rows).signal, VALUES)


def test_readings_of_another_form_are_never_dropped_in_silence(tmp_path):
    lines = [f"MQ3:{a},MQ7:{b}" + " ALARM" * (20 <= n < 30) for n, (a, b) in enumerate(VALUES)]
    with pytest.raises(EnoseError, match=r"10 lines .* line 21"):
        read(tmp_path, lines)


def test_a_label_in_json_splits_the_log(tmp_path):
    lines = [
        f'{stamp(n)}{{"mq3":{a},"mq7":{b},"label":"{"tea" if n < 30 else "coffee"}"}}'
        for n, (a, b) in enumerate(VALUES)
    ]
    (path := tmp_path / "capture.txt").write_text("\n".join(lines))
    assert [(found.label, found.session.info.samples) for found in read_file(path)] == [("tea", 30), ("coffee", 30)]


def test_units_and_climate_are_known_and_a_cut_line_is_reported(tmp_path):
    lines = [f"Gas A: {a / 100} V | Temp: {b / 20}°C" for a, b in VALUES]
    lines[0], lines[30] = lines[0][4:], "Gas A: 4."
    session = read(tmp_path, lines)
    assert [(c.name, c.unit, c.role) for c in session.info.rig.channels] == [
        ("Gas A", "V", "gas"),
        ("Temp", "°C", "temperature"),
    ]
    assert session.info.samples == 58 and [event.text for event in session.info.events] == [
        f"the garbled line {line} was skipped" for line in (1, 31)
    ]
