"""A file appears whole under its name, or not at all."""

import os
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from enose_drivers.errors import EnoseError

_LOCKED_FILE_PATIENCE_S = 3.0


def patiently(action: Callable[[], object]) -> None:
    """Virus scanners and sync clients on Windows hold a new file open for a moment."""
    deadline = time.monotonic() + _LOCKED_FILE_PATIENCE_S
    while True:
        try:
            action()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
        else:
            return


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write, which becomes `path` once it is safely on the disk."""
    temporary = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        patiently(lambda: temporary.replace(path))
        _sync_folder(path.parent)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise EnoseError(f"Cannot write {path.name} in {path.parent}: {cause}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink(missing_ok=True)


def check_output(path: Path, is_own_kind: bool = False) -> None:
    """A slip in an output's name must not cost a recording, a session or a model."""
    if path.is_dir():
        raise EnoseError(f"{path} is a folder. Give a file's name.")
    if path.exists() and path.stat().st_size and not is_own_kind:
        raise EnoseError(f"{path} already exists, and was not replaced. Give another name, or delete it first.")


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def _sync_folder(folder: Path) -> None:
    if sys.platform != "win32":  # Windows cannot open a folder
        with suppress(OSError):  # nor can every network drive sync one
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
