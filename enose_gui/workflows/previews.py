"""Sessions' curves, thinned for display."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.features import resample
from enose_gui.jobs import Job
from enose_gui.response.curves import response_curves
from enose_gui.storage.session_file import read_session

MOST_SHOWN = 60
_POINTS = 340
_MOST_REMEMBERED = 500


@dataclass(frozen=True)
class Preview:
    """`response` is channels x points. `phases` are (name, start, stop) on the axis of `time`."""

    channels: tuple[str, ...]
    time: Floats
    timed: bool
    response: Floats
    peaks: Floats
    phases: tuple[tuple[str, float, float], ...]


_remembered: dict[Path, Preview] = {}


def previews(paths: Sequence[Path], job: Job) -> dict[Path, Preview]:
    """At most MOST_SHOWN, spread over `paths`. A file that cannot be read is left out."""
    spread = np.unique(np.linspace(0, len(paths) - 1, min(len(paths), MOST_SHOWN)).astype(int))
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    found = {paths[index]: _remembered.get(paths[index]) for index in spread}
    unread = [path for path, preview in found.items() if preview is None]
    found.update(zip(unread, job.map(_preview, unread, "Reading curves"), strict=True))
    readable = {path: preview for path, preview in found.items() if preview}
    _remembered.update(readable)
    return readable


def _preview(path: Path) -> Preview | None:
    try:
        session = read_session(path)
    except EnoseError:
        return None
    info, curves = session.info, response_curves(session)
    zero = curves.time[0]
    points = min(_POINTS, len(curves.time))
    return Preview(
        tuple(channel.name for channel in info.rig.gas_channels),
        resample(curves.time[None] - zero, points)[0],
        info.rate_hz is not None,
        resample(curves.response, points),
        curves.peaks,
        tuple(
            (span.name, session.time[span.start] - zero, session.time[min(span.stop, info.samples - 1)] - zero)
            for span in info.phases
        ),
    )
