import numpy as np
import pytest

from enose_drivers import odours
from enose_drivers.simulator import Simulator
from helpers import simulator_rig

WASH, EXPOSE, SHUT = ({"pump": pump, "valve": valve} for pump, valve in ((True, False), (False, True), (False, False)))


def run(device, states, seconds, block_s=40):
    device.set_speed(0)
    device.set_outputs(states)
    end, blocks = device.delivered_s + seconds, []
    while device.delivered_s < end - 1e-6:
        blocks.append(device.read(min(end, device.delivered_s + block_s)).values)
    return np.concatenate(blocks)


def exposed(sample="Mint", seed=1, day=0, block_s=40):
    device = Simulator(simulator_rig(), seed, day)
    device.begin_cycle(sample)
    return device, run(device, WASH, 5, block_s).mean(axis=0), run(device, EXPOSE, 100, block_s)


def test_sensors_respond_only_once_the_valve_lets_the_sample_in():
    device = Simulator(simulator_rig(), 1)
    device.begin_cycle("Mint")
    air = run(device, WASH, 60)
    assert np.ptp(air, axis=0).max() < 0.01
    assert (run(device, EXPOSE, 60)[-1] > air[-1] + 0.05).all()


def test_the_chamber_clears_with_the_pump_but_not_without_and_some_gas_carries_over():
    left = {}
    for name, states in {"pumped": WASH, "shut": SHUT}.items():
        device, air, rise = exposed()
        left[name] = ((run(device, states, 200)[-100:].mean(axis=0) - air) / (rise[-1] - air)).mean()
    assert 0.005 < left["pumped"] < 0.1
    assert left["shut"] > 0.85


def test_a_seed_fixes_the_readings_whatever_the_block_size():
    np.testing.assert_allclose(exposed(block_s=0.37)[2], exposed()[2], atol=2e-4)
    assert np.abs(exposed(seed=2)[2] - exposed()[2]).max() > 0.01


def test_clean_air_gives_only_noise_in_steps_of_the_converter():
    _, air, rise = exposed(odours.CLEAN_AIR)
    assert np.abs(rise - air).max() < 0.005
    assert np.diff(np.unique(rise[:, 0])).min() == pytest.approx(10.5 / 2**16, rel=0.01)


def test_baselines_drift_further_over_months_than_over_a_day():
    def baseline(day):
        return np.mean([np.log(exposed(seed=seed, day=day)[1]) for seed in range(4)], axis=0)

    assert np.std(baseline(-120) - baseline(0)) > 3 * np.std(baseline(-1) - baseline(0))
