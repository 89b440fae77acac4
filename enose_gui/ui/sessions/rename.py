"""Renames a label everywhere, or merges it into another."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from enose_gui.ui.widgets.basics import STRETCH, CompletingEdit, button, captioned, column, combo, label, row


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, labels: list[str], rename: Callable[[str, str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rename or merge a label")
        self.old, self.new = combo(labels, width=22), CompletingEdit()
        self.new.offer(labels)
        self.ok = button("Rename", self.accept, "primary")
        self.ok.setEnabled(False)
        self.new.textChanged.connect(lambda text: self.ok.setEnabled(bool(text.strip() and labels)))
        self.accepted.connect(lambda: rename(self.old.currentText(), self.new.text()))
        self.finished.connect(self.deleteLater)
        layout = column(
            row(captioned("Label", self.old), captioned("Becomes", self.new)),
            label("A name that is already in use merges the two classes. Undo takes it back.", "muted"),
            row(STRETCH, button("Cancel", self.reject), self.ok),
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
