import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from enose_drivers.rig import Channel, Rig
from enose_gui import catalogue
from enose_gui.protocol import Protocol
from enose_gui.session import Details, Session, SessionInfo, Span, now

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public recordings are not in ../shared/data")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals or terminals")

SHORT = {"wash": 30, "baseline": 3, "exposure": 20, "clean": 8}


def short_protocol(**durations):
    return catalogue.load(Protocol, "default").with_durations(SHORT | durations)


def phase_options(**durations):
    return [text for name, seconds in (SHORT | durations).items() for text in ("--phase", f"{name}={seconds}")]


def simulator_rig(**changes):
    return replace(catalogue.load(Rig, "simulator"), **changes)


def make_session(signal, label="", rate_hz=1.0, phases=(), unit="kohm", load_ohm=None, names=None, **info):
    signal = np.asarray(signal, dtype=float)
    names = names or [f"S{n + 1}" for n in range(signal.shape[1])]
    rig = Rig("Test rig", "none", tuple(Channel(name, unit, "gas", load_ohm) for name in names))
    fields = {"origin": "measured", "started": now(), "details": Details(label=label)} | info
    spans = tuple(Span(*phase) for phase in phases)
    clock = "device" if rate_hz else "samples"
    described = SessionInfo(rig=rig, clock=clock, rate_hz=rate_hz, samples=len(signal), phases=spans, **fields)
    return Session(described, np.arange(len(signal)) / (rate_hz or 1), signal)


def smell(kind, rng, rows=60, channels=4):
    """A flat start, then a rise whose pattern over the channels depends on `kind`."""
    pattern = np.random.default_rng(kind).uniform(0.2, 1.0, channels) * rng.normal(1, 0.03, channels)
    rise = 1 - np.exp(-np.clip(np.linspace(-1, 6, rows), 0, None))
    return 10 * (1 + rise[:, None] * pattern) + rng.normal(0, 0.01, (rows, channels))


def fill_study(study, classes="AB", each=8, **options):
    rng = np.random.default_rng(0)
    study.prepare_for_writing()
    return [study.add(make_session(smell(ord(name), rng), name, **options)) for _ in range(each) for name in classes]


def write_table(path, header, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in (header, *rows)) + "\n", encoding="utf-8")
    return path


def enose_command(*arguments):
    return [sys.executable, "-m", "enose_gui", *map(str, arguments)]


def enose(*arguments, ok=True, **options):
    result = subprocess.run(enose_command(*arguments), capture_output=True, text=True, **options)
    assert "Traceback" not in result.stderr
    assert (result.returncode == 0) == ok, result.stderr
    return result


def enose_json(*arguments):
    return json.loads(enose(*arguments, "--json").stdout)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def ni_rig(**changes):
    return replace(catalogue.load(Rig, "usb-6211"), **{"injection": "automatic"} | changes)


def brief_protocol(exposure=0.6):
    """For devices that keep real time."""
    return short_protocol(wash=0.5, baseline=0.3, exposure=exposure, clean=0.4)
