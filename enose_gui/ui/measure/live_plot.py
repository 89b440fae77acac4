"""Draws the live signal: all sensors overlaid, or a panel each."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Signal
from PySide6.QtGui import QPainter

from enose_drivers.device import Floats
from enose_gui.palette import series_colour
from enose_gui.response.live import LiveSignal, Quantity
from enose_gui.ui.widgets.plots import Backdrop, Canvas, Layer, Shade


class Envelopes(Layer):
    """Several channels' minima and maxima as lines, in the pixels of one view."""

    def __init__(self, view: Any, channels: Sequence[int]) -> None:
        super().__init__(view)
        self.channels = channels
        self.pens = {channel: pg.mkPen(series_colour(channel)) for channel in channels}
        self._data: tuple[Floats, Floats, Floats, list[int]] | None = None

    def set_data(self, time: Floats, low: Floats, high: Floats, shown: list[int]) -> None:
        self._data = (time, low[shown], high[shown], shown)
        self.update()

    def draw(self, painter: QPainter) -> None:
        if self._data is None:
            return
        time, low, high, shown = self._data
        area, ((left, right), (bottom, top)) = self.view.rect(), self.view.viewRange()
        x = np.repeat((time - left) * (area.width() / (right - left)), 2)
        if len(time) > 1 and not np.array_equal(low, high, equal_nan=True):
            x += np.tile((-0.25, 0.25), len(time)) * (x[2] - x[0])  # a bin's two points, side by side
        y = np.stack([low, high], axis=2)
        # Falling stretches run from their maximum to their minimum, which keeps a slope one pixel thin.
        falling = np.diff(low + high, prepend=(low + high)[:, :1]) < 0
        y[falling] = y[falling, ::-1]
        y = np.clip(np.rint((top - y.reshape(len(shown), len(x))) * (area.height() / (top - bottom))), -1e5, 1e5)
        # Within a level stretch, only the ends need drawing.
        needed = np.isfinite(y)
        needed[:, 1:-1] &= (y[:, 1:-1] != y[:, :-2]) | (y[:, 1:-1] != y[:, 2:])
        for channel, line, keep in zip(shown, y, needed, strict=True):
            if not keep.any():
                continue
            polygon = pg.functions.create_qpolygonf(int(keep.sum()))
            points = pg.functions.ndarray_from_qpolygonf(polygon)
            points[:, 0], points[:, 1] = x[keep], line[keep]
            painter.setPen(self.pens[channel])
            painter.drawPolyline(polygon)


class LivePlot(Canvas):
    """It follows the data until the user zooms, and then holds still until `follow` is called."""

    pointed = Signal(object)  # the time under the cursor, or None
    zoom_changed = Signal(bool)

    def __init__(self) -> None:
        self._lines: list[Envelopes] = []
        super().__init__()
        self._backdrops: list[Backdrop] = []
        self._signal: LiveSignal | None = None
        self._quantity: Quantity = "reading"
        self.is_zoomed = False
        self.scene().sigMouseMoved.connect(self._on_mouse)

    def arrange(self, signal: LiveSignal, quantity: Quantity, panels: bool) -> None:
        self._signal, self._quantity = signal, quantity
        self.remove_plots()
        self._lines, self._backdrops = [], []
        names = [channel.name for channel in signal.rig.gas_channels]
        if panels:
            across = math.ceil(math.sqrt(len(names)))
            for index, name in enumerate(names):
                plot = self.add_plot(*divmod(index, across))
                plot.showAxis("bottom", index >= len(names) - across)
                plot.getAxis("left").setTickDensity(1.0)
                self._equip(plot, [index], name)
        else:
            self._equip(self.add_plot(x_title="Time (s)", y_title=signal.quantities[quantity]), range(len(names)), "")
        self.follow()

    def follow(self) -> None:
        self.is_zoomed = False
        self.zoom_changed.emit(False)

    def draw(self, span_s: tuple[float, float], shades: Sequence[Shade], hidden: Collection[int] = ()) -> None:
        if self._signal is None:
            return
        first = self._lines[0].view
        start, stop = first.viewRange()[0] if self.is_zoomed else span_s
        time, low, high = self._signal.trace.envelope(start, stop, int(first.width()))
        low, high = self._signal.convert(low, self._quantity), self._signal.convert(high, self._quantity)
        for lines, backdrop in zip(self._lines, self._backdrops, strict=True):
            shown = [channel for channel in lines.channels if channel not in hidden]
            lines.set_data(time, low, high, shown)
            backdrop.set_shades(shades)
            if not self.is_zoomed:
                _fit(lines.view, start, stop, np.concatenate([low[shown], high[shown]]))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)
        super().leaveEvent(event)

    def _equip(self, plot: Any, channels: Sequence[int], caption: str) -> None:
        plot.disableAutoRange()
        plot.getAxis("left").setWidth(42 if caption else 62)
        plot.vb.sigRangeChangedManually.connect(lambda _: self._on_zoom(plot.vb))
        self._backdrops.append(Backdrop(plot, caption))
        self._lines.append(Envelopes(plot.vb, channels))

    def _on_zoom(self, view: Any) -> None:
        self.is_zoomed = True
        for lines in self._lines:
            lines.view.setXRange(*view.viewRange()[0], padding=0)
        self.zoom_changed.emit(True)

    def _on_mouse(self, position: QPointF) -> None:
        view = next((lines.view for lines in self._lines if lines.view.sceneBoundingRect().contains(position)), None)
        self.pointed.emit(view.mapSceneToView(position).x() if view else None)


def _fit(view: Any, start: float, stop: float, values: Floats) -> None:
    """The range changes only when it must, since that makes the axes draw anew."""
    x_range, (bottom, top) = view.viewRange()
    if x_range != [start, stop]:
        view.setXRange(start, stop, padding=0)
    values = values[np.isfinite(values)]
    if values.size:
        least, most = float(values.min()), float(values.max())
        room = max(0.12 * (most - least), 0.005 * abs(most), 1e-3)
        under_captions = most + 0.4 * room
        if least < bottom or under_captions > top or top - bottom > 2 * (most - least + 2 * room):
            view.setYRange(least - room, most + 1.5 * room, padding=0)
