"""Turns a table's time column into seconds."""

import datetime as dt
import re

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_drivers.roles import SECONDS, TimeUnit, time_unit_in
from enose_gui.formats.dates import parse_moments
from enose_gui.formats.table import Table
from enose_gui.session import usual_step

_UNIX_S = (1e9, 4e9)
_DAY_S = 86_400
_TWO_PARTS = re.compile(r"(\d+):(\d\d(?:[.,]\d+)?)")


def seconds_from(table: Table, column: int, unit: TimeUnit | None) -> tuple[Floats, dt.datetime | None]:
    """The times, and the moment of the first row where the column tells it."""
    where, heading = _where(table, column), f"{table.names[column]} {table.units[column]}"
    if table.is_numeric(column) and (unit or not _is_spreadsheet_date(table.numbers(column))):
        values = table.numbers(column)
        seconds = values * (SECONDS[unit] if unit else _scale_of(heading, values, where))
        is_unix = _UNIX_S[0] < seconds[0] < _UNIX_S[1]
        started = dt.datetime.fromtimestamp(seconds[0], dt.UTC).astimezone() if is_unix else None
    elif _TWO_PARTS.fullmatch(table.texts(column)[0]) and all(map(_TWO_PARTS.fullmatch, table.texts(column))):
        seconds, started = _from_two_parts(table.texts(column), heading, unit, where), None
    else:
        moments = parse_moments(table.texts(column), where)
        known = [moment.replace(tzinfo=moment.tzinfo or dt.UTC) if moment else None for moment in moments]
        seconds = np.array([(moment - known[0]).total_seconds() if moment and known[0] else np.nan for moment in known])
        started = moments[0] if moments[0] and moments[0].year > 1 else None
        if started is None:  # times of day, maybe across midnight
            seconds = np.unwrap(seconds, period=_DAY_S)
    return seconds, started


def checked_times(table: Table, column: int, seconds: Floats, first_row: int = 0) -> Floats:
    """One cycle's times, which must rise."""
    wrong = np.flatnonzero(~np.isfinite(seconds) | (np.diff(seconds, prepend=seconds[0]) < 0))
    if len(wrong):
        line = table.line_of(first_row + wrong[0])
        raise EnoseError(f"{_where(table, column)}: the time is missing or runs backwards at line {line}.")
    return _spread_repeats(seconds, _where(table, column))


def is_unix_time(value: float) -> bool:
    return any(_UNIX_S[0] < value / unit < _UNIX_S[1] for unit in (1, 1000))


def _where(table: Table, column: int) -> str:
    return f"{table.path.name}, column '{table.names[column] or column + 1}'"


def _is_spreadsheet_date(values: Floats) -> bool:
    """Days since 1900. As seconds, such steps would be far faster than any gas sensor is logged from such a start."""
    return bool(30_000 < values[0] < 70_000 and usual_step(values) < 0.0009)


def _from_two_parts(cells: list[str], heading: str, unit: TimeUnit | None, where: str) -> Floats:
    """12:30 reads two ways. 12:30.5 is how Excel saves minutes and seconds, and drops the hour."""
    values = np.array([60 * int(a) + float(b.replace(",", ".")) for a, b in (cell.split(":") for cell in cells)])
    if unit in ("min", "h") or "hh:mm" in heading.casefold():
        return np.unwrap(60 * values, period=_DAY_S)
    if unit or "mm:ss" in heading.casefold() or re.search("[.,]", "".join(cells)):
        # Only a fall from the hour's last minute is the hour turning. Any other is a clock that starts again.
        turns = (np.diff(values) < 0) & (values[:-1] // 60 == 59)
        return values + 3600 * np.concatenate([[0], np.cumsum(turns)])
    raise EnoseError(
        f"{where}: '{cells[0]}' could be minutes and seconds, or hours and minutes. "
        "Give the unit of its last part, s or min (--time-unit, or time_unit in a sheet)."
    )


def _scale_of(heading: str, values: Floats, where: str) -> float:
    """Seconds in one of the column's units."""
    if unit := time_unit_in(heading):
        return SECONDS[unit]
    step = usual_step(values)
    if 10 * step < values[0] <= values[-1] < 1 and 0 < step < 0.0009:  # a spreadsheet's time of day
        return _DAY_S
    if _UNIX_S[0] < values[0] / 1000 < _UNIX_S[1]:
        return SECONDS["ms"]
    if step >= 10 and not _UNIX_S[0] < values[0] < _UNIX_S[1]:
        raise EnoseError(
            f"{where}: steps of {step:g} could be seconds or milliseconds. "
            "Give the time unit (--time-unit, or time_unit in a sheet), or put it in the column's name."
        )
    return 1


def _spread_repeats(seconds: Floats, where: str) -> Floats:
    """A clock coarser than the rate repeats its value; such rows are spread evenly between its ticks."""
    ticks = np.flatnonzero(np.diff(seconds) > 0) + 1
    if len(ticks) == len(seconds) - 1:
        return seconds
    if len(ticks) < 2:
        raise EnoseError(f"{where}: the time hardly changes. Give the rate (--rate, or rate_hz in a sheet).")
    rows = np.arange(len(seconds))
    step = (seconds[ticks[-1]] - seconds[ticks[0]]) / (ticks[-1] - ticks[0])
    inside = np.clip(rows, ticks[0], ticks[-1])
    return np.interp(inside, ticks, seconds[ticks]) + (rows - inside) * step
