"""The frame of the editors for protocols, rigs and recipes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QMenu, QPushButton, QWidget

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import Settings, to_toml
from enose_gui import catalogue
from enose_gui.storage.atomic import write_bytes
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, button, column, label, row, set_tone

T = TypeVar("T", bound=Settings)


class SettingsDialog(QDialog, Generic[T]):
    """A subclass gives `value` and `set_value`, and calls `lay_out`. `use` may refuse with an EnoseError."""

    def __init__(self, parent: QWidget, kind: type[T], use: Callable[[T], object]) -> None:
        super().__init__(parent)
        self._kind, self._use, self._noun = kind, use, kind.__name__.lower()
        self.setWindowTitle(kind.__name__)
        self.finished.connect(self.deleteLater)
        self.name = QLineEdit()
        self.problem = label(wrap=True)
        set_tone(self.problem, "bad")
        self.ok = button(f"Use this {self._noun}", lambda: self.attempt(self._finish), "primary")

    def value(self) -> T:
        raise NotImplementedError

    def set_value(self, value: T) -> None:
        raise NotImplementedError

    def lay_out(self, body: QLayout) -> None:
        load, menu = QPushButton("Start from  ", autoDefault=False), QMenu(self)
        for name in catalogue.built_in(self._kind):
            menu.addAction(name, partial(self._load, name))
        menu.addSeparator()
        menu.addAction("A file…", lambda: self._load(files.choose_file(self, f"Open a {self._noun}", "TOML (*.toml)")))
        load.setMenu(menu)
        save = button("Save as a file…", lambda: self.attempt(self._save))
        top = row(label("Name", "muted"), (self.name, 1), load)
        layout = column(top, (body, 1), self.problem, row(save, STRETCH, button("Cancel", self.reject), self.ok))
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)

    def attempt(self, action: Callable[[], object]) -> None:
        self.problem.clear()
        try:
            action()
        except EnoseError as error:
            self.problem.setText(str(error))

    def _finish(self) -> None:
        self._use(self.value())
        self.accept()

    def _load(self, choice: str | Path | None) -> None:
        if choice:
            self.attempt(lambda: self.set_value(catalogue.load(self._kind, choice)))

    def _save(self) -> None:
        content = to_toml(self.value())
        if path := files.choose_target(self, f"Save the {self._noun}", "TOML (*.toml)", f"{self._noun}.toml"):
            write_bytes(path, content)
