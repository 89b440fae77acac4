import numpy as np
import pytest
from msgspec.structs import replace

from enose_gui import api, catalogue
from enose_gui.protocol import Protocol
from enose_gui.response.quality import checked, verdict
from enose_gui.response.steadiness import steadiness
from enose_gui.workflows.bench_checks import after_cycle
from helpers import make_session, simulator_rig, smell
from simulated_faults import FAULTS, cycle_with


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_caught_with_its_reason(fault):
    assert any(FAULTS[fault] in finding.text for finding in checked(cycle_with(fault, 1)).info.quality)


@pytest.mark.parametrize("role", ["sample", "blank", "reference"])
def test_a_good_cycle_passes_and_a_blank_may_be_silent(role):
    assert verdict(checked(cycle_with(None, 2, role)).info) == "Pass: no fault was found."


def test_the_rules_read_the_role_and_not_the_label():
    silent = cycle_with("missed injection", 3)
    named_blank = type(silent)(replace(silent.info, details=api.Details("blank")), silent.time, silent.signal)
    assert checked(named_blank).info.quality_level == "fail"


def test_steadiness_tells_a_slope_from_noise():
    rng, time = np.random.default_rng(0), np.arange(200) / 10
    rig, noise = make_session(np.ones((1, 2))).info.rig, 10 + rng.normal(0, 0.05, (200, 2))
    assert steadiness(rig, time, noise).is_steady
    warming = steadiness(rig, time, noise + np.outer(time / 60, [0, 1]))
    assert warming.sensor == "S2" and warming.drift == pytest.approx(0.1, abs=0.02)


def test_a_wash_until_steady_ends_early_keeps_its_real_length_and_leaves_a_good_baseline(study):
    quick = catalogue.load(Protocol, "quick")
    paths = api.measure(study, simulator_rig(rate_hz=10.0, options={"seed": 1}), quick, repeats=3, speed=0)
    infos = [api.read_session(path).info for path in paths]
    washes = [info.events[1].time_s - info.events[0].time_s for info in infos]
    assert washes[0] == pytest.approx(20) and all(40 < wash < 300 for wash in washes[1:])
    assert {(info.quality_level, info.phase("baseline").stop) for info in infos} == {("pass", 200)}


def test_the_morning_reference_is_held_against_its_history(study):
    rng = np.random.default_rng(0)

    def reference(gain):
        signal = 10 + (smell(1, rng) - 10) * [1, gain, 1, 1]
        session = make_session(signal, details=api.Details("Ethanol", role="reference"))
        return after_cycle(study, study.add(checked(session)), api.Job())

    assert all("once there are 3" in reference(1)[1] for _ in range(3))
    assert reference(1) == ("pass", "Pass: no fault was found. The reference matches its 3 earlier runs.")
    level, text = reference(0.6)
    assert level == "warn" and "S2 -" in text and "S1" not in text
