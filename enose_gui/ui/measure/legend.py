"""The channels with their live values. A click hides or shows one; a double click shows it alone."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from enose_gui.palette import series_colour
from enose_gui.ui import theme
from enose_gui.ui.widgets.painted import Painted

_LINE = 17


class Legend(Painted):
    toggled = Signal()

    def __init__(self) -> None:
        super().__init__(toolTip="Click to hide or show a sensor. Double-click to see it alone.")
        self._names: Sequence[str] = ()
        self.values: Sequence[str] = ()
        self.hidden: set[int] = set()
        self._columns = 1

    def show_channels(self, names: Sequence[str]) -> None:
        self._names, self.values, self.hidden = names, [""] * len(names), set()
        self._columns = 2 if len(names) > 16 and max(map(len, names)) <= 4 else 1
        self.setFixedHeight(_LINE * math.ceil(len(names) / self._columns))
        self.update()

    def show_values(self, values: Sequence[str]) -> None:
        self.values = values
        self.update()

    def cell(self, index: int) -> QRectF:
        column, line = divmod(index, math.ceil(len(self._names) / self._columns))
        width = self.width() / self._columns
        return QRectF(column * width, line * _LINE, width - 6, _LINE)

    def draw(self, painter: QPainter) -> None:
        colours = theme.colours()
        for index, (name, value) in enumerate(zip(self._names, self.values, strict=True)):
            cell, shown = self.cell(index), index not in self.hidden
            painter.fillRect(
                QRectF(cell.x(), cell.y() + 4, 10, 10), QColor(series_colour(index) if shown else colours.line)
            )
            painter.setPen(colours.text if shown else colours.muted)
            room = int(cell.width()) - 20 - painter.fontMetrics().horizontalAdvance(value)
            short = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
            painter.drawText(cell.adjusted(15, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, short)
            painter.drawText(cell, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._set_hidden(self.hidden ^ self._at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        everything = set(range(len(self._names)))
        was_alone = self.hidden == everything  # the first click of the two has just hidden it
        self._set_hidden(set() if was_alone else everything - self._at(event.position()))

    def _at(self, position: QPointF) -> set[int]:
        return {index for index in range(len(self._names)) if self.cell(index).contains(position)}

    def _set_hidden(self, hidden: set[int]) -> None:
        self.hidden = hidden
        self.update()
        self.toggled.emit()
