"""A feature table: a row a sample."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.formats.dates import parse_days
from enose_gui.formats.table import Table
from enose_gui.labels import normal_name
from enose_gui.tabular import FeatureTable

METADATA = ("label", "group", "day", "id", "index", "fold", "batch")


def _days(cells: list[str]) -> list[str]:
    """Dates get one spelling, which sorts. Names such as "3" or "day 3" stay as they are."""
    if not all(re.search(r"\d[./-]\d+[./-]\d|[^\W\d]{3}.*\d{4}", cell) for cell in cells if cell):
        return cells
    return [day.isoformat() if day else "" for day in parse_days(cells, "The column 'day'")]


def read_feature_table(path: Path, also_metadata: Collection[str] = ()) -> FeatureTable:
    table = Table(path, key="label")
    if not table.has_header:
        raise EnoseError(f"{path.name} has no header row. A feature table needs one, with a column named 'label'.")
    reserved = {*METADATA, *map(normal_name, also_metadata)}
    features, metadata = {}, {}
    for column, heading in enumerate(table.names):
        name = normal_name(heading)
        if name in reserved and name in metadata:
            raise EnoseError(f"{path.name} has two columns named '{heading}'.")
        if name in reserved or (name and not table.is_numeric(column)):
            metadata[name] = _days(table.texts(column)) if name == "day" else table.texts(column)
        elif name and not name.startswith("unnamed:"):  # a nameless column is some program's row index
            features[heading if heading not in features else f"{heading} #{column + 1}"] = table.numbers(column)
    if not features:
        raise EnoseError(f"{path.name} has no column of numbers to use as features.")
    return FeatureTable(tuple(features), np.column_stack(list(features.values())), metadata)
