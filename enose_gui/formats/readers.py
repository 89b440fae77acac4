"""Picks the reader for a recording. A new format is a module with `recognises` and `read`, listed here."""

from pathlib import Path

from enose_gui.formats import cyranose, pen3, plain_table
from enose_gui.formats.layout import Layout
from enose_gui.formats.text import read_lines
from enose_gui.session import Session

READERS = (pen3, cyranose, plain_table)
SUFFIXES = (".csv", ".tsv", ".txt", ".nos", ".dat", ".log")


def read_recording(path: Path, layout: Layout | None = None) -> Session:
    lines = read_lines(path)
    reader = next(reader for reader in READERS if reader.recognises(path, lines))
    return reader.read(path, lines, layout or Layout())
