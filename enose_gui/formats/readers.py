"""Picks the reader for a file. A new text format is a module with `recognises` and `read`, listed in READERS."""

from dataclasses import replace
from pathlib import Path

import msgspec

from enose_drivers.errors import EnoseError
from enose_gui.formats import board_log, cyranose, exported, gas_mixtures, pen3, plain_table, tdms
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.text import WORKBOOKS, read_pages
from enose_gui.session import Session

READERS = (exported, pen3, cyranose, board_log, gas_mixtures, plain_table)
SUFFIXES = (".csv", ".tsv", ".txt", ".nos", ".dat", ".log", ".tdms", *WORKBOOKS)


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES or (not path.suffix and gas_mixtures.label_in(path) != "")


def read_file(path: Path, layout: Layout | None = None) -> list[Found]:
    """Every recording in it: a workbook may have several worksheets, and a log several cycles."""
    layout = layout or Layout()
    if path.suffix.lower() == ".tdms":
        return tdms.read(path, layout)
    pages, found, errors = read_pages(path), list[Found](), []
    for name, lines in pages.items():
        try:
            own = next(reader for reader in READERS if reader.recognises(path, lines)).read(path, lines, layout)
        except EnoseError as error:
            # A short worksheet of remarks is no recording, and no reason to refuse the others.
            if len(pages) > 1 and len(lines) > 30:
                raise EnoseError(f"{error} (Worksheet '{name}'.)") from error
            errors.append(error)
        else:
            found += [_on_worksheet(each, name) for each in own] if len(pages) > 1 else own
    if not found:
        raise errors[0]
    return found


def read_recording(path: Path, layout: Layout | None = None) -> Session:
    found = read_file(path, layout)
    if len(found) > 1:
        raise EnoseError(f"{path.name} holds {len(found)} recordings. Import it, and then pick one of them.")
    return found[0].session


def _on_worksheet(found: Found, name: str) -> Found:
    info = found.session.info
    info = msgspec.structs.replace(info, source_part=f"{name}, {info.source_part}".strip(", "))
    return replace(found, session=replace(found.session, info=info), worksheet=name)
