"""Imports recordings from the window."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from enose_gui.formats.readers import SUFFIXES
from enose_gui.formats.sheet import SheetRow
from enose_gui.ui.sessions.import_dialog import ImportDialog
from enose_gui.ui.widgets import files
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.importing import ImportSummary, find_recordings, import_recordings


class Importer:
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._parent, self._workspace = parent, workspace

    def menu_button(self) -> QPushButton:
        opener = QPushButton("Import  ")
        menu = QMenu(opener)
        menu.addAction("A folder…", self.choose_folder)
        menu.addAction("Files…", self.choose_files)
        menu.addAction("The files that a sheet lists…", self.choose_sheet)
        opener.setMenu(menu)
        return opener

    def choose_folder(self) -> None:
        if folder := files.choose_folder(self._parent, "Import a folder"):
            self.run([folder])

    def choose_files(self) -> None:
        if paths := files.choose_files(self._parent, "Import files", f"Recordings (*{' *'.join(SUFFIXES)})"):
            self.run(paths)

    def choose_sheet(self) -> None:
        if sheet := files.choose_file(self._parent, "Import by a sheet", "Sheets (*.csv *.tsv *.txt *.xlsx)"):
            self.run([], sheet)

    def run(self, paths: Sequence[Path], sheet: Path | None = None) -> None:
        """Nothing is imported before the user has seen what was understood."""

        def preview(rows: list[SheetRow]) -> None:
            ImportDialog(self._parent, self._workspace, rows, self._import).open()

        self._workspace.tasks.run(lambda job: find_recordings(paths, sheet), preview, title="Looking for recordings")

    def _import(self, rows: list[SheetRow]) -> None:
        workspace, study = self._workspace, self._workspace.study
        workspace.tasks.run(
            lambda job: import_recordings(study, rows, job),
            self._report,
            title="Importing",
            isolated=True,
            finally_=workspace.refresh,
        )

    def _report(self, summary: ImportSummary) -> None:
        text = summary.describe()
        if summary.failed:
            text += f" {len(summary.failed)} could not be read: {' '.join(summary.failed.values())}"
        actions = {"Go to Train": partial(self._workspace.page_wanted.emit, "Train")} if summary.added else {}
        self._workspace.tell(text, "warn" if summary.failed else "good", "import", **actions)
