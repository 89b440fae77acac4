"""Builds a session from what a reader found."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_drivers.rig import MAX_CHANNELS, Channel, Rig
from enose_gui.formats.layout import Layout
from enose_gui.protocol import BASELINE, CLEAN, EXPOSURE
from enose_gui.session import Details, Session, SessionInfo, Span, find_gaps, usual_step

IMPORTED_DRIVER = "none"


def imported_session(
    path: Path,
    layout: Layout,
    instrument: str,
    channels: Sequence[Channel],
    signal: Floats,
    time_s: Floats | None = None,
    phases: Sequence[Span] = (),
    started: dt.datetime | None = None,
    notes: str = "",
) -> Session:
    """The layout's rate and exposure rows win over the file's."""
    rows = len(signal)
    if rows < 2:
        raise EnoseError(f"{path.name} has fewer than two rows of readings.")
    if len(channels) > MAX_CHANNELS:
        raise EnoseError(
            f"{path.name} has {len(channels)} channels, above the limit of {MAX_CHANNELS}. "
            "If its sensors are in rows, mark it as transposed."
        )
    if not any(channel.role == "gas" for channel in channels):
        raise EnoseError(f"{path.name} has no column of gas readings.")
    if layout.rate_hz:
        time_s = np.arange(rows) / layout.rate_hz
    time = np.arange(rows, dtype=np.float64) if time_s is None else np.round(time_s - time_s[0], 6)
    rate_hz = None if time_s is None else layout.rate_hz or round(1 / usual_step(time), 6)
    info = SessionInfo(
        origin="imported",
        started=started,
        day=started.date() if started else None,
        source=str(path),
        rig=Rig(instrument, IMPORTED_DRIVER, _with_unique_names(channels)),
        clock="samples" if rate_hz is None else "file",
        rate_hz=rate_hz,
        samples=rows,
        phases=_marked_phases(path, layout, rows) or tuple(phases),
        gaps=find_gaps(time, "file", rate_hz),
        details=Details(notes=notes),
    )
    return Session(info, time, np.ascontiguousarray(signal))


def _marked_phases(path: Path, layout: Layout, rows: int) -> tuple[Span, ...]:
    if layout.exposure_start is None and layout.exposure_end is None:
        return ()
    start, end = layout.exposure_start or 0, rows if layout.exposure_end is None else layout.exposure_end
    if start >= min(end, rows):
        raise EnoseError(f"{path.name} has {rows} rows, so its exposure cannot run from row {start} to {end}.")
    bounds = ((BASELINE, 0, start), (EXPOSURE, start, min(end, rows)), (CLEAN, end, rows))
    return tuple(Span(name, first, stop) for name, first, stop in bounds if stop > first)


def _with_unique_names(channels: Sequence[Channel]) -> tuple[Channel, ...]:
    unique: dict[str, Channel] = {}
    for channel in channels:
        name, copy = channel.name, 1
        while name in unique:
            copy += 1
            name = f"{channel.name} #{copy}"
        unique[name] = replace(channel, name=name)
    return tuple(unique.values())
