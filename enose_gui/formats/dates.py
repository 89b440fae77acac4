"""Dates as people and spreadsheets write them."""

import datetime as dt
import re
from collections.abc import Sequence

from dateutil import parser

from enose_drivers.errors import EnoseError

_SPREADSHEET_DAY_ZERO = dt.datetime(1899, 12, 30)
_YEAR_FIRST = re.compile(r"\d{4}\D|\d{8}")
_NO_DATE = dt.datetime(1, 1, 1)


def parse_moments(cells: Sequence[str], where: str) -> list[dt.datetime | None]:
    """A column is read in one order of day and month, and refused if both orders fit. Empty cells give None.

    A time of day without a date falls on the first day of year 1.
    """
    distinct = [cell for cell in dict.fromkeys(cell.strip() for cell in cells) if cell]
    readings = {cell: (_parse(cell, day_first=True), _parse(cell, day_first=False)) for cell in distinct}
    for cell, pair in readings.items():
        if pair == (None, None):
            raise EnoseError(f"{where}: '{cell}' is not a date. Write it like 2026-03-31.")
    orders = [order for order in (0, 1) if all(pair[order] for pair in readings.values())]
    doubtful = [cell for cell, (one, other) in readings.items() if one != other]
    if not orders or (len(orders) == 2 and doubtful):
        raise EnoseError(f"{where}: '{doubtful[0]}' could be day first or month first. Write it like 2026-03-31.")
    return [readings[cell.strip()][orders[0]] if cell.strip() else None for cell in cells]


def parse_days(cells: Sequence[str], where: str) -> list[dt.date | None]:
    moments = parse_moments(cells, where)
    for cell, moment in zip(cells, moments, strict=True):
        if moment and moment.year < 1900:
            raise EnoseError(f"{where}: '{cell}' is not a whole date. Write it like 2026-03-31.")
    return [moment.date() if moment else None for moment in moments]


def _parse(cell: str, day_first: bool) -> dt.datetime | None:
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", cell):
        return _SPREADSHEET_DAY_ZERO + dt.timedelta(seconds=round(86_400 * float(cell.replace(",", ".")), 3))
    try:
        return dt.datetime.fromisoformat(cell)
    except ValueError:
        pass
    cell = re.sub("[年月]", "-", cell).replace("日", "")
    numeric = None if _YEAR_FIRST.match(cell) else re.match(r"(\d\d?)([./-])(\d\d?)\2\d", cell)
    try:
        # Dates with dots are written day first everywhere.
        if numeric and numeric[2] == ".":
            return parser.parse(cell, dayfirst=True, default=_NO_DATE)
        moment = parser.parse(cell, dayfirst=day_first and bool(numeric), default=_NO_DATE)
    except (ValueError, OverflowError):
        return None
    # The parser swaps day and month when the order that it was given cannot be.
    return None if numeric and moment.day != int(numeric[1 if day_first else 3]) else moment
