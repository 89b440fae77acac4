"""Edits what is said about the selected sessions."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from enose_gui.messages import counted
from enose_gui.storage.study import Entry, Listing
from enose_gui.ui.widgets.basics import CompletingEdit, ElidedLabel, button, column, combo, label, row
from enose_gui.ui.widgets.number_edit import NumberEdit, humidity_edit, temperature_edit
from enose_gui.workflows.summaries import describe_session

_SEVERAL = "(several)"
_ROLES = ("sample", "blank", "reference")


class DetailsEditor(QWidget):
    """With several sessions selected, only the fields that were touched change."""

    def __init__(self, on_save: Callable[[], object]) -> None:
        super().__init__()
        self._title = ElidedLabel("heading")
        self.label, self.group = CompletingEdit(), CompletingEdit()
        self.edits: dict[str, QLineEdit] = {
            "label": self.label,
            "group": self.group,
            "notes": QLineEdit(),
            "operator": QLineEdit(),
            "temperature_c": temperature_edit(),
            "humidity_pct": humidity_edit(),
        }
        self.role, self.excluded = combo(_ROLES), QCheckBox("Exclude")
        self.excluded.setToolTip("An excluded session stays in the study but does not train.")
        self.save = button("Save changes", on_save)
        self.facts = QPlainTextEdit(readOnly=True)
        self._touched: set[str] = set()
        form = QFormLayout()
        form.setVerticalSpacing(5)
        for name in ("label", "group", "notes", "operator"):
            form.addRow(name.capitalize(), self.edits[name])
        form.addRow("Air", row(self.edits["temperature_c"], label("°C"), self.edits["humidity_pct"], label("% RH")))
        form.addRow("Role", row((self.role, 1), self.excluded))
        for name, edit in self.edits.items():
            edit.textChanged.connect(lambda _, name=name: self._touch(name))
            edit.returnPressed.connect(self.save.click)
        self.role.currentIndexChanged.connect(lambda _: self._touch("role"))
        self.excluded.clicked.connect(lambda: self._touch("excluded"))
        self.setLayout(column(self._title, form, self.save, (self.facts, 1)))

    def show_entries(self, entries: Sequence[Entry], listing: Listing) -> None:
        def shared(name: str) -> set[Any]:
            return {getattr(entry.info.details, name) for entry in entries}

        self.label.offer(listing.labels)
        self.group.offer(listing.groups)
        for name, edit in self.edits.items():
            values = shared(name)
            value = next(iter(values)) if len(values) == 1 else None
            edit.setText("" if value is None else f"{value:g}" if isinstance(value, float) else value)
            edit.setPlaceholderText(_SEVERAL if len(values) > 1 else "")
        roles, excluded = shared("role"), shared("excluded")
        self.role.setPlaceholderText(_SEVERAL if entries else " ")
        self.role.setCurrentIndex(_ROLES.index(roles.pop()) if len(roles) == 1 else -1)
        states = {0: Qt.CheckState.Unchecked, 1: Qt.CheckState.Checked, 2: Qt.CheckState.PartiallyChecked}
        self.excluded.setTristate(False)
        self.excluded.setCheckState(states[2 if len(excluded) > 1 else int(any(excluded))])
        self._title.setText(entries[0].name if len(entries) == 1 else f"{counted(len(entries), 'session')} selected")
        self.facts.setPlainText("\n".join(describe_session(entries[0])) if len(entries) == 1 else "")
        self.setEnabled(bool(entries))
        self.mark_saved()

    @property
    def is_touched(self) -> bool:
        return bool(self._touched)

    def mark_saved(self) -> None:
        self._touched.clear()
        self.save.setEnabled(False)

    def changes(self) -> dict[str, Any]:
        values: dict[str, Any] = {"role": self.role.currentText(), "excluded": self.excluded.isChecked()}
        for name, edit in self.edits.items():
            values[name] = edit.value() if isinstance(edit, NumberEdit) else edit.text().strip()
        return {name: values[name] for name in self._touched}

    def _touch(self, name: str) -> None:
        if name == "excluded":
            self.excluded.setTristate(False)
        self._touched.add(name)
        self.save.setEnabled(True)
