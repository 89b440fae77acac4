"""Through the real pyserial, against a script on a pseudo-terminal."""

import numpy as np
import pytest

from enose_drivers.discovery import draft_serial
from enose_drivers.rig import Channel, Output, Rig, SecondSource
from enose_gui import api
from enose_gui.workflows.measuring import Watcher
from helpers import brief_protocol, enose, enose_json, ni_rig, phase_options


def rig_for(board, *outputs, **options):
    return Rig("Board", "serial", (Channel("a"), Channel("b")), outputs, options={"port": board.port, **options})


def test_a_port_is_enough_to_measure_and_halves_of_lines_never_become_readings(line_board, study):
    board = line_board(lambda n: "512,10" if n % 2 else "23\r\n" + "Heater OK\r\n" * (n % 10 == 0))
    options = phase_options(wash=0.5, baseline=0.3, exposure=0.8, clean=0.4)
    assert (
        "switch by hand: pump off, valve sample"
        in enose("measure", study.folder, "--rig", f"serial:{board.port}", *options).stderr
    )
    (row,) = enose_json("list", study.folder)
    session = api.read_session(row["path"])
    assert row["channels"] == ["S1", "S2"] and (session.signal == [512, 1023]).all() and board.received == b""
    assert session.info.clock == "arrival" and (np.diff(session.time) > 0).all()
    assert any("were rejected" in event.text for event in session.info.events)


@pytest.mark.parametrize(("form", "place"), [("{s:.2f},{a},{b}\n", 0), ("{a},{b},{ms}\n", 2)])
def test_an_unnamed_clock_is_no_gas_sensor(line_board, form, place):
    def line(n):
        return form.format(s=12 + 0.02 * n, ms=12_000 + 20 * n, a=611 + n % 2, b=502 - n % 3)

    channels = draft_serial(line_board(line).port).rig.gas_channels
    assert [channel.input for channel in channels] == [str(n + 1) for n in range(3) if n != place]


def test_a_header_names_the_fields_and_a_board_clock_is_used(line_board):
    board = line_board(lambda n: "\nms,temp,g1,g2\n" if n < 25 else f"{20 * n},22.5,{300 + n % 3},502\n")
    rig = draft_serial(board.port).rig
    assert [(c.name, c.role, c.input) for c in rig.channels] == [
        ("temp", "temperature", "2"),
        ("g1", "gas", "3"),
        ("g2", "gas", "4"),
    ]
    assert (rig.options["time_field"], rig.options["time_unit"]) == ("1", "ms")


def test_commands_switch_the_outputs_and_lost_lines_are_a_gap_also_where_the_clock_wraps(line_board, study):
    board = line_board(lambda n: f"ms={(2**32 - 2000 + 20 * n) % 2**32},a={n},b=7\n" * (n % 25 < 22))
    outputs = Output("pump", on_command="P1", off_command="P0"), Output("valve", on_command="V1", off_command="V0")
    session = api.read_session(api.measure(study, rig_for(board, *outputs, time_field="ms"), brief_protocol(2))[0])
    assert board.received.split()[:10] == b"P0 V0 P1 V0 P0 V1 P1 V0 P0 V0".split()
    np.testing.assert_allclose(session.time, 0.02 * (session.signal[:, 0] - session.signal[0, 0]), atol=1e-6)
    assert session.info.gaps and all(gap.missing_s == pytest.approx(0.06) for gap in session.info.gaps)


@pytest.mark.parametrize(
    ("fault", "named"), [("unplug", "unplugged"), ("hang", "sent nothing"), ("restart", "restarted")]
)
def test_a_board_that_fails_in_the_exposure_ends_the_cycle_and_the_data_is_kept(line_board, study, fault, named):
    board = line_board(lambda n: f"ms={100_000 + 20 * n},a={n},b=7\n")

    def sabotage(status):
        if status.cycle and status.cycle.elapsed_s > 0.8:
            board.line = lambda n: f"ms={n},a=1,b=7\n" if fault == "restart" else ""
            if fault == "unplug":
                board.unplug()

    with pytest.raises(api.EnoseError, match=rf"{named}.*marked as interrupted"):
        api.measure(study, rig_for(board, time_field="ms"), brief_protocol(60), watcher=Watcher(sabotage))
    assert [span.name for span in study.listing().entries[0].info.phases] == ["baseline", "exposure"]


def test_a_board_that_names_other_fields_is_refused(line_board, study):
    with pytest.raises(api.EnoseError, match=r"no field 'a'\. It sends: x, y"):
        api.measure(study, rig_for(line_board(lambda n: "x=1,y=2\n")), brief_protocol())


def test_a_second_source_is_stored_beside_the_signal_and_its_loss_stops_nothing(fake_ni, line_board, study):
    board, told = line_board(lambda n: "temp=21.5,rh=48\n"), []
    channels = Channel("temp", "C", "temperature"), Channel("rh", "%", "humidity")
    rig = ni_rig(ambient=SecondSource("serial", channels, options={"port": board.port}))
    watcher = Watcher(lambda status: status.ambient and board.unplug(), told.append)
    session = api.read_session(api.measure(study, rig, brief_protocol(3), watcher=watcher)[0])
    assert session.streams["ambient"].signal[0].tolist() == [21.5, 48] and session.info.details.humidity_pct == 48
    assert session.info.status == "complete" and "No temperature or humidity" in told[0]
