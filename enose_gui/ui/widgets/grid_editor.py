"""A table of fields, with rows that can be added, removed and moved."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QToolButton,
    QWidget,
)

from enose_gui.ui.widgets.basics import STRETCH, button, column, holder, label, row

Column = tuple[str, Callable[[], QWidget]]


class GridEditor(QWidget):
    """Each column is a heading and a way to make its field: a line edit, number box, check box or combo box."""

    changed = Signal()

    def __init__(self, columns: Sequence[Column], new_row: Callable[[], Sequence[Any]], noun: str) -> None:
        super().__init__()
        self._columns = columns
        self.fields: list[list[QWidget]] = []
        self._scroller = QScrollArea(widgetResizable=True)
        self.add = button(f"Add {noun}", lambda: self.set_rows([*self.rows(), new_row()]))
        self.buttons = row(self.add, STRETCH)
        self.setLayout(column((self._scroller, 1), self.buttons))

    def rows(self) -> list[list[Any]]:
        return [[_value_of(field) for field in fields] for fields in self.fields]

    def set_rows(self, rows: Sequence[Sequence[Any]]) -> None:
        grid = QGridLayout()
        grid.setContentsMargins(8, 8, 8, 8)
        grid.setVerticalSpacing(3)
        for place, (heading, _) in enumerate(self._columns):
            grid.addWidget(label(heading, "muted"), 0, place)
        self.fields = []
        for index, values in enumerate(rows):
            self.fields.append([make() for _, make in self._columns])
            for place, (field, value) in enumerate(zip(self.fields[-1], values, strict=True)):
                field.setAccessibleName(self._columns[place][0])
                _set_value(field, value)
                grid.addWidget(field, index + 1, place)
            tools = [self._tool("↑", "Move up", index, index - 1), self._tool("✕", "Remove", index, None)]
            tools[0].setEnabled(index > 0)
            grid.addLayout(row(*tools, spacing=2), index + 1, len(self._columns))
        grid.setRowStretch(len(rows) + 1, 1)
        if old := self._scroller.takeWidget():
            old.deleteLater()  # its button may be the one that is being clicked
        self._scroller.setWidget(holder(grid))
        self.changed.emit()

    def _tool(self, text: str, tip: str, index: int, target: int | None) -> QToolButton:
        def move() -> None:
            rows = self.rows()
            moved = rows.pop(index)
            self.set_rows(rows if target is None else [*rows[:target], moved, *rows[target:]])

        tool = QToolButton()
        tool.setToolTip(tip)
        tool.setText(text)
        tool.clicked.connect(move)
        return tool


def number_box(suffix: str, high: float, decimals: int = 1, at_zero: str = "") -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, maximum=high, suffix=suffix)
    box.setSpecialValueText(at_zero)
    return box


def choice_box(choices: dict[str, Any]) -> QComboBox:
    box = QComboBox()
    for text, value in choices.items():
        box.addItem(text, value)
    return box


def _value_of(field: QWidget) -> Any:
    match field:
        case QLineEdit():
            return field.text().strip()
        case QDoubleSpinBox():
            return field.value()
        case QCheckBox():
            return field.isChecked()
        case QComboBox():
            return field.currentData()
    return None


def _set_value(field: QWidget, value: Any) -> None:
    match field:
        case QLineEdit():
            field.setText(value)
        case QDoubleSpinBox():
            field.setValue(value)
        case QCheckBox():
            field.setChecked(value)
        case QComboBox():
            field.setCurrentIndex(max(0, field.findData(value)))
