"""Says which colour and symbol stands for which class."""

from collections.abc import Sequence

from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from enose_gui.palette import series_colour
from enose_gui.ui import theme
from enose_gui.ui.widgets.painted import Painted

_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "+")
_LINE = 17


def series_symbol(index: int) -> str:
    return _SYMBOLS[index % len(_SYMBOLS)]


class Key(Painted):
    """Up to two lines; what does not fit is counted."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[tuple[int, str]] = ()
        self.setFixedHeight(_LINE)
        self.setObjectName("key")

    def show_entries(self, entries: Sequence[tuple[int, str]]) -> None:
        """Each is a series' number and its name."""
        self._entries = entries
        self.setFixedHeight(_LINE * (1 + (sum(len(name) + 4 for _, name in entries) > 50)))
        self.update()

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.colours().text)
        metrics, x, y = painter.fontMetrics(), 0, 0
        for shown, (index, whole_name) in enumerate(self._entries):
            name = metrics.elidedText(whole_name, Qt.TextElideMode.ElideRight, 130)
            width = metrics.horizontalAdvance(name) + 26
            if x + width > self.width() and y + _LINE < self.height():
                x, y = 0, y + _LINE
            room_for_count = 0 if shown == len(self._entries) - 1 else 36
            if y + _LINE >= self.height() and x + width + room_for_count > self.width():
                painter.drawText(
                    QRectF(x, y, 60, _LINE), Qt.AlignmentFlag.AlignVCenter, f"+{len(self._entries) - shown}"
                )
                break
            symbol = QTransform(9, 0, 0, 9, x + 6, y + _LINE / 2).map(Symbols[series_symbol(index)])
            painter.fillPath(symbol, QColor(series_colour(index)))
            painter.drawText(QRectF(x + 15, y, width, _LINE), Qt.AlignmentFlag.AlignVCenter, name)
            x += width
