"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from enose_drivers.device import Floats

DecimalMark = Literal[".", ","]

_MISSING = frozenset({"", "-", "--", "?", "na", "n/a", "#n/a", "nan", "null", "none", "ovf"})
_PLAIN = str.maketrans({"\u2212": "-", "\u00a0": "", "\u202f": "", "\u2019": "", "'": ""})
_USUAL = re.compile(r"-?\d+(\.\d+)?")
_DRESSED = re.compile(r"\(\d[\d.,]*\)|[-+\u2212]?\d[\d.,]*\s*(-|%|[mkµ]?(v|ω|ohms?|hz)|pp[mb])", re.IGNORECASE)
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
    if _USUAL.fullmatch(cell):
        return True
    return not is_missing(cell) and (parse(cell, ".") is not None or parse(cell, ",") is not None)


def is_dressed(cell: str) -> bool:
    """A number with a unit, or with an accountant's minus: 12 mV, (0.5), 0.5-."""
    return bool(_DRESSED.fullmatch(cell.strip()))


def could_be_grouped(cells: Sequence[str]) -> bool:
    """986 beside 1.024 is more likely a thousand than a fall to one."""
    return all(any(re.fullmatch(form, cell.strip()) for cell in cells) for form in (r"\d{3}", r"\d[.,]\d{3}"))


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


def parse_matrix(body: str, width: int, separator: str, decimal: DecimalMark) -> Floats | None:
    """None unless every cell is a plain number. Arrow rounds as Python does, at five times numpy's speed."""
    import pyarrow
    from pyarrow import csv

    names = list(map(str, range(width)))
    try:
        table = csv.read_csv(
            pyarrow.py_buffer(body.encode()),
            csv.ReadOptions(column_names=names, block_size=max(2**20, 64 * width)),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pyarrow.float64()), null_values=[], decimal_point=decimal
            ),
        )
    except pyarrow.ArrowInvalid:
        return None
    return np.concatenate([batch.to_tensor(row_major=False) for batch in table.to_batches()])
