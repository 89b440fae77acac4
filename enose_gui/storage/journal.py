"""The append-only file that a cycle is written to while it runs.

After a line that names the format, each record is its length, its CRC-32 and its payload. Reading
stops at the first record that is cut or damaged, so whatever is read back is right.
"""

import os
import struct
import threading
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from filelock import FileLock

from enose_drivers.device import Block
from enose_gui.folders import data_folder
from enose_gui.storage.atomic import patiently
from enose_gui.storage.recording import JournalEntry, Opening, Remark

MAGIC = b"enose-journal 1\n"
_FRAME = struct.Struct("<II")
_BLOCK = struct.Struct("<cIIBd")  # b"B", rows, columns, bytes a value, end time
_SYNC_INTERVAL_S = 0.5


def journal_folder() -> Path:
    return data_folder("journals")


def journal_lock(path: Path) -> FileLock:
    """Held while a journal is being written or saved, and freed by the system if its holder dies."""
    return FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)


class JournalWriter:
    def __init__(self, opening: Opening) -> None:
        self.path = journal_folder() / f"{opening.outline.id}.journal"
        self._lock = journal_lock(self.path)
        self._lock.acquire()
        self._closing = threading.Event()
        self._sync_error: OSError | None = None
        # A slow disk must not delay a valve, so syncing has a thread of its own.
        self._syncer = threading.Thread(target=self._keep_syncing, daemon=True)
        try:
            self._file = self.path.open("xb", buffering=0)
        except OSError:
            self._lock.release()
            raise
        self._syncer.start()
        try:
            self._write(MAGIC + encode(opening))
        except OSError:
            self.close(delete=True)
            raise

    def append(self, entry: JournalEntry) -> None:
        if self._sync_error:
            raise self._sync_error
        self._write(encode(entry))

    def close(self, delete: bool) -> None:
        self._closing.set()
        self._syncer.join()
        self._file.close()
        release(self.path, self._lock, delete)

    def _write(self, content: bytes) -> None:
        rest = memoryview(content)
        while rest:
            rest = rest[self._file.write(rest) :]

    def _keep_syncing(self) -> None:
        closing = False
        while not closing:
            closing = self._closing.wait(_SYNC_INTERVAL_S)
            try:
                os.fsync(self._file.fileno())
            except OSError as error:
                self._sync_error = error


def release(path: Path, lock: FileLock, delete: bool) -> None:
    # A journal that cannot be deleted does no harm: recovery sees that its session exists.
    with suppress(OSError):
        if delete:
            patiently(lambda: path.unlink(missing_ok=True))
    lock.release()
    with suppress(OSError):
        if not path.exists():
            Path(lock.lock_file).unlink(missing_ok=True)


def encode(entry: JournalEntry) -> bytes:
    if isinstance(entry, Block):
        width = entry.values.itemsize
        payload = (
            _BLOCK.pack(b"B", *entry.values.shape, width, entry.end_s)
            + entry.time_s.astype("<f8", copy=False).tobytes()
            + entry.values.astype(f"<f{width}", copy=False).tobytes()
        )
    else:
        payload = msgspec.json.encode(entry)
    return _FRAME.pack(len(payload), zlib.crc32(payload)) + payload


def decode(content: bytes) -> Iterator[JournalEntry]:
    if not content.startswith(MAGIC):
        return
    position = len(MAGIC)
    while position + _FRAME.size < len(content):
        length, checksum = _FRAME.unpack_from(content, position)
        position += _FRAME.size + length
        payload = content[position - length : position]
        if not length or position > len(content) or zlib.crc32(payload) != checksum:
            return
        if payload.startswith(b"B"):
            _, rows, columns, width, end_s = _BLOCK.unpack_from(payload)
            time_s = np.frombuffer(payload, "<f8", rows, _BLOCK.size)
            values = np.frombuffer(payload, f"<f{width}", rows * columns, _BLOCK.size + time_s.nbytes)
            yield Block(time_s, values.reshape(rows, columns), end_s)
        else:
            yield msgspec.json.decode(payload, type=Remark)
