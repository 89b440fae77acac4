"""Recordings as a plain table: a column a channel, a row a moment."""

import datetime as dt
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.rig import MAX_CHANNELS, Channel, ChannelRole
from enose_drivers.roles import ColumnRole
from enose_gui.formats import cycles
from enose_gui.formats.column_roles import guess_roles
from enose_gui.formats.feature_table import is_libsvm, one_hot_columns
from enose_gui.formats.found import Found
from enose_gui.formats.imported import imported_session
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import SKIPPED, NumberTable, Table
from enose_gui.formats.time_column import checked_times, seconds_from
from enose_gui.labels import Spellings
from enose_gui.session import Event, Session

INSTRUMENT = "Imported table"
_MOST_CYCLES = 10_000
_FEATURE_TABLE = "is a feature table, with a row a sample. It needs no import: train on it directly."


class NotARecording(EnoseError):
    """The table has, or seems to have, a row a sample."""


def recognises(path: Path, lines: list[str]) -> bool:
    return True


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    if is_libsvm(lines):
        raise NotARecording(f"{path.name} {_FEATURE_TABLE}")
    table = Table(path, lines, decimal=layout.decimal, is_log=True)
    return from_table(_transposed(table) if layout.transposed else table, layout)


def from_table(table: Table, layout: Layout, instrument: str = INSTRUMENT) -> list[Found]:
    path = table.path
    if len(table.names) > MAX_CHANNELS or (
        not layout.columns and not table.has_header and len(table.names) > 2 * len(table) + 40
    ):
        raise EnoseError(
            f"{path.name} has {len(table.names)} columns and {len(table)} rows (the limit is {MAX_CHANNELS} channels). "
            "If its sensors are in rows, say so: --transposed, or transposed in a sheet."
        )
    roles = list(layout.columns) or guess_roles(table)
    if len(roles) != len(table.names):
        raise EnoseError(f"{path.name} has {len(table.names)} columns, but {len(roles)} roles were given for them.")
    if not layout.columns and "time" not in roles and one_hot_columns(table):
        raise NotARecording(f"{path.name} {_FEATURE_TABLE}")
    clock = roles.index("time") if "time" in roles and not layout.rate_hz else None
    seconds, started = seconds_from(table, clock, layout.time_unit) if clock is not None else (None, None)
    cells: dict[str, list[str]] = {
        role: table.texts(roles.index(role)) for role in ("label", "phase", "cycle") if role in roles
    }
    if "label" in cells:
        spelt = Spellings()
        spellings = {cell: spelt(cell) for cell in dict.fromkeys(cells["label"])}
        cells["label"] = [spellings[cell] for cell in cells["label"]]
    resets = (
        []
        if seconds is None
        else (np.flatnonzero((np.diff(seconds) < 0) & (seconds[1:] <= seconds[0] + 1)) + 1).tolist()
    )
    edges = sorted({0, len(table), *_cycle_starts(table, layout, roles, cells, resets)})
    if len(edges) > _MOST_CYCLES:
        raise EnoseError(f"{path.name} would split into more than {_MOST_CYCLES} cycles. Say --cycles none.")
    if len(edges) > 2 and (lone := [start for start, stop in pairwise(edges) if stop - start < 2]):
        raise EnoseError(
            f"{path.name}, line {table.line_of(lone[0])}: its label, cycle or time makes this row a cycle of its own. "
            "Correct it, or say --cycles none."
        )
    channels, signal = _channels(table, roles, layout.unit)
    columns = (tuple(table.names), tuple(roles), table.first_row())
    found = []
    for number, (start, stop) in enumerate(pairwise(edges), 1):
        rows = slice(start, stop)
        time_s = None if seconds is None or clock is None else checked_times(table, clock, seconds[rows], start)
        began = (
            started + dt.timedelta(seconds=float(seconds[start] - seconds[0]))
            if started and seconds is not None
            else None
        )
        phases = cycles.phases_from(cells["phase"][rows]) if "phase" in cells else ()
        session = imported_session(path, layout, instrument, channels, signal[rows], time_s, phases, began)
        events = [
            Event(float(session.time[row - start]), "info", text) for row, text in table.markers if start <= row < stop
        ]
        # A logger that prints a marker and waits has lost nothing. The pause stays on the time axis.
        pauses = {row - start for row, text in table.markers if not text.endswith(SKIPPED)}
        gaps = tuple(gap for gap in session.info.gaps if gap.row not in pauses)
        info = replace(session.info, source_part=f"cycle {number}" * (len(edges) > 2), events=tuple(events), gaps=gaps)
        labels = set(cells["label"][rows]) - {""} if "label" in cells else set()
        label = labels.pop() if len(labels) == 1 else ""
        found.append(Found(Session(info, session.time, session.signal), label, "", *columns))
    return found


def _cycle_starts(
    table: Table, layout: Layout, roles: list[ColumnRole], cells: dict[str, list[str]], resets: list[int]
) -> list[int]:
    if isinstance(layout.cycles, int):
        return list(range(0, len(table) - 1, layout.cycles))
    by_label = cycles.starts_by_change(cells.get("label", ()))
    if layout.cycles != "auto":
        return by_label if layout.cycles == "label" else []
    by_column = cycles.starts_by_change(cells.get("cycle", ()))
    if by_label and "time" not in roles and not (by_column or table.markers or "phase" in cells):
        raise NotARecording(
            f"{table.path.name} has several labels and no time. If it is a feature table, train on it directly. "
            "If it is a log of several samples, say --cycles label."
        )
    if by_label and table.is_numeric(roles.index("label")):  # a grade that changes as one sample ages
        by_label = []
    return (
        sorted({*by_column, *by_label, *resets})
        or cycles.starts_by_markers(table.markers)
        or cycles.starts_by_phases(cells.get("phase", ()))
    )


def _channels(table: Table, roles: list[ColumnRole], gas_unit: str) -> tuple[list[Channel], np.ndarray]:
    channels, columns = [], []
    for column, role in enumerate(roles):
        kept: ChannelRole = role if role == "gas" or role == "temperature" or role == "humidity" else "other"
        if role in ("time", "index") or (kept == "other" and not table.is_numeric(column)):
            continue
        name, unit = _name_and_unit(table.names[column])
        unnamed = f"S{roles[: column + 1].count('gas')}" if role == "gas" else role
        channels.append(Channel(name or unnamed, gas_unit * (role == "gas") or unit or table.units[column], kept))
        columns.append(table.numbers(column))
    return channels, np.array(columns).T if columns else np.empty((len(table), 0))


def _name_and_unit(heading: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+?)\s*[\[(]([^\[\]()]+)[\])]", heading)
    return (match[1], match[2]) if match else (heading, "")


def _transposed(table: Table) -> Table:
    named = not table.is_numeric(0)
    matrix = np.array([table.numbers(column) for column in range(named, len(table.names))])
    return NumberTable(table.path, matrix, table.texts(0) if named else [""] * matrix.shape[1])
