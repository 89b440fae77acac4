"""A recording as a plain table: a column a channel, a row a moment."""

import re
from pathlib import Path

import numpy as np

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_drivers.roles import ColumnRole, role_by_name
from enose_gui.formats.imported import imported_session
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import Table
from enose_gui.formats.time_column import seconds_from
from enose_gui.session import Session

INSTRUMENT = "Imported table"


def recognises(path: Path, lines: list[str]) -> bool:
    return True


def read(path: Path, lines: list[str], layout: Layout) -> Session:
    table = Table(path, lines)
    if layout.transposed:
        table = _transposed(table)
    roles = list(layout.columns) or guess_roles(table)
    if len(roles) != len(table.names):
        raise EnoseError(f"{path.name} has {len(table.names)} columns, but {len(roles)} roles were given for them.")
    time_s = started = None
    if "time" in roles and not layout.rate_hz:
        time_s, started = seconds_from(table, roles.index("time"), layout.time_unit)
    channels, columns = [], []
    for column, role in enumerate(roles):
        if role == "time" or role == "index" or (role == "other" and not table.is_numeric(column)):
            continue
        name, unit = _name_and_unit(table.names[column])
        unnamed = f"S{roles[: column + 1].count('gas')}" if role == "gas" else role
        channels.append(Channel(name or unnamed, unit or table.units[column], role))
        columns.append(table.numbers(column))
    signal = np.column_stack(columns) if columns else np.empty((len(table), 0))
    return imported_session(path, layout, INSTRUMENT, channels, signal, time_s, started=started)


def guess_roles(table: Table) -> list[ColumnRole]:
    roles = [_guess_role(table, column) for column in range(len(table.names))]
    times = [column for column, role in enumerate(roles) if role == "time"]
    # Of a date beside a time of day, the one that moves is the clock.
    clock = max(times, key=lambda column: len(set(table.texts(column)))) if len(times) > 1 else None
    return ["index" if clock is not None and c in times and c != clock else role for c, role in enumerate(roles)]


def _guess_role(table: Table, column: int) -> ColumnRole:
    name = table.names[column].casefold()
    if role := role_by_name(table.names[column]):
        return role
    if not table.is_numeric(column):
        return "time" if re.search(r"\d:\d\d:\d\d", table.texts(column)[0]) else "other"
    values = table.numbers(column)
    steps = np.diff(values)
    rising = len(steps) > 1 and bool(np.all(steps > 0))
    if name == "t":
        return "time" if rising else "temperature"
    if rising and (np.all(steps == 1) or (column == 0 and not name and np.ptp(steps) < np.median(steps))):
        return "index"
    return "other" if not name and table.has_header else "gas"


def _name_and_unit(heading: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+?)\s*[\[(]([^\[\]()]+)[\])]", heading)
    return (match[1], match[2]) if match else (heading, "")


def _transposed(table: Table) -> Table:
    named = not table.is_numeric(0)
    matrix = np.array([table.numbers(column) for column in range(named, len(table.names))])
    header = ["\t".join(table.texts(0))] if named else []
    return Table(table.path, header + ["\t".join(map(repr, row)) for row in matrix.tolist()], decimal=".")
