"""Reads a user's text file."""

import locale
from pathlib import Path

from enose_drivers.errors import EnoseError

MAX_FILE_BYTES = 500 * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise EnoseError(f"{path.name} is larger than {MAX_FILE_BYTES >> 20} MB, the limit for one file.")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise EnoseError(f"There is no file {path}.") from error
    except OSError as error:
        raise EnoseError(f"Cannot read {path}: {error.strerror}.") from error


def read_lines(path: Path) -> list[str]:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", locale.getencoding(), "cp1252", "latin-1"])
    content = text.unicode_markup or ""
    if content[:1000].count("\0") > 50:
        raise EnoseError(f"{path.name} is not a text file.")
    return content.replace("\r\n", "\n").replace("\r", "\n").split("\n")
