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
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "utf_16_le", locale.getencoding(), "cp1252", "gb18030"]
    text = from_bytes(read_bytes(path), cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False).best()
    if text is None:
        raise EnoseError(f"{path.name} is not a text file.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n").split("\n")
