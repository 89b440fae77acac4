"""For someone who has a device: set ENOSE_TEST_RIG to its rig file. These switch the pump and the valve."""

import os

import pytest
from msgspec.structs import replace

from enose_gui import api
from enose_gui.workflows import doctor, sources
from helpers import short_protocol

RIG = os.environ.get("ENOSE_TEST_RIG")
pytestmark = [pytest.mark.hardware, pytest.mark.skipif(not RIG, reason="ENOSE_TEST_RIG names no real rig")]


def test_the_self_check_passes():
    assert [str(c) for c in doctor.examine(sources.load_rig(RIG), test_outputs=True) if c.level == "fail"] == []


def test_a_short_cycle_is_whole(study):
    rig = replace(sources.load_rig(RIG), injection="automatic")
    info = api.read_session(api.measure(study, rig, short_protocol())[0]).info
    assert (info.status, info.gaps, len(info.phases)) == ("complete", (), 3)
