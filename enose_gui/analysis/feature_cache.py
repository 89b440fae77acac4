"""Remembers each session's features, so that a study is read once. It can be deleted at no loss."""

import hashlib
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress

import msgspec
import numpy as np

from enose_gui import __version__
from enose_gui.analysis.features import Description, Facts
from enose_gui.folders import data_folder

_KEPT_S = 90 * 86_400
_KEYS_A_QUERY = 500


def key_for(*parts: object) -> str:
    return hashlib.blake2b(repr((__version__, parts)).encode(), digest_size=16).hexdigest()


def _connect() -> sqlite3.Connection:
    connection = sqlite3.connect(data_folder("cache") / "features.sqlite", timeout=2)
    connection.execute("PRAGMA synchronous = OFF")
    connection.execute("CREATE TABLE IF NOT EXISTS features (key TEXT PRIMARY KEY, at REAL, facts BLOB, numbers BLOB)")
    connection.execute("CREATE INDEX IF NOT EXISTS by_age ON features (at)")
    return connection


def recall(keys: list[str]) -> dict[str, Description]:
    found = {}
    with suppress(sqlite3.Error, msgspec.DecodeError, ValueError), closing(_connect()) as connection:
        for start in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[start : start + _KEYS_A_QUERY]
            query = f"SELECT key, facts, numbers FROM features WHERE key IN ({','.join('?' * len(some))})"
            for key, facts, numbers in connection.execute(query, some):
                found[key] = Description(np.frombuffer(numbers), msgspec.msgpack.decode(facts, type=Facts))
    return found


def remember(descriptions: Mapping[str, Description]) -> None:
    now = time.time()
    rows = ((key, now, msgspec.msgpack.encode(d.facts), d.values.tobytes()) for key, d in descriptions.items())
    with suppress(sqlite3.Error), closing(_connect()) as connection, connection:
        connection.execute("DELETE FROM features WHERE at < ?", (now - _KEPT_S,))
        connection.executemany("INSERT OR REPLACE INTO features VALUES (?, ?, ?, ?)", rows)
