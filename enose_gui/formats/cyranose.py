"""Cyranose 320 CSV files from PCnose+: two banner lines, then resistances with a flag for the phase."""

import contextlib
import datetime as dt
import itertools
import re
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_gui.formats.dates import parse_moments
from enose_gui.formats.found import Found
from enose_gui.formats.imported import imported_session
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import Table
from enose_gui.formats.time_column import checked_times, seconds_from
from enose_gui.protocol import BASELINE, CLEAN, EXPOSURE
from enose_gui.session import Session, Span

_PHASE_OF_FLAG = {1: BASELINE, 3: EXPOSURE, 6: CLEAN, 7: CLEAN}
_SENSOR = re.compile(r"S\d+", re.IGNORECASE)


def recognises(path: Path, lines: list[str]) -> bool:
    banner = any("pcnose" in line.casefold() for line in lines[:10])
    return banner or any(re.search(r"flag\W+s1\W+s2\W.*\Ws32\b", line, re.IGNORECASE) for line in lines[:10])


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    return [Found(_session(path, lines, layout))]


def _session(path: Path, lines: list[str], layout: Layout) -> Session:
    table = Table(path, lines, key="flag", decimal=layout.decimal, is_log=True)
    time, flag = table.find("time"), table.find("flag")
    if time is None or flag is None:
        raise EnoseError(f"{path.name} is not a whole PCnose+ file: it lacks the Time or the Flag column.")
    columns = [
        column for column, name in enumerate(table.names) if name and column != time and table.is_numeric(column)
    ]
    phases = _phases(path, table.numbers(flag).tolist())
    session = imported_session(
        path,
        layout,
        "Cyranose 320",
        [_channel(table.names[column]) for column in columns],
        np.column_stack([table.numbers(column) for column in columns]),
        checked_times(table, time, seconds_from(table, time, "s")[0]),
        phases,
        _start(" ".join(table.title)),
    )
    if phases and not phases[-1].whole:
        info = replace(session.info, status="interrupted", interruption="the file ends during the cycle")
        return Session(info, session.time, session.signal)
    return session


def _channel(name: str) -> Channel:
    if _SENSOR.fullmatch(name):
        return Channel(name.upper(), "kohm")
    return Channel(name, "C", "temperature") if "ambient" in name.casefold() else Channel(name, role="other")


def _phases(path: Path, flags: list[float]) -> list[Span]:
    spans, row = [], 0
    for name, run in itertools.groupby(flags, lambda flag: _PHASE_OF_FLAG.get(flag)):  # type: ignore[call-overload]
        length = len(list(run))
        if name:
            spans.append(Span(name, row, row + length, whole=name == CLEAN or row + length < len(flags)))
        row += length
    exposures = sum(span.name == EXPOSURE for span in spans)
    if exposures != 1:
        raise EnoseError(f"{path.name} holds {exposures} exposures (Flag 3), and a session needs exactly one.")
    return spans


def _start(banner: str) -> dt.datetime | None:
    stamp = re.search(r"(\d+[./-]\d+[./-]\d+)\W+(\d+:\d+(?::\d+)?)(\s*[AP]M)?", banner, re.IGNORECASE)
    if stamp:
        text = " ".join(part.strip() for part in stamp.groups() if part)
        with contextlib.suppress(ValueError):
            return dt.datetime.strptime(text, "%m/%d/%Y %I:%M %p")  # the program's American form
        with contextlib.suppress(EnoseError):
            return parse_moments([text], "")[0]
    return None
