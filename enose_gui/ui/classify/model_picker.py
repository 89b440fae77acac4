"""Picks a model and has it loaded before it is needed."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from enose_gui.analysis.model import Model
from enose_gui.analysis.model_file import SUFFIX, load_model
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import button, combo, label, refill, row
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.training import models_in


class ModelPicker(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model: Model | None = None
        self._loaded: Path | None = None
        self.box = combo(on_pick=self._load, width=20)
        self.box.setAccessibleName("Model")
        self.setLayout(row(label("Model", "muted"), self.box, button("Open…", self.choose_file)))
        workspace.opened.connect(self.show_models)
        workspace.models_changed.connect(self.show_models)

    @property
    def path(self) -> Path | None:
        return Path(self.box.currentData()) if self.box.count() else None

    def choose_file(self) -> None:
        if path := files.choose_file(self, "Open a model", f"Models (*{SUFFIX})"):
            self.show_models(path)

    def show_models(self, wanted: Path | None = None) -> None:
        paths = dict.fromkeys([*models_in(self._workspace.study), *([wanted] if wanted else [])])
        refill(self.box, [(path.stem.replace("_", " "), str(path)) for path in paths], str(wanted))
        self._load()

    def _load(self) -> None:
        path = self.path
        if path != self._loaded:  # a newer copy of the same file replaces the model without a pause
            self.model, self._loaded = None, path
        self._workspace.tasks.cancel("model")
        if path:
            self._workspace.tasks.run(lambda job: load_model(path, job), self._take, topic="model", isolated=True)
        self.changed.emit()

    def _take(self, model: Model) -> None:
        self.model = model
        self._workspace.tell(model.warning, "warn", "model")
        self.changed.emit()
