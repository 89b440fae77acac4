"""Exports from the window: the selection, or else all that the filters show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from enose_drivers.errors import EnoseError
from enose_gui.jobs import Job
from enose_gui.messages import counted, listed
from enose_gui.storage.study import Entry
from enose_gui.ui.widgets import files
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import exporting
from enose_gui.workflows.classifying import classify
from enose_gui.workflows.training import models_in

TABLES = "CSV (*.csv);;Excel (*.xlsx)"
LeftOut = dict[str, str]


class Exporter:
    def __init__(self, parent: QWidget, workspace: Workspace, chosen: Callable[[], list[Entry]]) -> None:
        self._parent, self._workspace, self._chosen = parent, workspace, chosen

    def menu_button(self) -> QPushButton:
        opener = QPushButton("Export  ")
        menu = QMenu(opener)
        menu.addAction("Sessions as CSV…", partial(self.sessions, "csv"))
        menu.addAction("Sessions as Excel…", partial(self.sessions, "xlsx"))
        menu.addAction("Features…", self.features)
        menu.addAction("Predictions of the newest model…", self.predictions)
        opener.setMenu(menu)
        return opener

    def sessions(self, kind: exporting.Kind) -> None:
        if folder := files.choose_folder(self._parent, "Export the sessions into"):

            def work(entries: list[Entry], job: Job) -> LeftOut:
                damaged: LeftOut = {}
                exporting.export_sessions(entries, folder, kind, job=job, left_out=damaged)
                return damaged

            self._run(work, folder)

    def features(self) -> None:
        if path := files.choose_target(self._parent, "Export the features", TABLES, "features"):
            self._run(lambda entries, job: exporting.export_features(entries, path, overwrite=True, job=job), path)

    def predictions(self) -> None:
        with self._workspace.reporting():
            if not (models := models_in(self._workspace.study)):
                raise EnoseError("This study has no model yet. Train one first.")
            if path := files.choose_target(self._parent, "Export the predictions", TABLES, "predictions"):

                def work(entries: list[Entry], job: Job) -> LeftOut:
                    result = classify(models[0], entries, job=job)
                    exporting.export_predictions(result.predictions, path, overwrite=True)
                    return result.data.left_out

                self._run(work, path)

    def _run(self, work: Callable[[list[Entry], Job], LeftOut], target: Path) -> None:
        entries = self._chosen()

        def done(left_out: LeftOut) -> None:
            text = f"Exported from {counted(len(entries) - len(left_out), 'session')} to {target}."
            reasons = listed((f"{Path(name).name} ({why})" for name, why in left_out.items()), 3)
            self._workspace.tell(*((f"{text} Left out: {reasons}.", "warn") if left_out else (text, "good")))

        self._workspace.tasks.run(partial(work, entries), done, title="Exporting", isolated=True)
