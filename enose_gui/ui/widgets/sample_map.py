"""Samples as points in a plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.maps import Map
from enose_gui.palette import series_colour
from enose_gui.ui import theme
from enose_gui.ui.widgets.basics import column
from enose_gui.ui.widgets.key import Key, series_symbol
from enose_gui.ui.widgets.plots import Canvas, set_titles


class SampleMap(QWidget):
    point_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self._key = Canvas(), Key()
        self.plot = self.canvas.add_plot()
        self._marker = pg.ScatterPlotItem(symbol="star", size=22)
        self._marker.setZValue(10)
        self.setLayout(column((self.canvas, 1), self._key, spacing=2))

    def show_points(self, axes: Map, points: Floats, labels: Ints, classes: Sequence[str]) -> None:
        self.plot.clear()
        for index in range(len(classes)):
            rows = np.flatnonzero(labels == index)
            brush = theme.tint(series_colour(index), 0.85)
            dots = pg.ScatterPlotItem(
                *points[rows].T, pen=None, brush=brush, symbol=series_symbol(index), size=9, data=rows
            )
            dots.sigClicked.connect(self._on_click)
            self.plot.addItem(dots)
        self._marker.clear()
        self.plot.addItem(self._marker)
        x_title, y_title = (f"{axes.axis_name} {axis + 1} ({share:.0%})" for axis, share in enumerate(axes.shares))
        set_titles(self.plot, x_title, y_title)
        self.plot.autoRange()
        self._key.show_entries(list(enumerate(classes)))

    def mark(self, point: Floats) -> None:
        self._marker.setData([point[0]], [point[1]], pen=pg.mkPen("k", width=1.5), brush="w")
        self.plot.autoRange()

    def _on_click(self, _item: Any, points: Any) -> None:
        self.point_clicked.emit(int(points[0].data()))
