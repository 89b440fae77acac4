"""One frame of the live plot, 16 channels x 340 s at 100 Hz, beside pyqtgraph's setData at its best."""

import itertools
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from benchmarks.common import print_table, seconds, simulated_study
from enose_gui import api
from enose_gui.palette import series_colour
from enose_gui.response.live import LiveSignal
from enose_gui.session import Session
from enose_gui.ui import theme
from enose_gui.ui.measure.live_plot import LivePlot

SIZE, FRAMES, NEW_ROWS = (1200, 700), 60, 5


def frame_ms(widget: pg.GraphicsView, frame: Callable[[], None]) -> float:
    def shown() -> None:
        frame()
        QApplication.processEvents()

    widget.resize(*SIZE)
    widget.show()
    seconds(shown, 10)
    result = 1000 * seconds(shown, FRAMES)
    widget.close()
    return result


def ours(session: Session, earlier_records: int) -> float:
    plot, signal = LivePlot(), LiveSignal(session.info.rig)
    plot.arrange(signal, "reading", panels=False)
    start = 340.0 * earlier_records
    for record in range(earlier_records):
        signal.trace.append(session.time + 340 * record, session.signal)
    rows = itertools.count(33_000, NEW_ROWS)
    signal.trace.append(start + session.time[:33_000], session.signal[:33_000])
    shades = [(span.name, start + span.start / 100, start + span.stop / 100) for span in session.info.phases]

    def frame() -> None:
        row = next(rows)
        signal.trace.append(start + session.time[row : row + NEW_ROWS], session.signal[row : row + NEW_ROWS])
        plot.draw((start, start + 340), shades)

    return frame_ms(plot, frame)


def plain(session: Session, method: str) -> float:
    plot, columns = pg.PlotWidget(), np.ascontiguousarray(session.signal.T, dtype=float)
    plot.setRange(xRange=(0, 340), yRange=(columns.min(), columns.max()))
    curves = [plot.plot(pen=series_colour(index), skipFiniteCheck=True, dynamicRangeLimit=None) for index in range(16)]
    for curve in curves if method else ():
        curve.setDownsampling(auto=True, method=method)
        curve.setClipToView(True)
    rows = itertools.count(33_000, NEW_ROWS)

    def frame() -> None:
        row = next(rows)
        for curve, column in zip(curves, columns, strict=True):
            curve.setData(session.time[:row], column[:row], skipFiniteCheck=True)

    return frame_ms(plot, frame)


if __name__ == "__main__":
    app = QApplication([])
    theme.apply("Light")
    recorded = api.read_session(simulated_study(2, 2).listing().entries[0].path)
    own = ours(recorded, 0)
    results = {
        "E-nose": own,
        "E-nose, after an hour": ours(recorded, 11),
        "setData": plain(recorded, ""),
        "setData, peak downsampling": plain(recorded, "peak"),
        "setData, mean downsampling (loses spikes)": plain(recorded, "mean"),
        "setData, subsampling (loses spikes)": plain(recorded, "subsample"),
    }
    print_table(
        ("Plot", "ms a frame", "Times ours"), [(k, f"{ms:.1f}", f"{ms / own:.1f}") for k, ms in results.items()]
    )
