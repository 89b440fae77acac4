"""Saved sessions' curves and radar, overlaid by class."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QWidget

from enose_gui.messages import counted
from enose_gui.palette import series_colour
from enose_gui.ui.tasks import Tasks
from enose_gui.ui.widgets.basics import ElidedLabel, column, combo, refill, row
from enose_gui.ui.widgets.key import Key
from enose_gui.ui.widgets.plots import Backdrop, Canvas, set_titles
from enose_gui.ui.widgets.radar import Radar, Shape
from enose_gui.workflows.previews import Preview, previews

_OVERVIEW = -1
_MOST_SMOOTH = 24
_READ_HERE_UP_TO = 8


class SessionCurves(QWidget):
    def __init__(self, tasks: Tasks, advice: str) -> None:
        super().__init__()
        self._tasks, self._advice = tasks, advice
        self.shown: list[tuple[str, Preview]] = []
        self._classes: list[str] = []
        self.title = ElidedLabel("heading")
        self._channel = combo(on_pick=self._draw, width=16)
        self._channel.setAccessibleName("Sensor")
        self._canvas, self._radar, self._key = Canvas(), Radar(), Key()
        self._plot = self._canvas.add_plot(x_title="Time (s)", y_title="Response")
        self._backdrop = Backdrop(self._plot)
        plots = row((self._canvas, 5), (self._radar, 2))
        self.setLayout(column(row((self.title, 1), self._channel), (plots, 1), self._key, spacing=2))
        self.show_sessions({}, [])

    def show_sessions(self, labels: Mapping[Path, str], classes: Sequence[str], title: str = "") -> None:
        """`classes` fixes each label's colour."""

        def done(found: dict[Path, Preview]) -> None:
            first = next(iter(found.values()), None)
            self.shown = [(labels[path], p) for path, p in found.items() if first and p.channels == first.channels]
            self._classes = list(dict.fromkeys([*classes, *labels.values()]))
            part = f" ({len(self.shown)} shown)" if len(self.shown) < len(labels) else ""
            self.title.setText((title or counted(len(labels), "session")) + part if labels else self._advice)
            channels = list(enumerate(first.channels)) if first else []
            overview = "Mean of all sensors" if len(self.shown) > 1 else "All sensors"
            refill(
                self._channel,
                [(overview, _OVERVIEW), *((name, i) for i, name in channels)],
                self._channel.currentData(),
            )
            self._draw()

        topic = f"curves {id(self)}"
        if labels:
            self._tasks.run(
                lambda job: previews(list(labels), job), done, topic=topic, isolated=len(labels) > _READ_HERE_UP_TO
            )
        else:
            self._tasks.cancel(topic)
            done({})

    def _draw(self) -> None:
        self._plot.clear()
        self._channel.setEnabled(bool(self.shown))
        self._plot.setVisible(bool(self.shown))
        if not self.shown:
            self._backdrop.set_shades(())
            self._radar.show_shapes((), ())
            self._key.show_entries(())
            return
        channel, first = self._channel.currentData(), self.shown[0][1]
        if len(self.shown) == 1 and channel == _OVERVIEW:
            lines = [(index, first.time, curve) for index, curve in enumerate(first.response)]
            self._key.show_entries(list(enumerate(first.channels)))
        else:
            lines = [
                (
                    self._classes.index(name),
                    p.time,
                    np.nan_to_num(p.response).mean(axis=0) if channel == _OVERVIEW else p.response[channel],
                )
                for name, p in self.shown
            ]
            self._key.show_entries([(i, self._classes[i] or "no label") for i in sorted({line[0] for line in lines})])
        # One item a colour: each item costs far more than its points do.
        for colour in dict.fromkeys(line[0] for line in lines):
            pieces = [
                (np.append(time, time[-1]), np.append(curve, np.nan)) for own, time, curve in lines if own == colour
            ]
            x, y = np.concatenate(pieces, axis=1)
            if np.isfinite(y).any():
                pen = series_colour(colour)
                self._plot.addItem(
                    pg.PlotCurveItem(x, y, pen=pen, connect="finite", antialias=len(lines) <= _MOST_SMOOTH)
                )
        set_titles(self._plot, "Time (s)" if first.timed else "Time (samples)", "Response")
        self._backdrop.set_shades(max((p for _, p in self.shown), key=lambda p: p.time[-1]).phases)
        self._plot.autoRange(padding=0.03)
        self._plot.setXRange(0, max(p.time[-1] for _, p in self.shown), padding=0.01)
        bottom, top = self._plot.vb.viewRange()[1]
        self._plot.setYRange(bottom, top + 0.14 * (top - bottom), padding=0)  # room for the phases' names
        names = list(dict.fromkeys(name for name, _ in self.shown))
        means = [np.nan_to_num([p.peaks for own, p in self.shown if own == name]).mean(axis=0) for name in names]
        self._radar.show_shapes(
            first.channels,
            [
                Shape(mean, series_colour(self._classes.index(name)), len(names) == 1)
                for name, mean in zip(names, means, strict=True)
            ],
        )
