"""A sheet: a table with a row a recording, which gives its label and whatever else the file does not say."""

import datetime as dt
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import validated
from enose_gui.formats.dates import parse_days
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import Table
from enose_gui.labels import normal_name
from enose_gui.mixtures import components_of
from enose_gui.session import Details

_YES = {"yes", "y", "true", "1", "x", "ja", "wahr", "oui", "vrai", "si", "sí"}
_NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux"}
_NUMBERS = ("rate_hz", "exposure_start", "exposure_end", "temperature_c", "humidity_pct")
_LAYOUT = ("columns", "transposed", "rate_hz", "time_unit", "exposure_start", "exposure_end", "cycles", "label_from")
_DETAILS = ("label", "group", "notes", "operator", "temperature_c", "humidity_pct")


@dataclass(frozen=True)
class SheetRow:
    path: Path
    details: Details = field(default_factory=Details)
    layout: Layout = field(default_factory=Layout)
    day: dt.date | None = None
    listed: bool = True  # in a sheet, so its folder is not its label


def is_sheet(path: Path) -> bool:
    try:
        return Table(path, key="file").find("file") is not None
    except EnoseError:
        return False


def read_sheet(path: Path) -> list[SheetRow]:
    table = Table(path, key="file")
    if table.find("file") is None:
        raise EnoseError(f"The sheet {path.name} has no column named 'file'. It has: {', '.join(table.names)}.")
    columns: dict[str, list[Any]] = {}
    for column, heading in enumerate(table.names):
        name = normal_name(heading)
        if name in columns:
            raise EnoseError(f"The sheet {path.name} has two columns named '{heading}'.")
        if name in _NUMBERS:
            columns[name] = ["" if math.isnan(value) else value for value in table.numbers(column).tolist()]
        elif name == "day":
            columns[name] = [day or "" for day in parse_days(table.texts(column), f"{path.name}, column 'day'")]
        elif name:
            columns[name] = table.texts(column)
    return [
        _row(path, {name: cells[row] for name, cells in columns.items() if cells[row] != ""}, table.line_of(row))
        for row in range(len(table))
    ]


def _row(sheet: Path, cells: dict[str, Any], line: int) -> SheetRow:
    where = f"{sheet.name}, line {line},"
    if "file" not in cells:
        raise EnoseError(f"{where} names no file.")
    path = sheet.parent / cells.pop("file").replace("\\", "/")
    day = cells.pop("day", None)
    layout = {name: cells.pop(name) for name in _LAYOUT if name in cells}
    for name, value in layout.items():
        if name == "columns":
            layout[name] = value.casefold().split()
        elif name in ("time_unit", "cycles", "label_from"):
            layout[name] = int(value) if value.isdigit() else value.casefold()
        elif name == "transposed" and value.casefold() in _YES | _NO:
            layout[name] = value.casefold() in _YES
        elif name.startswith("exposure") and value.is_integer():
            layout[name] = int(value)
    details = {name: cells.pop(name) for name in _DETAILS if name in cells}
    if "components" in cells:
        details["components"] = components_of(cells.pop("components"))
    if cells.get("role", "").casefold() in ("sample", "blank", "reference"):
        details["role"] = cells.pop("role").casefold()
    return SheetRow(path, Details(**details, extra=cells), validated(layout, Layout, where), day)
