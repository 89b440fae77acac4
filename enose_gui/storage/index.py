"""Remembers what each session file says, so that a study opens without reading them all.

The index lives in the user-data folder and can be deleted at no loss.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec

from enose_drivers.errors import EnoseError
from enose_gui import __version__
from enose_gui.folders import data_folder
from enose_gui.jobs import Job
from enose_gui.session import SessionInfo
from enose_gui.storage.atomic import write_bytes
from enose_gui.storage.session_file import SUFFIX, read_info

Stamp = tuple[int, int, int, int]
Index = dict[str, tuple[Stamp, SessionInfo]]
_READ_HERE_UP_TO = 25  # files: quicker than waking a worker process

_last_scanned: dict[Path, Index] = {}


def scan(folder: Path, job: Job) -> dict[Path, tuple[Stamp, SessionInfo] | str]:
    """Each session file's description, or the reason why it cannot be read."""
    stamps = {}
    for item in os.scandir(folder):
        if item.name.lower().endswith(SUFFIX) and not item.name.startswith("."):
            with suppress(FileNotFoundError):
                status = item.stat()
                stamps[item.name] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
    known = _last_scanned.get(folder) or _load(folder)
    index = {name: known[name] for name in stamps if name in known and known[name][0] == stamps[name]}
    changed = [folder / name for name in stamps if name not in index]
    read = (
        job.map(_info_or_reason, changed, "Reading sessions")
        if len(changed) > _READ_HERE_UP_TO
        else map(_info_or_reason, changed)
    )
    found: dict[Path, tuple[Stamp, SessionInfo] | str] = {folder / name: item for name, item in index.items()}
    for path, info in zip(changed, read, strict=True):
        if isinstance(info, str):
            found[path] = info
        else:
            found[path] = index[path.name] = (stamps[path.name], info)
    if len(changed) > _READ_HERE_UP_TO:
        with suppress(EnoseError, OSError):
            write_bytes(_index_path(folder), msgspec.json.encode(index))
    _last_scanned.clear()
    _last_scanned[folder] = index
    return found


def _info_or_reason(path: Path) -> SessionInfo | str:
    try:
        return read_info(path)
    except EnoseError as error:
        return str(error)


def _load(folder: Path) -> Index:
    try:
        return msgspec.json.decode(_index_path(folder).read_bytes(), type=Index)
    except (OSError, msgspec.DecodeError):
        return {}


def _index_path(folder: Path) -> Path:
    return data_folder("cache") / f"{hashlib.sha256(f'{__version__} {folder!r}'.encode()).hexdigest()[:20]}.index"
