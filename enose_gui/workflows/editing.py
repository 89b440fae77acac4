"""Changes what is said about sessions. Every change here can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec.structs import asdict, replace

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import validated
from enose_gui.folders import data_folder
from enose_gui.jobs import Job
from enose_gui.labels import Spellings
from enose_gui.messages import explain
from enose_gui.response.quality import checked
from enose_gui.session import Details, Edit, Session, now
from enose_gui.storage.atomic import patiently
from enose_gui.storage.session_file import read_info, read_session, rewrite_info
from enose_gui.storage.study import Listing, Study
from enose_gui.workflows.studies import as_study


@dataclass
class Change:
    """What was done, in the form that `undo` needs, and what could not be done."""

    former_values: dict[Path, dict[str, Any]] = field(default_factory=dict)
    moved: dict[Path, Path] = field(default_factory=dict)
    failed: dict[Path, str] = field(default_factory=dict)


def spelt_as_in(listing: Listing, details: Details) -> Details:
    return replace(
        details, label=Spellings(listing.labels)(details.label), group=Spellings(listing.groups)(details.group)
    )


def edit_sessions(study: Study | Path | str, paths: Sequence[Path], job: Job | None = None, **values: Any) -> Change:
    """Set fields of `Details`, such as label="Mint". A label takes the spelling that other sessions use."""
    if unknown := set(values) - set(Details.__struct_fields__):
        raise EnoseError(f"A session has no field {', '.join(sorted(unknown))}.")
    edited = {Path(path).resolve() for path in paths}
    others = Listing([entry for entry in as_study(study).listing(job).entries if entry.path not in edited], {})
    spelt = asdict(spelt_as_in(others, validated(values, Details, "The edit")))
    return _apply({path: {name: spelt[name] for name in values} for path in sorted(edited)}, job or Job())


def revert_last_edit(paths: Sequence[Path], job: Job | None = None) -> Change:
    """Works from the history in each file, so also after a restart."""
    histories = {path: read_info(path).history for path in paths}
    return _apply({path: asdict(edits[-1].before) for path, edits in histories.items() if edits}, job or Job())


def delete_sessions(study: Study, paths: Sequence[Path]) -> Change:
    """They move to the study's trash folder."""
    Study(study.trash_folder).prepare_for_writing()
    return _move({path: study.trash_folder / path.name for path in paths})


def restore_sessions(study: Study, paths: Sequence[Path]) -> Change:
    return _move({path: study.folder / path.name for path in paths})


def undo(change: Change, job: Job | None = None) -> Change:
    if change.moved:
        return _move({target: origin for origin, target in change.moved.items()})
    return _apply(change.former_values, job or Job())


def _apply(values: Mapping[Path, dict[str, Any]], job: Job) -> Change:
    change = Change()
    for path, result in zip(values, job.map(_edit_one, list(values.items()), "Saving"), strict=True):
        if isinstance(result, str):
            change.failed[path] = result
        elif result:
            change.former_values[path] = result
    return change


def _edit_one(task: tuple[Path, dict[str, Any]]) -> dict[str, Any] | str:
    path, values = task
    try:
        # Two windows that edit one session must not write over each other's change.
        with FileLock(data_folder("locks") / "edit.lock", timeout=30):
            info = read_info(path)
            before = info.details
            after = msgspec.structs.replace(before, **values)
            if after != before:
                info = replace(info, details=after, history=(*info.history, Edit(now(), before, after)))
                if after.role != before.role:  # the quality rules read the role
                    session = read_session(path)
                    info = checked(Session(info, session.time, session.signal)).info
                rewrite_info(path, info)
    except (EnoseError, OSError) as error:
        return explain(error)
    return {name: getattr(before, name) for name, value in values.items() if getattr(before, name) != value}


def _move(targets: Mapping[Path, Path]) -> Change:
    change = Change()
    for path, wanted in targets.items():
        target, copy = wanted, 1
        while target.exists():
            copy += 1
            target = wanted.with_stem(f"{wanted.stem}_{copy}")
        try:
            patiently(partial(path.rename, target))
            change.moved[path] = target
        except OSError as error:
            change.failed[path] = explain(error)
    return change
