"""Airsense PEN3 `.nos` files: sections in square brackets, with readings as ratios to the baseline."""

import contextlib
import datetime as dt
from pathlib import Path

import numpy as np

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_gui.formats import numbers
from enose_gui.formats.dates import parse_moments
from enose_gui.formats.found import Found
from enose_gui.formats.imported import imported_session
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import Table
from enose_gui.protocol import CLEAN, EXPOSURE
from enose_gui.session import Session, Span

_NOT_SENSORS = {"dilution", "chamberflow", "dilutionflow", "autosampler"}


def recognises(path: Path, lines: list[str]) -> bool:
    return path.suffix.lower() == ".nos" or any(line.strip().casefold() == "[fileinfo]" for line in lines[:5])


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    return [Found(_session(path, lines, layout))]


def _session(path: Path, lines: list[str], layout: Layout) -> Session:
    sections: dict[str, list[str]] = {}
    current: list[str] = []
    data_lines = []  # blank outside [Data], so that messages give the file's own line numbers
    for line in map(str.strip, lines):
        is_heading = line.startswith("[") and line.endswith("]")
        if is_heading:
            current = sections.setdefault(line[1:-1].casefold(), [])
        elif line:
            current.append(line)
        data_lines.append(line if current is sections.get("data") and not is_heading and line[:1] != ";" else "")
    if not sections.get("channels") or not any(data_lines):
        raise EnoseError(f"{path.name} is not a whole PEN3 file: it lacks [Channels] or [Data].")
    names = [line.split()[0] for line in sections["channels"]]
    channels = [
        Channel(name, role="other") if name.casefold() in _NOT_SENSORS else Channel(name, "ratio") for name in names
    ]
    table = Table(path, data_lines)
    if len(table.names) < len(channels):
        raise EnoseError(f"{path.name} lists {len(channels)} channels, but its rows have {len(table.names)} values.")
    signal = np.column_stack([table.numbers(column) for column in range(len(channels))])
    pairs = (line.partition("=") for line in sections.get("measurement-method", []))
    method = {key.strip().casefold(): _positive(value) for key, _, value in pairs}
    rows, interval_s = len(signal), method.get("sampleinterval")
    exposure_rows = rows
    if method.get("saveflushphase") and interval_s and (exposure_s := method.get("measurementtime")):
        exposure_rows = min(rows, round(exposure_s / interval_s))
    phases = [Span(EXPOSURE, 0, exposure_rows)] + [Span(CLEAN, exposure_rows, rows)] * (exposure_rows < rows)
    return imported_session(
        path,
        layout,
        "Airsense PEN3",
        channels,
        signal,
        np.arange(rows) * interval_s if interval_s else None,
        phases,
        _start(sections["data"][0]),
        "\n".join(sections.get("comment", [])),
    )


def _positive(text: str) -> float | None:
    value = numbers.parse(text.replace(",", "."), ".")
    return value if value and value > 0 else None


def _start(line: str) -> dt.datetime | None:
    """Written in the PC's own style. One that reads two ways stays unknown."""
    with contextlib.suppress(EnoseError):
        if line.startswith(";"):
            return parse_moments([line[1:]], "")[0]
    return None
