"""Guesses what each column of a plain table is. A clock, a counter or a flag must not become a sensor."""

import re

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.roles import ColumnRole, role_by_name
from enose_gui.formats.table import Table
from enose_gui.formats.time_column import is_unix_time

_FEWEST_TO_JUDGE = 10


def guess_roles(table: Table) -> list[ColumnRole]:
    roles = [_guess_role(table, column) for column in range(len(table.names))]
    times = [column for column, role in enumerate(roles) if role == "time"]
    # Of a date beside a time of day, the one that moves is the clock.
    for column in sorted(times, key=lambda column: -len(set(table.texts(column))))[1:] if len(times) > 1 else ():
        roles[column] = "index"
    # A stray column among the descriptions, ahead of the label, is a lab value and not a sensor.
    ahead = [c for c in range(roles.index("label")) if roles[c] == "gas"] if "label" in roles else []
    if 4 * len(ahead) < roles.count("gas"):
        for column in ahead:
            roles[column] = "other"
    return roles


def _guess_role(table: Table, column: int) -> ColumnRole:
    name = table.names[column].casefold()
    if role := role_by_name(table.names[column]):
        return role
    if not table.holds_readings(column):
        return "time" if re.search(r"\d:\d\d:\d\d", table.texts(column)[0]) else "other"
    values = table.numbers(column)
    values = values[np.isfinite(values)]  # one empty cell must not turn a clock into a sensor
    steps = np.diff(values)
    rising = len(steps) > 1 and bool(np.all(steps > 0))
    if name == "t":
        return "time" if rising else "temperature"
    if len(steps) > 1 and is_unix_time(values[0]) and np.all(steps >= 0) and steps.any():
        return "time"
    if len(steps) > 1 and _is_counter(steps):
        return "index"
    if name:
        return "index" if rising and _ticks(steps, jitter=0.05 if column == 0 else 1e-6) else "gas"
    if column == 0 and rising and _keeps_pace(steps):
        return "time" if np.median(steps) < 1 and not table.has_header else "index"
    if rising and _ticks(steps, jitter=0.05):
        return "index"
    return "other" if table.has_header or _is_flag(values) else "gas"


def _is_counter(steps: Floats) -> bool:
    """It goes up by one, and may start again."""
    others = steps[steps != 1]
    return bool(len(others) < 0.2 * len(steps) and 2 * (others < 0).sum() >= len(others))


def _ticks(steps: Floats, jitter: float) -> bool:
    """Nearly all steps are the same: a clock or a counter, under a heading that is not known."""
    return len(steps) >= _FEWEST_TO_JUDGE and bool(np.mean(np.abs(steps / np.median(steps) - 1) < jitter) >= 0.9)


def _keeps_pace(steps: Floats) -> bool:
    """A clock rises at one pace throughout, where a sensor's rise slows down."""
    if len(steps) < _FEWEST_TO_JUDGE:
        return bool(np.ptp(steps) < 0.1 * np.median(steps))
    paces = [np.median(part) for part in np.array_split(steps, 3)]
    return bool(min(paces) > 0.6 * max(paces))


def _is_flag(values: Floats) -> bool:
    """A few whole values, each held for a long stretch."""
    distinct, changes = np.unique(values), np.count_nonzero(np.diff(values))
    if not changes:
        return False
    whole = bool((distinct == distinct.round()).all())
    coded = distinct[0] in (0, 1) or (len(distinct) == 2 and distinct[1] > 2 * distinct[0])
    return bool(whole and coded and len(distinct) <= 4 and changes * _FEWEST_TO_JUDGE / 2 <= len(values))
