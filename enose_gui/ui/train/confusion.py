"""The confusion matrix."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from enose_gui.analysis.dataset import Ints
from enose_gui.ui import theme
from enose_gui.ui.widgets.basics import plain_tip
from enose_gui.ui.widgets.painted import Painted
from enose_gui.ui.widgets.picture_export import make_exportable

_TOP = 20


class ConfusionMatrix(Painted):
    cell_clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self.setMinimumSize(200, 130)
        make_exportable(self)
        self._classes: Sequence[str] = ()
        self._counts: Ints = np.zeros((0, 0), dtype=np.intp)

    def show_counts(self, classes: Sequence[str], counts: Ints) -> None:
        self._classes, self._counts = classes, counts
        self.update()

    def clear(self) -> None:
        self.show_counts((), self._counts[:0])

    def cell(self, truth: int, guess: int) -> QRectF:
        left = min(self.width() // 3, 30 + max(map(self.fontMetrics().horizontalAdvance, self._classes)))
        width, height = ((self.width() - left) / len(self._classes), (self.height() - _TOP) / len(self._classes))
        return QRectF(left + guess * width, _TOP + truth * height, width, height)

    def draw(self, painter: QPainter) -> None:
        if not self._classes:
            return
        colours, centre, first = theme.colours(), Qt.AlignmentFlag.AlignCenter, self.cell(0, 0)
        metrics = painter.fontMetrics()
        is_legible = first.height() >= metrics.height() - 3 and first.width() >= 18
        names_fit = max(map(metrics.horizontalAdvance, self._classes)) < first.width() - 4
        painter.fillRect(
            first | self.cell(len(self._classes) - 1, len(self._classes) - 1), theme.blend(colours.line, 0.2)
        )
        for index, name in enumerate(self._classes if is_legible else ()):
            box, text = self.cell(index, index), name if names_fit else f"{index + 1}. {name}"
            painter.setPen(colours.text)
            short = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(first.x()) - 6)
            painter.drawText(QRectF(0, box.y(), first.x() - 6, box.height()), Qt.AlignmentFlag.AlignVCenter, short)
            painter.drawText(QRectF(box.x(), 0, box.width(), _TOP), centre, name if names_fit else str(index + 1))
        for truth, guess in np.argwhere(self._counts).tolist():
            share, box = (
                self._counts[truth, guess] / self._counts[truth].sum(),
                first.translated(guess * first.width(), truth * first.height()),
            )
            painter.fillRect(
                box.adjusted(0.5, 0.5, -0.5, -0.5),
                theme.blend(colours.accent if truth == guess else colours.bad, 0.15 + 0.85 * share),
            )
            if is_legible:
                painter.setPen(colours.card if share > 0.55 else colours.text)
                painter.drawText(box, centre, str(self._counts[truth, guess]))
        if not is_legible:
            painter.setPen(colours.muted)
            painter.drawText(
                QRectF(0, _TOP, first.x() - 6, 90), Qt.TextFlag.TextWordWrap, "Point at a cell for its classes"
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self._at(event.position())
        text = f"{self._classes[at[0]]} named {self._classes[at[1]]}: {self._counts[at]}" if at else ""
        self.setToolTip(plain_tip(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if at := self._at(event.position()):
            self.cell_clicked.emit(*at)

    def _at(self, point: QPointF) -> tuple[int, int] | None:
        if not self._classes:
            return None
        first = self.cell(0, 0)
        at = int((point.y() - first.y()) // first.height()), int((point.x() - first.x()) // first.width())
        return at if min(at) >= 0 and max(at) < len(self._classes) else None
