"""A folder of sessions, with their models."""

import datetime as dt
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Rig
from enose_drivers.toml_files import Settings, read_toml, to_toml
from enose_gui.jobs import Job
from enose_gui.labels import Spellings
from enose_gui.protocol import Protocol
from enose_gui.session import Session, SessionInfo
from enose_gui.storage import index
from enose_gui.storage.atomic import write_bytes
from enose_gui.storage.session_file import SUFFIX, write_session

T = TypeVar("T", bound=Settings)


@dataclass(frozen=True)
class Entry:
    path: Path
    info: SessionInfo
    stamp: tuple[int, ...] = ()  # changes whenever the file does

    @property
    def source(self) -> str:
        """The imported file's path, or else the session's own."""
        return self.info.source if self.info.origin == "imported" else str(self.path)

    @property
    def address(self) -> str:
        """The source, told apart from the other recordings of the same file."""
        return self.source + (f" ({self.info.source_part})" if self.info.source_part else "")

    @property
    def name(self) -> str:
        return re.split(r"[\\/]", self.source)[-1] + (f" ({self.info.source_part})" if self.info.source_part else "")


@dataclass(frozen=True)
class Listing:
    """The sessions from oldest to newest, and why each unreadable file is so."""

    entries: list[Entry]
    damaged: dict[Path, str]

    @property
    def labels(self) -> list[str]:
        spell = Spellings()
        return sorted({spell(entry.info.details.label) for entry in self.entries} - {""}, key=str.casefold)

    @property
    def groups(self) -> list[str]:
        return sorted({entry.info.details.group for entry in self.entries} - {""}, key=str.casefold)

    @property
    def simulated(self) -> bool | None:
        """None while the study has only replays, or nothing."""
        kinds = {entry.info.simulated for entry in self.entries if entry.info.origin != "replayed"}
        return all(kinds) if kinds else None

    def check_admits(self, simulated: bool) -> None:
        if self.simulated not in (None, simulated):
            has, adds = ("real", "Simulated") if simulated else ("simulated", "Real")
            raise EnoseError(f"This study holds {has} sessions. {adds} ones need a study of their own.")


class Study:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).resolve()

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @property
    def trash_folder(self) -> Path:
        return self.folder / "trash"

    def prepare_for_writing(self) -> None:
        """Create the folder and prove that it takes files, before anything is measured for it."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            cause = "it is a file" if self.folder.is_file() else error.strerror
            raise EnoseError(f"Cannot write in {self.folder}: {cause}. Choose another folder.") from error

    def check_exists(self) -> None:
        if not self.folder.is_dir():
            raise EnoseError(f"There is no study folder {self.folder}.")

    def listing(self, job: Job | None = None) -> Listing:
        self.check_exists()
        found = index.scan(self.folder, job or Job())
        entries = [Entry(path, item[1], item[0]) for path, item in found.items() if not isinstance(item, str)]
        entries.sort(key=_chronological)
        return Listing(entries, {path: info for path, info in found.items() if isinstance(info, str)})

    def path_for(self, info: SessionInfo) -> Path:
        """Never holds the label, which can change and can be any text."""
        if info.origin == "imported" or info.started is None:
            stem = re.sub(r"[^\w-]+", "_", Path(info.source).stem)[:40]
        else:
            stem = f"{info.started:%Y-%m-%d_%H%M%S}"
        return self.folder / f"{stem}_{info.id[:8]}{SUFFIX}"

    def add(self, session: Session) -> Path:
        path = self.path_for(session.info)
        write_session(session, path)
        return path

    def remembered(self, kind: type[T]) -> T | None:
        """The study's own rig or protocol."""
        path = self._settings_path(kind)
        return read_toml(path, kind) if path.is_file() else None

    def remember(self, settings: Settings) -> None:
        """A rig or protocol that this replaces may be someone's own work, so it goes to the trash."""
        path, content = self._settings_path(type(settings)), to_toml(settings)
        if isinstance(settings, Rig | Protocol) and path.is_file() and (earlier := path.read_bytes()) != content:
            Study(self.trash_folder).prepare_for_writing()
            write_bytes(self.trash_folder / f"{path.stem}_{dt.datetime.now():%Y-%m-%d_%H%M%S_%f}.toml", earlier)
        write_bytes(path, content)

    def _settings_path(self, kind: type[Settings]) -> Path:
        return self.folder / f"{kind.__name__.lower()}.toml"


def _chronological(entry: Entry) -> tuple[dt.datetime, str, str]:
    started, day = entry.info.started, entry.info.day or dt.date.min
    return (
        started.replace(tzinfo=None) if started else dt.datetime.combine(day, dt.time()),
        entry.source,
        entry.info.source_part.zfill(40),
    )
