import numpy as np
import pytest

from enose_gui.response.convert import gas_levels
from enose_gui.response.curves import response_curves, why_not_whole
from enose_gui.session import Gap
from helpers import make_session, short_protocol

PHASES = (("baseline", 0, 2), ("exposure", 2, 4))


def test_resistance_and_response_match_a_case_worked_by_hand():
    session = make_session([[1], [1], [2.5], [4]], phases=PHASES, unit="V", load_ohm=1000)
    np.testing.assert_allclose(gas_levels(session.info.rig, session.signal), [[4000, 4000, 1000, 250]])
    np.testing.assert_allclose(response_curves(session).response, [[0, 0, -0.75, -0.9375]])


def test_without_phases_the_start_of_the_run_is_the_baseline():
    assert response_curves(make_session([[10]] * 4 + [[15]] * 96)).peaks == [0.5]


def test_ratios_are_already_relative():
    assert response_curves(make_session([[2], [3], [3]], unit="ratio")).peaks == [2]


def test_a_zero_baseline_gives_a_finite_response_in_steps_of_the_readings():
    session = make_session([[0, 0], [0, 0], [0.01, 0], [0.05, 0]], phases=PHASES)
    np.testing.assert_allclose(response_curves(session).response, [[0, 0, 1, 5], [0, 0, 0, 0]])


@pytest.mark.parametrize(("volts", "fault"), [(0, "at 0 V"), (5, "at the rail"), (np.nan, "no readings")])
def test_a_dead_channel_is_named_and_a_short_drop_out_is_bridged(volts, fault):
    signal = np.full((100, 2), 2.0)
    signal[50:, 0] = signal[50, 1] = volts
    curves = response_curves(make_session(signal, unit="V", load_ohm=1000))
    assert list(curves.faults) == ["S1"] and fault in curves.faults["S1"]
    assert np.isnan(curves.response[0]).all() and (curves.response[1] == 0).all()


def test_only_the_phases_that_are_read_must_be_whole():
    phases = (("baseline", 0, 10), ("exposure", 10, 50), ("clean", 50, 60, False))
    info = make_session(np.ones((60, 1)), phases=phases, protocol=short_protocol(), status="interrupted").info
    assert "clean phase was cut short" in why_not_whole(info)
    assert why_not_whole(info, ["exposure"]) == ""


def test_a_phase_with_a_long_gap_is_not_whole():
    phases = (("baseline", 0, 10), ("exposure", 10, 50))
    assert "missing" in why_not_whole(make_session(np.ones((50, 1)), phases=phases, gaps=(Gap(20, 9.0),)).info)
    assert why_not_whole(make_session(np.ones((50, 1)), phases=phases, gaps=(Gap(20, 1.0),)).info) == ""
