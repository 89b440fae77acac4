"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal[".", ","]

_MISSING = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "ovf"})
_PLAIN = str.maketrans({"\u2212": "-", "\u00a0": "", "\u202f": "", "\u2019": "", "'": ""})
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[. ]\d{3})+(?:,\d*)?"),
}


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in _MISSING


def parse(cell: str, decimal: DecimalMark) -> float | None:
    """NaN for an empty cell, and None for text."""
    if is_missing(cell):
        return math.nan
    cell = cell.strip().translate(_PLAIN)
    if _GROUPED[decimal].fullmatch(cell):
        cell = re.sub("[ ,]" if decimal == "." else "[ .]", "", cell)
    if "_" in cell or (decimal == "," and "." in cell):
        return None
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    return not is_missing(cell) and (parse(cell, ".") is not None or parse(cell, ",") is not None)


def decimal_evidence(cells: Iterable[str]) -> tuple[DecimalMark | None, str]:
    """The mark that the first telling cell shows, or None and a cell such as 1,234 that reads both ways."""
    doubtful = ""
    for cell in cells:
        if "," in cell or "." in cell:
            with_point, with_comma = parse(cell, "."), parse(cell, ",")
            if (with_point is None) != (with_comma is None):
                return ("," if with_point is None else "."), ""
            if with_point is not None:
                doubtful = doubtful or cell.strip()
    return None, doubtful
