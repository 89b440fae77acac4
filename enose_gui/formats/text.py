"""Reads a user's file as lines of text. A workbook gives each worksheet's rows, with tabs between the cells."""

import csv
import datetime as dt
import io
import locale
import zipfile
from pathlib import Path

from enose_drivers.errors import EnoseError

MAX_FILE_BYTES = 500 * 2**20
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def check_size(path: Path) -> None:
    try:
        size = path.stat().st_size
        if path.suffix.lower() in WORKBOOKS and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
    except FileNotFoundError as error:
        raise EnoseError(f"There is no file {path}.") from error
    except zipfile.BadZipFile as error:
        raise EnoseError(f"{path.name} is a damaged workbook.") from error
    if size > MAX_FILE_BYTES:
        raise EnoseError(f"{path.name} holds more than {MAX_FILE_BYTES >> 20} MB, the limit for one file.")


def read_pages(path: Path) -> dict[str, list[str]]:
    """A text file is one page, with no name."""
    check_size(path)
    return _worksheets(path) if path.suffix.lower() in WORKBOOKS else {"": _lines(path)}


def read_lines(path: Path, key: str = "") -> list[str]:
    """Of a workbook, the first worksheet that has `key` near its top."""
    pages = list(read_pages(path).values())
    return next((lines for lines in pages if key in "\n".join(lines[:20]).casefold()), pages[0])


def _lines(path: Path) -> list[str]:
    from bs4.dammit import UnicodeDammit

    try:
        content = path.read_bytes()
    except OSError as error:
        raise EnoseError(f"Cannot read {path}: {error.strerror}.") from error
    text = (
        UnicodeDammit(content, user_encodings=["utf-8", locale.getencoding(), "cp1252", "latin-1"]).unicode_markup or ""
    )
    if text[:1000].count("\0") > 50:
        raise EnoseError(f"{path.name} is not a text file.")
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def _worksheets(path: Path) -> dict[str, list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    pages = {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                if rows := book.get_sheet_by_name(name, load_merged_cells=False).to_python():
                    text = io.StringIO()
                    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(_cell, row) for row in rows)
                    pages[name] = text.getvalue().split("\n")
    except (CalamineError, OSError) as error:
        raise EnoseError(f"{path.name} cannot be read as a workbook: {error}.") from error
    return pages or {"": []}


def _cell(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.isoformat() if isinstance(value, dt.date | dt.time) else value
