"""pyqtgraph, set up to follow the theme."""

import html
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsWidget

from enose_gui.protocol import BASELINE, EXPOSURE
from enose_gui.ui import theme
from enose_gui.ui.widgets.painted import paint_safely
from enose_gui.ui.widgets.picture_export import make_exportable

Shade = tuple[str, float, float]


class Canvas(pg.GraphicsLayoutWidget):
    """Holds one or more plots."""

    def __init__(self) -> None:
        self.plots: list[Any] = []
        super().__init__()
        self.ci.setContentsMargins(0, 4, 4, 0)
        self.setMinimumSize(160, 110)
        make_exportable(self)
        self._restyle()

    def add_plot(self, row: int = 0, column: int = 0, x_title: str = "", y_title: str = "") -> Any:
        plot = self.ci.addPlot(row, column, enableMenu=False)
        plot.hideButtons()
        for side in ("left", "bottom"):
            plot.getAxis(side).enableAutoSIPrefix(False)
            plot.getAxis(side).setStyle(maxTickLevel=0, tickLength=4)
            plot.getAxis(side).setTickDensity(1.6)
            plot.getAxis(side).setCacheMode(QGraphicsWidget.CacheMode.DeviceCoordinateCache)
        set_titles(plot, x_title, y_title)
        self.plots.append(plot)
        self._restyle()
        return plot

    def remove_plots(self) -> None:
        self.ci.clear()
        self.plots.clear()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "ci"):
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        colours = theme.colours()
        self.setBackground(colours.card)
        for plot in self.plots:
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(colours.line)
                plot.getAxis(side).setTextPen(colours.muted)


def set_titles(plot: Any, x_title: str, y_title: str) -> None:
    for side, title in (("bottom", x_title), ("left", y_title)):
        if title:
            plot.setLabel(side, html.escape(title))


def phase_colour(name: str) -> str:
    colours = theme.colours()
    return {EXPOSURE: colours.warn, BASELINE: colours.good}.get(name.casefold(), colours.accent)


class DraggedSpan(pg.LinearRegionItem):
    """A stretch of the exposure, behind the curves, whose edges the user drags."""

    def __init__(self) -> None:
        colour = phase_colour(EXPOSURE)
        super().__init__(
            brush=theme.tint(colour, 0.12),
            hoverBrush=theme.tint(colour, 0.2),
            pen=pg.mkPen(colour, width=3),
            hoverPen=pg.mkPen(theme.colours().accent, width=5),
        )
        self.setZValue(-10)
        for edge in self.lines:
            edge.setCursor(Qt.CursorShape.SizeHorCursor)


class Layer(QGraphicsWidget):
    """Covers a plot's view, and paints in its pixels."""

    def __init__(self, view: Any) -> None:
        super().__init__()
        self.view = view
        self.setParentItem(view)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view.sigResized.connect(self._cover)
        view.sigRangeChanged.connect(self._cover)
        self._cover()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paint(self, painter: QPainter, /, *_: object, **__: object) -> None:
        paint_safely(self.draw, painter)

    def _cover(self, *_: object) -> None:
        self.setGeometry(self.view.rect())
        self.update()


class Backdrop(Layer):
    """Shades and names the phases behind a plot's curves, and can carry a caption."""

    def __init__(self, plot: Any, caption: str = "") -> None:
        super().__init__(plot.vb)
        self._caption = caption
        self._shades: Sequence[Shade] = ()
        self.setZValue(-100)

    def set_shades(self, shades: Sequence[Shade]) -> None:
        if shades != self._shades:
            self._shades = shades
            self.update()

    def draw(self, painter: QPainter) -> None:
        area, (start, stop) = self.view.rect(), self.view.viewRange()[0]
        scale = area.width() / ((stop - start) or 1)
        painter.setPen(theme.colours().muted)
        for name, first, last in self._shades:
            band = QRectF((first - start) * scale, 0, (last - first) * scale, area.height()) & area
            if name.casefold() in (EXPOSURE, BASELINE):
                painter.fillRect(band, theme.blend(phase_colour(name), 0.1))
            if not self._caption and band.width() > painter.fontMetrics().horizontalAdvance(name):
                painter.drawText(band, Qt.AlignmentFlag.AlignHCenter, name)
        if self._caption:
            painter.drawText(area.adjusted(4, 0, 0, 0), Qt.AlignmentFlag.AlignLeft, self._caption)
