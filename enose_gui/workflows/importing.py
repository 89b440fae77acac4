"""Brings other programs' recordings into a study."""

import dataclasses
import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.readers import SUFFIXES, is_recording, read_file
from enose_gui.formats.sheet import SheetRow, is_sheet, read_sheet
from enose_gui.formats.table import SKIPPED
from enose_gui.jobs import Job
from enose_gui.labels import Spellings
from enose_gui.messages import counted, explain, listed
from enose_gui.response.quality import checked, verdict
from enose_gui.session import Details, Session
from enose_gui.storage.study import Study
from enose_gui.workflows.studies import as_study

SHEET_NAMES = ("sheet.csv", "sheet.xlsx")


@dataclass
class ImportSummary:
    added: list[Path] = field(default_factory=list)
    already_there: list[Path] = field(default_factory=list)
    failed: dict[Path, str] = field(default_factory=dict)
    labels: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    otherwise_labelled: int = 0
    faults: list[str] = field(default_factory=list)

    def describe(self) -> str:
        labels = listed((f"{name or 'no label'} {count}" for name, count in Counter(self.labels).items()), 8)
        there = f" Already in the study: {len(self.already_there)}." if self.already_there else ""
        if self.otherwise_labelled:
            there += f" Of those, {self.otherwise_labelled} had another label and keep it; edit that on Sessions."
        if self.faults:
            there += f" The quality check failed {len(self.faults)}, such as {self.faults[0]}"
        remarks = "".join(f" {remark}" for remark in list(dict.fromkeys(self.remarks))[:3])
        return f"Imported {counted(len(self.added), 'recording')}{f' ({labels})' if labels else ''}.{there}{remarks}"


def find_recordings(
    paths: Sequence[Path | str] = (),
    sheet: Path | str | None = None,
    label: str | None = None,
    layout: Layout | None = None,
) -> list[SheetRow]:
    """What an import would read. A folder that holds a sheet.csv or sheet.xlsx is read through that sheet."""
    found: dict[Path, SheetRow] = {}
    for path in (Path(path).absolute() for path in paths):
        if not path.exists():
            raise EnoseError(f"There is no file or folder {path}.")
        candidates = [path / name for name in SHEET_NAMES] if path.is_dir() else [path]
        own_sheet = next((c for c in candidates if c.name.casefold() in SHEET_NAMES and is_sheet(c)), None)
        if own_sheet and not sheet:
            found.update((row.path.resolve(), row) for row in read_sheet(own_sheet))
        else:
            found.update((file.resolve(), SheetRow(file, listed=False)) for file in _files_in(path))
    if sheet:
        rows = {row.path.resolve(): row for row in read_sheet(Path(sheet).absolute())}
        # Paths beside a sheet narrow it to the files under them.
        found = {path: row for path, row in rows.items() if path in found or not paths}
    if not found:
        raise EnoseError(f"No recordings were found. Their names must end in one of: {', '.join(SUFFIXES)}.")
    layout = replace(layout or Layout(), label_from="none") if label == "" else layout or Layout()
    return [
        SheetRow(
            path,
            replace(row.details, label=row.details.label or label or ""),
            over(row.layout, layout),
            row.day,
            row.listed,
        )
        for path, row in found.items()
    ]


def over(layout: Layout, under: Layout) -> Layout:
    """What `layout` leaves open is taken from `under`."""
    return msgspec.convert(msgspec.to_builtins(under) | msgspec.to_builtins(layout), Layout)


def import_recordings(study: Study | Path | str, rows: Sequence[SheetRow], job: Job | None = None) -> ImportSummary:
    """One bad file does not stop the rest, and a recording that the study already has is not added again.

    The study's saved layout applies to each file whose headings it was made for.
    """
    study, job = as_study(study), job or Job()
    study.prepare_for_writing()
    listing = study.listing(job)
    present = {
        e.info.source_digest or e.info.id: e.info.details.label for e in listing.entries if e.info.origin != "replayed"
    }
    labels, groups = Spellings(listing.labels), Spellings(listing.groups)
    for row in rows:
        labels(row.details.label or row.path.parent.name)
        groups(row.details.group)
    task = partial(
        _import_one, _Target(study, frozenset(present), labels, groups, listing.simulated, study.remembered(Layout))
    )
    summary, seen = ImportSummary(), set(present)
    for row, results in zip(rows, job.map(task, rows, "Importing"), strict=True):
        for result in results:
            if isinstance(result, str):
                summary.failed[row.path] = result
            elif result.saved and result.digest not in seen:
                summary.added.append(result.saved)
                summary.labels.append(result.label)
                summary.remarks += result.remarks
                summary.faults += [f"{row.path.name}. {result.fault}"] * bool(result.fault)
                seen.add(result.digest)
            else:
                summary.already_there.append(row.path)
                summary.otherwise_labelled += result.label != labels(present.get(result.digest, result.label))
                if result.saved:  # the same recording came twice in this import
                    result.saved.unlink()
    return summary


def understand(row: SheetRow, saved: Layout | None = None) -> list[Found]:
    """The file's recordings, each with its label and all else that the row says."""
    layout, found = row.layout, None
    if saved:
        with suppress(EnoseError):
            trial = read_file(row.path, over(layout, saved))
            if trial[0].headings == saved.headings:
                layout, found = over(layout, saved), trial
    return [_described(each, row, layout) for each in found or read_file(row.path, layout)]


def read_as_session(row: SheetRow, saved: Layout | None = None) -> Session:
    found = understand(row, saved)
    if len(found) > 1:
        raise EnoseError(f"{row.path.name} holds {len(found)} recordings. Import it, and then pick one of them.")
    return found[0].session


def _described(found: Found, row: SheetRow, layout: Layout) -> Found:
    session, info = found.session, found.session.info
    folder = "" if row.listed or info.protocol else row.path.resolve().parent.name
    labels = {
        "auto": found.label or found.worksheet or folder,
        "folder": row.path.resolve().parent.name,
        "name": re.sub(r"^[\d\s_.-]+(?=\D)|[\s_.(-]*\d+\)?$", "", row.path.stem) or row.path.stem,
        "column": found.label,
        "worksheet": found.worksheet,
        "none": "",
    }
    said = {name: value for name, value in asdict(row.details).items() if value != getattr(Details(), name)}
    details = replace(replace(info.details, label=labels[layout.label_from]), **said)
    # Of the readings, not of the file, which may have been saved again with another separator.
    digest = info.source_digest or _digest(session.signal)
    info = replace(info, source_digest=digest, day=row.day or info.day, details=details)
    session = Session(info, session.time, session.signal, session.streams)
    return dataclasses.replace(found, session=session, label=details.label)


def _digest(signal: Floats) -> str:
    whole = signal if np.isfinite(signal.sum()) else np.nan_to_num(signal)
    return hashlib.sha256(np.ascontiguousarray(whole).data).hexdigest()


@dataclass(frozen=True)
class _Target:
    study: Study
    present: frozenset[str]
    labels: Spellings
    groups: Spellings
    simulated: bool | None
    layout: Layout | None


@dataclass(frozen=True)
class _Imported:
    digest: str
    saved: Path | None
    label: str
    remarks: list[str]
    fault: str


def _import_one(target: _Target, row: SheetRow) -> list[_Imported | str]:
    results: list[_Imported | str] = []
    try:
        for found in understand(row, target.layout):
            session, info = found.session, found.session.info
            if target.simulated not in (None, info.simulated):
                kind = "simulated" if target.simulated else "real"
                raise EnoseError(f"This study holds {kind} sessions, so {row.path.name} needs another study.")
            details = replace(
                info.details, label=target.labels(info.details.label), group=target.groups(info.details.group)
            )
            session = Session(replace(info, details=details), session.time, session.signal, session.streams)
            saved = None
            if info.source_digest not in target.present:
                saved = target.study.add(session := session if info.quality else checked(session))
            fault = verdict(session.info) if session.info.quality_level == "fail" else ""
            results.append(_Imported(info.source_digest, saved, details.label, _remarks(found, row, target), fault))
    except Exception as error:
        results.append(explain(error))
    return results


def _remarks(found: Found, row: SheetRow, target: _Target) -> list[str]:
    remarks = [f"{row.path.name}: {event.text}." for event in found.session.info.events if event.text.endswith(SKIPPED)]
    if found.headings and not any(found.headings) and not row.layout.columns and not target.layout:
        remarks.append(f"With no header, the columns were taken as: {listed(found.roles, 16)}.")
    return remarks


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if is_recording(file)
        and file.is_file()
        and file.name.casefold() not in SHEET_NAMES
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    )
