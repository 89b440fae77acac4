"""A study's append-only records: the operator's answers, and replaced sensors. One JSON object a line."""

import datetime as dt
import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from enose_gui.storage.study import Study


class Answer(msgspec.Struct, frozen=True):
    at: dt.datetime
    sample: str
    answer: str
    label: str
    set: list[str]
    confidence: float
    credibility: float
    quality: str
    simulated: bool
    session: str
    session_id: str
    model: str
    model_sha256: str
    format_version: int = 1


class Replacement(msgspec.Struct, frozen=True):
    at: dt.datetime
    sensor: str
    format_version: int = 1


T = TypeVar("T", Answer, Replacement)


def _path(study: Study, kind: type) -> Path:
    return study.folder / f"{kind.__name__.lower()}s.jsonl"


def append(study: Study, record: T) -> None:
    with _path(study, type(record)).open("ab") as file:
        file.write(b"\n" + msgspec.json.encode(record))  # the break first, so that a cut line spoils no other
        file.flush()
        os.fsync(file.fileno())


def read(study: Study, kind: type[T]) -> list[T]:
    path, records = _path(study, kind), []
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(msgspec.DecodeError):
            records.append(msgspec.json.decode(line, type=kind))
    return records
