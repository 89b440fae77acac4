"""The open study, which all pages share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from enose_drivers.errors import EnoseError
from enose_gui.acquisition.recovery import Recovery, recover, recover_all
from enose_gui.jobs import Job
from enose_gui.messages import counted, explain, listed
from enose_gui.storage.study import Listing, Study
from enose_gui.ui.preferences import preferences
from enose_gui.ui.tasks import Tasks
from enose_gui.ui.widgets.notices import Notice
from enose_gui.workflows.editing import Change


class Workspace(QObject):
    opened = Signal()
    listed = Signal()
    models_changed = Signal(object)  # the path of the model to show
    noticed = Signal(object)
    page_wanted = Signal(str)
    operator_wanted = Signal(object)  # the model's path

    def __init__(self, ask_folder: Callable[[str], Path | None]) -> None:
        super().__init__()
        self.ask_folder = ask_folder
        self.tasks = Tasks()
        self.tasks.failed.connect(self._tell_failure)
        self._study: Study | None = None
        self.listing = Listing([], {})
        self.selection: list[Path] = []
        self.undo_stack: list[Change] = []

    @property
    def is_open(self) -> bool:
        return self._study is not None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise EnoseError("Open a study first.")
        return self._study

    def tell(self, text: str, tone: str = "info", topic: str = "", **actions: Callable[[], object]) -> None:
        self.noticed.emit(Notice(text, tone, topic, actions))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows an error of the enclosed code as a notice."""
        try:
            yield
        except (EnoseError, OSError) as error:
            self._tell_failure(explain(error))

    def open(self, folder: Path, fill: Callable[[Study, Job], None] | None = None) -> None:
        """`fill` is run on a study that has no sessions yet."""
        study = Study(folder)

        def work(job: Job) -> tuple[list[Recovery], Listing]:
            if not study.folder.is_dir():
                study.prepare_for_writing()
            recoveries = recover_all()
            if fill and not study.listing(job).entries:
                fill(study, job)
            return recoveries, study.listing(job)

        def done(result: tuple[list[Recovery], Listing]) -> None:
            for topic in ("listing", "train", "classify", "model"):
                self.tasks.cancel(topic)
            self._study, self.listing, self.selection, self.undo_stack = study, Listing([], {}), [], []
            preferences().setValue("study", str(study.folder))
            self.tell("", topic="error")
            self._take(result[1], is_new_study=True)
            self._tell_recoveries(result[0])

        self.tasks.run(work, done, title="Opening the study", topic="open", isolated=True)

    def refresh(self) -> None:
        if self._study:
            self.tasks.run(self._study.listing, self._take, topic="listing", isolated=True)

    def after_change(self, change: Change, undoable: bool = True) -> None:
        if undoable and (change.former_values or change.moved):
            self.undo_stack.append(change)
        if change.failed:
            first = next(iter(change.failed.values()))
            self._tell_failure(f"{counted(len(change.failed), 'session')} stayed unchanged. {first}")
        self.refresh()

    def recover(self) -> None:
        self.tasks.run(lambda job: recover_all(), self._after_recovery)

    def _take(self, listing: Listing, is_new_study: bool = False) -> None:
        earlier, self.listing = self.listing, listing
        if listing.damaged != earlier.damaged:
            names = listed(path.name for path in listing.damaged)
            text = f"Skipped {counted(len(listing.damaged), 'file')} that cannot be read: {names}. The rest is usable."
            self.tell(text if listing.damaged else "", "warn", "damaged")
        if is_new_study:
            self.opened.emit()
        if is_new_study or listing != earlier:
            self.listed.emit()

    def _after_recovery(self, recoveries: list[Recovery]) -> None:
        self._tell_recoveries(recoveries)
        self.refresh()

    def _tell_recoveries(self, recoveries: list[Recovery]) -> None:
        for recovery in recoveries:
            actions = {} if recovery.path else {"Save in another folder…": partial(self._save_elsewhere, recovery)}
            self.tell(recovery.message, "warn" if recovery.path else "bad", str(recovery.journal), **actions)

    def _save_elsewhere(self, recovery: Recovery) -> None:
        folder = self.ask_folder("Save the measurement in")
        result = recover(recovery.journal, Study(folder)) if folder else recovery
        self._after_recovery([result] if result else [])

    def _tell_failure(self, message: str) -> None:
        self.tell(message, "bad", "error")
