"""Masks sensors, or records that they were replaced."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from enose_gui.ui.widgets.basics import STRETCH, button, column, label, row
from enose_gui.ui.widgets.check_list import CheckList


class SensorsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        names: list[str],
        ticked: Collection[str],
        advice: str,
        verb: str,
        use: Callable[[list[str]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sensors")
        self.sensors = CheckList()
        self.sensors.show_items({name: name for name in names}, ticked=False)
        for place, name in enumerate(names):
            if name in ticked:
                self.sensors.item(place).setCheckState(Qt.CheckState.Checked)
        self.ok = button(verb, self.accept, "primary")
        self.accepted.connect(lambda: use(self.sensors.keys(ticked=True)))
        self.finished.connect(self.deleteLater)
        layout = column(
            label(advice, wrap=True), (self.sensors, 1), row(STRETCH, button("Cancel", self.reject), self.ok)
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.resize(380, 460)
