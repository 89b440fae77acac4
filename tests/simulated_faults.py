"""Simulated cycles with a fault put in, for the quality rules' test and benchmark."""

import numpy as np
from msgspec.structs import replace

from enose_drivers import odours
from enose_drivers.rig import Rig
from enose_drivers.simulator import Simulator
from enose_gui import catalogue
from enose_gui.acquisition.outline import outline_of
from enose_gui.acquisition.runner import CycleRunner
from enose_gui.protocol import Protocol
from enose_gui.session import Details, Session, find_gaps
from enose_gui.storage.recording import Opening, Recording

# Each fault, and what a finding must say to have caught it.
FAULTS = {
    "missed injection": "no response",
    "open circuit": "0 V",
    "stuck sensor": "flat",
    "frozen sensor": "stopped changing",
    "cold heater": "did not respond",
    "at the rail": "rail",
    "clipped": "saturated",
    "noisy sensor": "noisy",
    "twins apart": "twins",
    "short wash": "not recovered",
    "gap": "gap",
}
TWINS = (0, 1, 2, 5, 6, 10)


def cycle_with(fault, seed, role="sample"):
    """The second cycle of a day, so that it has the carry-over of a first. `fault` may be None."""
    rng, protocol = np.random.default_rng(seed), catalogue.load(Protocol, "default")
    device = Simulator(replace(catalogue.load(Rig, "simulator"), rate_hz=20.0), seed, -int(rng.integers(60)))
    device.set_speed(0)
    first, second = rng.choice(odours.SAMPLE_NAMES, 2)
    if fault == "missed injection" or role == "blank":
        second = odours.CLEAN_AIR
    own = protocol.with_durations({"wash": rng.uniform(20, 50)}) if fault == "short wash" else protocol
    for sample, phases in ((first, protocol), (second, own)):
        device.begin_cycle(sample)
        recording = Recording(Opening("", outline_of(device, phases, Details(role=role))))
        runner = CycleRunner(device, phases, recording.add)
        runner.start()
        while not runner.finished:
            runner.step()
    return _damaged(recording.session(), fault, rng)


def _damaged(session, fault, rng):
    volts = session.signal[:, rng.choice(TWINS) if fault == "twins apart" else rng.integers(16)]
    rest, rise, noise = volts[:100].mean(), volts - volts[:100].mean(), rng.normal(0, 0.0006, len(volts))
    match fault:
        case "open circuit":
            volts[:] = noise
        case "stuck sensor":
            volts[:] = rest
        case "frozen sensor":
            stop = int(len(volts) * rng.uniform(0.1, 0.85))
            volts[stop:] = volts[stop]
        case "cold heater":
            volts[:] = rest + noise
        case "at the rail":
            volts[:] = np.minimum(rest + rise * rng.uniform(1.1, 2) * (5 - rest) / rise.max(), 5)
        case "clipped":
            volts[:] = np.minimum(volts, rest + rng.uniform(0.6, 0.95) * rise.max())
        case "noisy sensor":
            volts += noise * rng.uniform(10, 50)
        case "twins apart":
            volts[:] = rest + rise * rng.uniform(0.2, 0.55)
        case "gap":
            start = rng.integers(500, 6000)
            kept = np.delete(np.arange(len(volts)), slice(start, start + rng.integers(1, 100)))
            phases = [
                replace(s, start=int(np.searchsorted(kept, s.start)), stop=int(np.searchsorted(kept, s.stop)))
                for s in session.info.phases
            ]
            info = replace(
                session.info,
                samples=len(kept),
                phases=tuple(phases),
                gaps=find_gaps(session.time[kept], "device", 20.0),
            )
            return Session(info, session.time[kept], session.signal[kept])
    return session
