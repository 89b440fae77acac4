"""Saves the cycles whose journals were left behind."""

from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout

from enose_drivers.errors import EnoseError
from enose_gui.response.quality import checked
from enose_gui.storage import journal
from enose_gui.storage.recording import Opening, Recording
from enose_gui.storage.session_file import read_session
from enose_gui.storage.study import Study


@dataclass(frozen=True)
class Recovery:
    """`path` is the saved session, or None if it is still only in its journal."""

    journal: Path
    path: Path | None
    message: str


def recover_all() -> list[Recovery]:
    """Save each abandoned journal in the study that it names."""
    results = [recover(path) for path in sorted(journal.journal_folder().glob("*.journal"))]
    return [result for result in results if result]


def recover(path: Path, elsewhere: Study | None = None) -> Recovery | None:
    """None if the journal is still being written, or holds nothing that is not saved."""
    lock = journal.journal_lock(path)
    try:
        lock.acquire()
    except Timeout:
        return None
    done_with = False
    try:
        result = _save(path, elsewhere)
        done_with = True
    except FileNotFoundError:  # its cycle ended a moment ago
        return None
    except (EnoseError, OSError) as error:
        return Recovery(path, None, f"A measurement is not yet in a study. {error} It is kept in {path}.")
    finally:
        journal.release(path, lock, delete=done_with)
    return result


def _save(path: Path, elsewhere: Study | None) -> Recovery | None:
    content = path.read_bytes()
    entries = journal.decode(content)
    opening = next(entries, None)
    if not isinstance(opening, Opening):
        if b'"type":"Switched"' in content:
            raise EnoseError("Its journal is damaged, or was written by a newer release.")
        return None
    recording = Recording(opening)
    for entry in entries:
        recording.add(entry)
    session = recording.session()
    if session is None:
        return None
    study = elsewhere or Study(opening.study)
    if not study.folder.is_dir():
        raise EnoseError(f"Its study folder {study.folder} is gone.")
    if _already_saved(study, study.path_for(session.info)):
        return None
    if elsewhere and session.info.origin != "replayed":
        study.listing().check_admits(session.info.simulated)
    saved = study.add(checked(session))
    label = session.info.details.label or "no label"
    state = "It is complete." if session.info.status == "complete" else "It is marked as interrupted."
    return Recovery(path, saved, f"Recovered a measurement ({label}) as {saved}. {state}")


def _already_saved(study: Study, path: Path) -> bool:
    """The saved file may have been edited or deleted since, and must not be overwritten."""
    for candidate in (path, study.trash_folder / path.name):
        try:
            read_session(candidate)
        except EnoseError:
            continue
        return True
    return False
