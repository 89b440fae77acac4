"""A feature table: a row a sample."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_drivers.roles import role_by_name
from enose_gui.formats.dates import parse_days
from enose_gui.formats.table import MAX_COLUMNS, Table
from enose_gui.formats.text import read_lines
from enose_gui.labels import normal_name
from enose_gui.tabular import FeatureTable

METADATA = ("label", "group", "day", "id", "index", "fold", "batch")
# Rows are often sorted by class, so their number would give the class away.
_COUNTER = re.compile(r"(sample|row|run|vial|record)[\W_]*(no|nr|number|id|index)?\W*|(no|nr|number)\W*")
_FEWEST_COUNTED = 10  # rows: fewer may rise by chance
_LIBSVM = re.compile(r"\s*[^\s:,]+(\s+\d+:([-+.\de]+|nan|-?inf)){2,}\s*(#|$)", re.IGNORECASE)


def is_libsvm(lines: list[str]) -> bool:
    rows = [line for line in lines[:20] if line.partition("#")[0].strip()]
    # Zeros are left out, so some rows may be too short to tell.
    return any(map(_LIBSVM.match, rows)) and all(":" in cell for cell in rows[0].partition("#")[0].split()[1:])


def _read_libsvm(path: Path, lines: list[str]) -> FeatureTable:
    """Rows of "class index:value ...". What follows a semicolon in the class, such as a concentration, is metadata."""
    heads, rows = [], []
    for number, line in enumerate(lines, 1):
        if cells := line.partition("#")[0].split():
            if ":" in cells[0]:
                raise EnoseError(f"{path.name}, line {number}: the row has no class.")
            try:
                rows.append({int(index): float(value) for index, value in (cell.split(":") for cell in cells[1:])})
            except ValueError:
                raise EnoseError(f"{path.name}, line {number}: a LIBSVM row holds only pairs such as 3:0.25.") from None
            heads.append(cells[0].partition(";"))
    indices = sorted({index for row in rows for index in row})
    if len(indices) > MAX_COLUMNS:
        raise EnoseError(f"{path.name} has more than {MAX_COLUMNS} features, the limit.")
    values = np.array([[row.get(index, 0.0) for index in indices] for row in rows])
    metadata = {"label": [head[0] for head in heads], "level": [head[2] for head in heads]}
    return FeatureTable(tuple(f"f{index}" for index in indices), values, metadata)


def one_hot_columns(table: Table) -> list[int]:
    """The last columns, if the table has no label and in each row exactly one of them is 1 and the rest 0."""
    columns, total = list[int](), np.zeros(len(table))
    for column in range(len(table.names) - 1, 0, -1) if table.has_header and table.find("label") is None else ():
        if not table.is_numeric(column) or not np.isin(values := table.numbers(column), (0, 1)).all():
            break
        columns.insert(0, column)
        total += values
        if len(columns) > 1 and (total == 1).all():
            return [] if any(role_by_name(table.names[c]) for c in columns) else columns
    return []


def _days(cells: list[str]) -> list[str]:
    """Dates get one spelling, which sorts. Names such as "3" or "day 3" stay as they are."""
    if not all(re.search(r"\d[./-]\d+[./-]\d|[^\W\d]{3}.*\d{4}", cell) for cell in cells if cell):
        return cells
    return [day.isoformat() if day else "" for day in parse_days(cells, "The column 'day'")]


def _counts_rows(values: Floats) -> bool:
    """Whole numbers that rise with every row, or that would step by one if the rows were sorted."""
    values = values[np.isfinite(values)]
    if len(values) < _FEWEST_COUNTED or not (values == np.round(values)).all():
        return False
    return bool((np.diff(values) > 0).all() or (np.diff(np.sort(values)) == 1).all())


def read_feature_table(path: Path, also_metadata: Collection[str] = (), features: Collection[str] = ()) -> FeatureTable:
    """A column named in `features` is never taken for a counter."""
    lines = read_lines(path, "label")
    if is_libsvm(lines):
        return _read_libsvm(path, lines)
    table = Table(path, lines, key="label")
    if not table.has_header:
        raise EnoseError(f"{path.name} has no header row. A feature table needs one, with a column named 'label'.")
    reserved = {*METADATA, *map(normal_name, also_metadata)}
    found, metadata, one_hot, wanted = {}, {}, one_hot_columns(table), set(map(normal_name, features))
    if one_hot:
        chosen = np.argmax([table.numbers(column) for column in one_hot], axis=0)
        metadata["label"] = [table.names[one_hot[place]] for place in chosen]
    for column, heading in enumerate(table.names[: one_hot[0] if one_hot else None]):
        name = normal_name(heading)
        if name in reserved and name in metadata:
            raise EnoseError(f"{path.name} has two columns named '{heading}'.")
        holds_numbers = table.is_numeric if role_by_name(heading) else table.holds_readings
        if name in reserved or _COUNTER.fullmatch(name) or (name and not holds_numbers(column)):
            metadata[name] = _days(table.texts(column)) if name == "day" else table.texts(column)
        elif name and not name.startswith("unnamed:"):  # a nameless column is some program's row index
            if _counts_rows(values := table.numbers(column)) and name not in wanted:
                metadata[name] = table.texts(column)
            else:
                found[heading if heading not in found else f"{heading} #{column + 1}"] = values
    if not found:
        raise EnoseError(f"{path.name} has no column of numbers to use as features.")
    return FeatureTable(tuple(found), np.column_stack(list(found.values())), metadata)
