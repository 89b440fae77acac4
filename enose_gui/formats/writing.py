"""Writes tables as CSV or Excel, with text that no spreadsheet runs as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from enose_drivers.errors import EnoseError
from enose_gui.storage.atomic import check_output, write_bytes

_LOOKS_LIKE_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_MOST_EXCEL_ROWS, _MOST_EXCEL_COLUMNS = 1_048_576, 16_384


def guarded(text: str) -> str:
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _LOOKS_LIKE_FORMULA.match(text[1:]) else text


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else _number(cell) for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def write_table(path: Path, header: Sequence[str], rows: Sequence[Sequence[object]], overwrite: bool = False) -> None:
    """As Excel if the name ends in .xlsx."""
    check_output(path, overwrite)
    write_bytes(
        path, _workbook_bytes([header, *rows]) if path.suffix.lower() == ".xlsx" else csv_bytes([header, *rows])
    )


def _number(cell: object) -> object:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _workbook_bytes(rows: Sequence[Sequence[object]]) -> bytes:
    import xlsxwriter

    if len(rows) > _MOST_EXCEL_ROWS or len(rows[0]) > _MOST_EXCEL_COLUMNS:
        raise EnoseError("The table is too large for Excel. Export it as CSV.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        page = book.add_worksheet()
        page.freeze_panes(1, 0)
        for place, row in enumerate(rows):
            for column, cell in enumerate(map(_number, row)):
                if isinstance(cell, int | float) and not isinstance(cell, bool):
                    page.write_number(place, column, _Exact(cell))
                elif cell is not None:
                    page.write_string(place, column, str(cell))
    return content.getvalue()


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17 to come back the same."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self)
