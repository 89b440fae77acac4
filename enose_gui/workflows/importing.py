"""Brings other programs' recordings into a study."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_gui.formats.layout import Layout
from enose_gui.formats.readers import SUFFIXES, read_recording
from enose_gui.formats.sheet import SheetRow, is_sheet, read_sheet
from enose_gui.jobs import Job
from enose_gui.labels import Spellings
from enose_gui.messages import counted, explain, listed
from enose_gui.session import Details, Session
from enose_gui.storage.study import Study

SHEET_NAME = "sheet.csv"


@dataclass
class ImportSummary:
    added: list[Path] = field(default_factory=list)
    already_there: list[Path] = field(default_factory=list)
    failed: dict[Path, str] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)

    def describe(self) -> str:
        labels = listed((f"{name or 'no label'} {count}" for name, count in Counter(self.labels).items()), 8)
        there = f" Already in the study: {len(self.already_there)}." if self.already_there else ""
        return f"Imported {counted(len(self.added), 'recording')}{f' ({labels})' if labels else ''}.{there}"


def find_recordings(
    paths: Sequence[Path | str] = (),
    sheet: Path | str | None = None,
    label: str | None = None,
    layout: Layout | None = None,
) -> list[SheetRow]:
    """What an import would read. A file takes the label in its sheet, or `label`, or its folder's name.

    A folder that holds a sheet.csv is read through that sheet.
    """
    found: dict[Path, SheetRow] = {}
    for path in (Path(path).absolute() for path in paths):
        if not path.exists():
            raise EnoseError(f"There is no file or folder {path}.")
        own_sheet = path / SHEET_NAME if path.is_dir() else path
        if not sheet and own_sheet.name.casefold() == SHEET_NAME and is_sheet(own_sheet):
            found.update((row.path.resolve(), row) for row in read_sheet(own_sheet))
            continue
        for file in _files_in(path) if path.is_dir() else [path]:
            found[file.resolve()] = SheetRow(
                file, Details(label=file.resolve().parent.name if label is None else label)
            )
    if sheet:
        rows = {row.path.resolve(): row for row in read_sheet(Path(sheet).absolute())}
        # Paths beside a sheet narrow it to the files under them.
        found = {path: row for path, row in rows.items() if path in found or not paths}
    if not found:
        raise EnoseError(f"No recordings were found. Their names must end in one of: {', '.join(SUFFIXES)}.")
    defaults = msgspec.to_builtins(layout or Layout())
    return [
        SheetRow(
            path,
            replace(row.details, label=row.details.label or label or ""),
            msgspec.convert(defaults | msgspec.to_builtins(row.layout), Layout),
            row.day,
        )
        for path, row in found.items()
    ]


def import_recordings(study: Study, rows: Sequence[SheetRow], job: Job | None = None) -> ImportSummary:
    """One bad file does not stop the rest, and a recording that the study already has is not added again."""
    job = job or Job()
    study.prepare_for_writing()
    listing = study.listing(job)
    listing.check_admits(simulated=False)
    labels, groups = Spellings(listing.labels), Spellings(listing.groups)
    spelt = [
        SheetRow(
            r.path, replace(r.details, label=labels(r.details.label), group=groups(r.details.group)), r.layout, r.day
        )
        for r in rows
    ]
    present = frozenset(entry.info.source_digest for entry in listing.entries if entry.info.origin == "imported")
    summary, seen = ImportSummary(), set(present)
    for row, result in zip(spelt, job.map(partial(_import_one, study, present), spelt, "Importing"), strict=True):
        if isinstance(result, str):
            summary.failed[row.path] = result
            continue
        digest, saved = result
        if saved and digest not in seen:
            summary.added.append(saved)
            summary.labels.append(row.details.label)
        else:
            summary.already_there.append(row.path)
            if saved:  # the same recording came twice in this import
                saved.unlink()
        seen.add(digest)
    return summary


def read_as_session(row: SheetRow) -> Session:
    session = read_recording(row.path, row.layout)
    # Of the readings, not of the file, which may have been saved again with another separator.
    digest = hashlib.sha256(np.nan_to_num(session.signal).tobytes()).hexdigest()
    info = replace(
        session.info,
        source_digest=digest,
        day=row.day or session.info.day,
        details=replace(row.details, notes=row.details.notes or session.info.details.notes),
    )
    return Session(info, session.time, session.signal)


def _import_one(study: Study, present: frozenset[str], row: SheetRow) -> tuple[str, Path | None] | str:
    try:
        session = read_as_session(row)
        digest = session.info.source_digest
        return digest, None if digest in present else study.add(session)
    except Exception as error:
        return explain(error)


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and path.is_file()
        and path.name.casefold() != SHEET_NAME
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )
