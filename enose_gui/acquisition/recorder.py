"""Keeps one cycle safe, from its first reading until its session is in a study."""

import shutil
from collections.abc import Callable
from pathlib import Path

from enose_drivers.errors import EnoseError
from enose_gui.response.quality import checked
from enose_gui.storage.journal import JournalWriter, journal_folder
from enose_gui.storage.recording import JournalEntry, Opening, Recording
from enose_gui.storage.study import Study

_SPARE_BYTES = 50 * 2**20


def _check_space(folders: list[Path], cycle_bytes: float) -> None:
    """Twice the cycle, since the journal and the session may share a disk."""
    needed = 2 * cycle_bytes + _SPARE_BYTES
    for folder in folders:
        if (free := shutil.disk_usage(folder).free) < needed:
            raise EnoseError(
                f"The cycle did not start: it needs {needed / 2**20:.0f} MB free in {folder}, "
                f"which has {free / 2**20:.0f}."
            )


class Recorder:
    """Holds the cycle in memory as well as in the journal, so a full disk does not cost the specimen."""

    def __init__(self, opening: Opening, warn: Callable[[str], None], expected_rows: float) -> None:
        self.study = Study(opening.study)
        self.recording = Recording(opening)
        self._warn = warn
        self._journal_is_whole = True
        try:
            _check_space(
                [journal_folder(), self.study.folder], expected_rows * 8 * (len(opening.outline.rig.channels) + 1)
            )
            self._journal = JournalWriter(opening)
        except OSError as error:
            raise EnoseError(
                f"The cycle did not start: {error.filename or 'its journal'} cannot be written: {error.strerror}."
            ) from error

    def add(self, entry: JournalEntry) -> None:
        self.recording.add(entry)
        if self._journal_is_whole:
            try:
                self._journal.append(entry)
            except OSError as error:
                self._journal_is_whole = False
                self._warn(
                    f"The journal cannot be written: {error.strerror}. The cycle goes on in memory. "
                    "Free some disk space before it ends, and keep the program open."
                )

    def save(self, study: Study) -> Path | None:
        """Raises EnoseError and keeps everything if the session cannot be written."""
        session = self.recording.session()
        try:
            path = study.add(checked(session)) if session else None
        except EnoseError as error:
            kept = f"in {self._journal.path}" if self._journal_is_whole else "in memory until the program closes"
            raise EnoseError(f"{error} The measurement is kept {kept}.") from error
        self._journal.close(delete=True)
        return path

    def leave_for_recovery(self) -> None:
        self._journal.close(delete=False)
