"""A self-check of the PC and the rig."""

import importlib.metadata
import math
import platform
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from enose_drivers.device import Block
from enose_drivers.discovery import find_all
from enose_drivers.errors import EnoseError
from enose_drivers.rig import Rig
from enose_gui import __version__
from enose_gui.acquisition.connection import Connection
from enose_gui.acquisition.messages import Source
from enose_gui.folders import log_path
from enose_gui.jobs import Job
from enose_gui.messages import counted
from enose_gui.response.convert import gas_levels
from enose_gui.session import find_gaps, now, usual_step
from enose_gui.storage.atomic import write_bytes
from enose_gui.storage.journal import journal_folder
from enose_gui.storage.study import Study

_LISTEN_S = 2.0
_FEWEST_ROWS = 3
_LOW_SPACE_BYTES = 2**30
_LIBRARIES = ("numpy", "h5py", "scikit-learn", "PySide6-Essentials", "pyqtgraph", "nidaqmx", "pyserial")


@dataclass(frozen=True)
class Check:
    level: Literal["pass", "info", "warn", "fail"]
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.level.upper():5}{self.name}: {self.text}"


def examine(
    rig: Rig | None, study: Study | None = None, test_outputs: bool = False, job: Job | None = None
) -> list[Check]:
    """Outputs stay in the safe state, unless `test_outputs` switches each in turn for a second."""
    checks = [*_program(), *_folders(study), *_devices()]
    if rig is None:
        return [*checks, Check("info", "Rig", "none was named, so none was checked")]
    try:
        connection = Connection(Source(rig))
    except EnoseError as error:
        return [*checks, Check("fail", "Connection", str(error))]
    try:
        checks.extend(_rig(connection, test_outputs, job or Job()))
    except EnoseError as error:
        checks.append(Check("fail", "Connection", str(error)))
    finally:
        if problem := connection.close():
            checks.append(Check("fail", "Outputs", problem))
    return checks


def write_report(checks: list[Check], path: Path | None = None) -> Path:
    path = path or log_path().with_name("doctor.txt")
    write_bytes(path, "\n".join([f"E-nose self-check, {now()}", *map(str, checks), ""]).encode())
    return path


def _program() -> Iterator[Check]:
    yield Check("info", "Program", f"E-nose {__version__}, Python {platform.python_version()}, {platform.platform()}")
    yield Check("info", "Libraries", ", ".join(f"{name} {importlib.metadata.version(name)}" for name in _LIBRARIES))


def _folders(study: Study | None) -> Iterator[Check]:
    for name, folder in (("Journal folder", Study(journal_folder())), ("Study", study)):
        try:
            if folder:
                folder.prepare_for_writing()
                free = shutil.disk_usage(folder.folder).free
                yield Check(
                    "pass" if free > _LOW_SPACE_BYTES else "warn", name, f"{folder.folder}, {free / 2**30:.1f} GB free"
                )
        except EnoseError as error:
            yield Check("fail", name, str(error))
    if waiting := list(journal_folder().glob("*.journal")):
        yield Check("warn", "Journals", f"{counted(len(waiting), 'cycle')} running, or waiting to be recovered")


def _devices() -> Iterator[Check]:
    found, no_ni = find_all()
    if no_ni:
        yield Check("info", "NI-DAQmx", no_ni)
    for description in [device.description for device in found] or ["none found"]:
        yield Check("info", "Device", description)


def _rig(connection: Connection, test_outputs: bool, job: Job) -> Iterator[Check]:
    device, rig = connection.device, connection.device.rig
    settings = ", ".join(f"{name} {value}" for name, value in rig.options.items())
    yield Check(
        "pass", "Connection", f"{rig.name}{' (simulated)' * device.simulated}, {rig.driver} driver. {settings}".strip()
    )
    blocks = _listen(connection, _LISTEN_S, _FEWEST_ROWS, job)
    time_s, values = np.concatenate([b.time_s for b in blocks]), np.concatenate([b.values for b in blocks])
    gaps = find_gaps(time_s, device.clock, rig.rate_hz or 1 / usual_step(time_s))
    timing = f"{1 / usual_step(time_s):.4g} Hz by {device.clock} times, {counted(len(gaps), 'gap')}"
    yield Check("warn" if gaps else "pass", "Timing", timing)
    if port := getattr(device, "port", None):
        yield Check("warn" if device.rejected_lines else "pass", "Lines", f"{device.rejected_lines} rejected")
        yield from (Check("info", "Line", ascii(line)) for line in list(port.recent)[-3:])
    yield from _channels(rig, values)
    if rig.ambient:
        deadline = time.monotonic() + 25
        while not (
            connection.take_ambient() or (problems := connection.take_warnings()) or time.monotonic() > deadline
        ):
            _listen(connection, 0.2, 0, job)
        readings = ", ".join(
            f"{c.name} {value}" for c, value in zip(rig.ambient.channels, connection.ambient, strict=False)
        )
        yield Check(
            "pass" if readings else "fail", "Second source", readings or " ".join(problems) or "it sent nothing"
        )
    for output in rig.outputs:
        if output in rig.switched_by_hand:
            yield Check("info", f"Output {output.name}", "switched by hand, on prompts")
        elif test_outputs:
            device.set_outputs(rig.safe_state | {output.name: not output.safe})
            _listen(connection, 1.0, 0, job)
            device.set_outputs(rig.safe_state)
            yield Check("pass", f"Output {output.name}", "the device took both states; check that it really switched")
        else:
            yield Check(
                "pass", f"Output {output.name}", f"set to its safe state, {output.on if output.safe else output.off}"
            )


def _listen(connection: Connection, seconds: float, fewest_rows: int, job: Job) -> list[Block]:
    start, blocks = time.monotonic(), list[Block]()
    while (elapsed := time.monotonic() - start) < seconds or sum(len(b.time_s) for b in blocks) < fewest_rows:
        job.report("Checking the rig", min(1.0, elapsed / seconds))
        blocks.append(connection.device.read(math.inf))
        connection.watchdog.check(blocks[-1])
    return blocks


def _channels(rig: Rig, values: np.ndarray) -> Iterator[Check]:
    unusable = dict(zip(rig.gas_columns, np.isnan(gas_levels(rig, values)).mean(axis=1) > 0.5, strict=True))
    for column, channel in enumerate(rig.channels):
        readings = values[np.isfinite(values[:, column]), column]
        if not len(readings):
            yield Check("fail" if channel.role == "gas" else "warn", channel.name, "no readings")
            continue
        text = f"{readings.mean():.4g} {channel.unit}".strip() + f", noise {readings.std():.2g}"
        if unusable.get(column):
            yield Check("fail", channel.name, f"{text}: at 0 V or at the rail. Check its wiring and load resistor.")
        elif channel.role == "gas" and np.ptp(readings) == 0:
            yield Check("warn", channel.name, f"{text}: it did not move at all")
        else:
            yield Check("pass", channel.name, text)
