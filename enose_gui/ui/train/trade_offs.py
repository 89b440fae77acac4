"""What a shorter exposure, or fewer sensors, would cost."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from enose_gui.analysis.early import TradeOffs
from enose_gui.messages import listed
from enose_gui.palette import series_colour
from enose_gui.ui.widgets.basics import STRETCH, button, card, column, label, row
from enose_gui.ui.widgets.plots import Canvas

_ADVICE = "How the accuracy of auto depends on exposure time and number of sensors. It takes ten validations."


class TradeOffsTab(QWidget):
    def __init__(self, work_out: Callable[[], object], shorten: Callable[[float], object]) -> None:
        super().__init__()
        self.found: TradeOffs | None = None
        self.words, self.canvas = label(wrap=True), Canvas()
        self._time = self.canvas.add_plot(0, 0, "Exposure used (%)", "Accuracy (%)")
        self._sensors = self.canvas.add_plot(0, 1, "Sensors", "Accuracy (%)")
        self.work_out = button("Work it out", work_out)
        self.shorten = button("", lambda: self.found and shorten(self.found.enough_exposure))
        self.setLayout(column(card(column(self.words, row(self.work_out, self.shorten, STRETCH), (self.canvas, 1)))))
        self.show_trade_offs(None)

    def show_trade_offs(self, found: TradeOffs | None) -> None:
        self.found = found
        self.shorten.setVisible(found is not None and found.enough_exposure < 1)
        self.words.setText(_ADVICE)
        for plot in (self._time, self._sensors):
            plot.clear()
            plot.setVisible(found is not None)
        if found is None:
            return
        for plot, points, scale in ((self._time, found.by_exposure, 100), (self._sensors, found.by_sensors, 1)):
            x, y = [scale * point.x for point in points], [100 * point.accuracy for point in points]
            for own, point in zip(x, points, strict=True):
                plot.addItem(
                    pg.PlotCurveItem([own, own], [100 * edge for edge in point.interval], pen=series_colour(5))
                )
            plot.plot(
                x, y, pen=series_colour(0), symbol="o", symbolBrush=series_colour(0), symbolPen=None, antialias=True
            )
        self.shorten.setText(f"Make a protocol with {found.enough_exposure:.0%} of the exposure")
        self.words.setText(
            f"{found.enough_exposure:.0%} of the exposure is within two points of all of it. "
            "The bars are 95% intervals. "
            f"The most useful sensors, in order: {listed(found.best_sensors, 8)}."
        )
