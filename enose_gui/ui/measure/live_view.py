"""The live plot with its legend, radar and switches."""

import math

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from enose_drivers.rig import Rig
from enose_gui.acquisition.messages import Readings
from enose_gui.protocol import BASELINE
from enose_gui.response.live import LiveSignal
from enose_gui.response.steadiness import WINDOW_S, steadiness
from enose_gui.ui import theme
from enose_gui.ui.bench import Bench
from enose_gui.ui.measure.legend import Legend
from enose_gui.ui.measure.live_plot import LivePlot
from enose_gui.ui.widgets.basics import ElidedLabel, button, column, combo, holder, label, refill, row, set_tone
from enose_gui.ui.widgets.phase_panel import phase_spans
from enose_gui.ui.widgets.plots import Shade
from enose_gui.ui.widgets.radar import Radar, Shape

_FRAME_MS = 66
_FRAMES_A_READOUT = 4
_IDLE_WINDOW_S = 120.0
_SCROLL_S = 30.0
_IDLE_BASELINE_S = 5.0


class LiveView(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.signal: LiveSignal | None = None
        self._trace = -1
        self._shades: list[Shade] = []
        self._cursor_s: float | None = None
        self._stale, self._frames = False, 0
        self.quantity = combo(on_pick=self._arrange)
        self.arrangement = combo(("Overlaid", "One panel a sensor"), self._arrange)
        self.plot, self.legend, self._radar = LivePlot(), Legend(), Radar()
        self.steady = label()
        self._readout = ElidedLabel("muted")
        self.reset_zoom = button("Reset zoom", self.plot.follow)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidget(self.legend)
        self.legend.setAutoFillBackground(False)
        scroller.viewport().setAutoFillBackground(False)
        side = holder(column((scroller, 5), (self._radar, 3), spacing=2))
        side.setFixedWidth(215)
        switches = row(self.quantity, self.arrangement, (self._readout, 1), self.steady, self.reset_zoom)
        self.setLayout(row((column(switches, (self.plot, 1), spacing=2), 1), side))
        self.plot.pointed.connect(self._point_at)
        self.plot.zoom_changed.connect(self._on_zoom)
        self.legend.toggled.connect(self._invalidate)
        bench.setup_changed.connect(self._take_setup)
        bench.readings.connect(self.take_readings)
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self.draw_frame)
        self._timer.start()
        self._take_setup()

    def take_readings(self, readings: Readings) -> None:
        if self.signal:
            if readings.trace != self._trace:
                self._trace, self._shades = readings.trace, []
                self.signal.trace.clear()
                self.plot.follow()
            self.signal.trace.append(readings.time_s, readings.values)
            self._stale = True

    def draw_frame(self) -> None:
        signal = self.signal
        if self._bench.status.cycle:
            self._shades = self._cycle_shades()
        if signal is None or not self._stale or not self.isVisible():
            return
        self._stale = False
        oldest_s, newest_s = signal.trace.time[[0, -1]] if len(signal.trace) else (0.0, 0.0)
        baseline = next((shade for shade in self._shades if shade[0] == BASELINE), None)
        if baseline is None:
            signal.set_baseline(oldest_s, oldest_s + _IDLE_BASELINE_S)
        else:  # until the baseline is over, the newest readings stand in for it
            stop_s = min(baseline[2], newest_s)
            signal.set_baseline(stop_s - (baseline[2] - baseline[1]), stop_s)
        self.plot.draw(self._span(newest_s), self._shades, self.legend.hidden)
        self._frames += 1
        if len(signal.trace) and (self._frames % _FRAMES_A_READOUT == 0 or not self._bench.status.connected):
            self._show_values(signal, newest_s)
            self._show_steadiness(signal, newest_s)

    def _show_steadiness(self, signal: LiveSignal, newest_s: float) -> None:
        """The warm-up indicator, for as long as no sample is in."""
        cycle, rows = self._bench.status.cycle, signal.trace.rows_between(newest_s - WINDOW_S, math.inf)
        found = steadiness(signal.rig, signal.trace.time[rows], signal.trace.values[rows])
        if self._bench.is_replay or (cycle and cycle.exposed):
            text, tone = "", ""
        elif found is None or newest_s - signal.trace.time[0] < WINDOW_S / 2:
            text, tone = "Watching the baseline…", ""
        elif found.is_steady:
            text, tone = "Baseline steady", "good"
        else:
            text, tone = f"Settling: {found.sensor[:16]} moves {found.drift:.1%} a minute", "warn"
        self.steady.setText(text)
        set_tone(self.steady, tone)

    def _span(self, newest_s: float) -> tuple[float, float]:
        """A cycle is shown whole. After it, and while idle, the view moves on in steps."""
        cycle_s = max((shade[2] for shade in self._shades), default=0.0)
        width = cycle_s or _IDLE_WINDOW_S
        if self._bench.status.cycle and not self._bench.status.cycle.awaiting_injection:
            return 0.0, width
        stop = max(width, math.ceil(newest_s / _SCROLL_S) * _SCROLL_S) if newest_s > width + 1 else width
        return (0.0 if cycle_s and stop < 2 * width else stop - width), stop

    def _cycle_shades(self) -> list[Shade]:
        cycle = self._bench.status.cycle
        assert cycle
        shades = phase_spans(self._bench)
        tails = [
            (BASELINE, max(a, b - p.baseline_s), b)
            for p, (_, a, b) in zip(cycle.protocol.phases, shades, strict=True)
            if p.baseline_s
        ]
        return shades + tails

    def _show_values(self, signal: LiveSignal, newest_s: float) -> None:
        pointing = self._cursor_s is not None and self._cursor_s <= newest_s
        time_s = self._cursor_s if pointing and self._cursor_s is not None else newest_s
        self.legend.show_values(
            [
                f"{value:#.4g}" if abs(value) >= 1 else f"{value:.3f}"
                for value in signal.at(time_s, self.quantity.currentData())
            ]
        )
        self._readout.setText(f"Values at {time_s:.1f} s" if pointing else "")
        names = [channel.name for channel in signal.rig.gas_channels]
        self._radar.show_shapes(names, [Shape(signal.at(time_s, "response"), theme.colours().accent, True)], 0.01)

    def _point_at(self, time_s: float | None) -> None:
        self._cursor_s = time_s
        if self.signal and len(self.signal.trace):
            self._show_values(self.signal, self.signal.trace.time[-1])

    def _on_zoom(self, zoomed: bool) -> None:
        self.reset_zoom.setEnabled(zoomed)
        self._invalidate()

    def _invalidate(self) -> None:
        self._stale = True

    def _take_setup(self) -> None:
        rig: Rig | None = self._bench.source.rig if self._bench.source else None
        if rig is not (self.signal.rig if self.signal else None):
            self.signal, self._trace, self._shades = LiveSignal(rig) if rig else None, -1, []
            titles = self.signal.quantities if self.signal else {}
            refill(self.quantity, [(title, name) for name, title in titles.items()], self.quantity.currentData())
            self.legend.show_channels([channel.name for channel in rig.gas_channels] if rig else [])
            self._radar.show_shapes((), ())
            self._arrange()

    def _arrange(self) -> None:
        if self.signal:
            self.plot.arrange(self.signal, self.quantity.currentData(), self.arrangement.currentIndex() == 1)
