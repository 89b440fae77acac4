"""Each sensor's baseline and reference response over time."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from enose_gui.palette import series_colour
from enose_gui.ui.widgets.basics import column, label
from enose_gui.ui.widgets.key import Key
from enose_gui.ui.widgets.plots import Canvas, set_titles
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.recalibrating import History, sensor_history


class DriftView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.words, self.canvas, self._key = label(kind="muted", wrap=True), Canvas(), Key()
        self.baselines, self.references = self.canvas.add_plot(0, 0), self.canvas.add_plot(0, 1)
        self.setLayout(column(self.words, (self.canvas, 1), self._key, spacing=2))
        workspace.listed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        entries = self._workspace.listing.entries
        if self.isVisible():
            self._workspace.tasks.run(
                lambda job: sensor_history(entries, job),
                self._draw,
                title="Reading sessions",
                topic="drift",
                isolated=True,
            )

    def _draw(self, history: History | None) -> None:
        missing = []
        for plot, title in ((self.baselines, "Baseline"), (self.references, "Reference")):
            plot.clear()
            if history:
                rows = (
                    np.isfinite(history.baselines).any(axis=1)
                    if plot is self.baselines
                    else np.array(history.is_reference)
                )
                values = (history.baselines if plot is self.baselines else history.peaks)[rows]
                unit, scale = (
                    ("Session", 1) if not history.dated else ("Days", 1) if history.days[-1] > 2 else ("Hours", 24)
                )
                set_titles(plot, unit, f"{title}, change (%)")
                for index, own in enumerate(values.T):
                    if len(own) and np.isfinite(own[0]) and own[0]:
                        plot.addItem(
                            pg.PlotCurveItem(
                                scale * history.days[rows],
                                100 * (own / own[0] - 1),
                                pen=series_colour(index),
                                connect="finite",
                            )
                        )
                if len(values) < 2:
                    missing.append(title)
            plot.setVisible(history is not None and title not in missing)
        self._key.show_entries(list(enumerate(history.channels)) if history and len(missing) < 2 else [])
        hints = {
            "Baseline": "Drift shows once two sessions have a baseline.",
            "Reference": "Measure a reference sample on several days to follow the response too.",
        }
        self.words.setText(
            " ".join([*["Since the first session."] * (len(missing) < 2), *(hints[name] for name in missing)])
        )
