"""A session as a plain table, with a .json file beside it that holds all else, so that it imports back equal."""

import math
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Channel
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.table import Table
from enose_gui.formats.writing import csv_bytes, write_table
from enose_gui.session import Session, SessionInfo, Stream
from enose_gui.storage.atomic import write_bytes

FORMAT = "enose-export"


class _Stream(msgspec.Struct):
    channels: tuple[Channel, ...]
    time: list[float]
    signal: list[list[float | None]]


class _Companion(msgspec.Struct):
    format: str
    format_version: int
    info: SessionInfo
    streams: dict[str, _Stream]


def write(session: Session, path: Path) -> None:
    info = session.info
    header = [
        "time (s)" if info.rate_hz else "sample",
        *(f"{c.name} ({c.unit})" if c.unit else c.name for c in info.rig.channels),
    ]
    rows = np.column_stack([session.time, session.signal]).tolist()
    overflowed = np.isinf(session.signal).any()
    if overflowed:  # neither JSON nor Excel has a number for it
        rows = [[str(value) if math.isinf(value) else value for value in row] for row in rows]
    if overflowed or path.suffix.lower() == ".xlsx":
        write_table(path, header, rows, overwrite=True)
    else:  # JSON's numbers are CSV's, and msgspec writes them ten times faster
        body = msgspec.json.encode(rows)[2:-2].replace(b"],[", b"\r\n").replace(b"null", b"NaN")
        write_bytes(path, csv_bytes([header]) + body + b"\r\n")
    streams = {name: _Stream(s.channels, s.time.tolist(), s.signal.tolist()) for name, s in session.streams.items()}
    write_bytes(
        path.with_suffix(".json"), msgspec.json.format(msgspec.json.encode(_Companion(FORMAT, 1, info, streams)))
    )


def recognises(path: Path, lines: list[str]) -> bool:
    companion = path.with_suffix(".json")
    if not companion.is_file():
        return False
    with companion.open("rb") as file:
        return FORMAT.encode() in file.read(100)


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    try:
        companion = msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=_Companion)
    except msgspec.DecodeError as error:
        raise EnoseError(f"{path.stem}.json is damaged, or from a newer release: {error}.") from error
    table, info = Table(path, lines), companion.info
    if (len(table), len(table.names)) != (info.samples, 1 + len(info.rig.channels)):
        raise EnoseError(f"{path.name} no longer matches {path.stem}.json. Delete that to import it as a plain table.")
    signal = np.column_stack([table.numbers(column) for column in range(1, len(table.names))])
    streams = {
        name: Stream(s.channels, np.array(s.time), np.array(s.signal, dtype=float))
        for name, s in companion.streams.items()
    }
    origin = info.origin if info.origin == "replayed" else "imported"
    info = replace(info, origin=origin, source=str(path), source_part="", source_digest=info.source_digest or info.id)
    return [Found(Session(info, table.numbers(0), signal, streams), info.details.label)]
