"""The real sketch and the real driver, with the chip emulated by simavr."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from enose_drivers.discovery import draft_serial
from enose_drivers.errors import DeviceError
from enose_drivers.firmware_protocol import decode, encode
from enose_drivers.registry import open_device
from enose_gui import api
from helpers import brief_protocol, wait_for
from stand_ins import require
from stand_ins.arduino import Emulated


@pytest.fixture
def board(request, tmp_path):
    require("arduino-builder", "avr-gcc", "gcc")
    emulated = Emulated(request.param, tmp_path)
    yield emulated
    emulated.close()


def test_a_line_with_any_one_character_changed_is_rejected():
    line = encode("D", 7, 1, 512)
    assert encode("123456789") == "$123456789*31C3" and decode(line) == ["D", "7", "1", "512"]
    assert not any(decode(line[:place] + chr(ord(line[place]) ^ 1) + line[place + 1 :]) for place in range(len(line)))


@pytest.mark.parametrize(("board", "inputs"), [("uno", 6), ("mega", 16)], indirect=["board"])
def test_a_whole_cycle(board, inputs, study):
    session = api.read_session(api.measure(study, f"serial:{board.port}", brief_protocol(1))[0])
    info = session.info
    assert (info.status, info.clock, info.gaps, info.rate_hz) == ("complete", "device", (), 10)
    volts = session.signal * info.rig.channels[0].volts_per_unit
    assert volts.shape[1] == inputs
    # simavr feeds only the first eight inputs.
    np.testing.assert_allclose(volts[0, :8], 0.25 * np.arange(1, inputs + 1)[:8], atol=0.01)
    exposure = info.phase("exposure")
    assert (np.flatnonzero(volts[:, 0] > 1) == np.arange(exposure.start, exposure.stop)).all()
    assert {"10", "01"} <= set(board.levels) and board.levels[-1] == "00"


@pytest.mark.parametrize("board", ["uno"], indirect=True)
def test_the_board_goes_safe_by_itself_when_the_pc_falls_silent_and_can_be_opened_again(board):
    rig = draft_serial(board.port).rig
    rig = replace(rig, outputs=(replace(rig.outputs[0], active_low=True), rig.outputs[1]))
    device = open_device(rig)
    device.set_outputs({"pump": True, "valve": True})
    while device.delivered_s < 4:
        device.read(math.inf)
    assert board.levels[-1] == "01"
    wait_for(lambda: board.levels[-1] == "10")
    with pytest.raises(DeviceError, match="PC was silent"):
        wait_for(lambda: device.read(math.inf) is None)
    device.close()
    again = open_device(rig)
    assert wait_for(lambda: again.read(math.inf).time_s.tolist())[0] == 0
    again.close()
