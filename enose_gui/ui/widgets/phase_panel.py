"""Where the cycle stands, readable from across the bench, and the controls of the moment."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton, QWidget

from enose_gui.acquisition import messages as m
from enose_gui.messages import minutes_and_seconds
from enose_gui.ui import theme
from enose_gui.ui.bench import Bench
from enose_gui.ui.widgets.basics import STRETCH, ElidedLabel, button, column, label, row, set_tone
from enose_gui.ui.widgets.painted import Painted
from enose_gui.ui.widgets.plots import Shade, phase_colour

INJECT_KEY, EXTEND_KEY, NOTE_KEY, START_KEY = "F9", "F7", "F2", "F5"
EXTENSION_S = 60.0


def phase_spans(bench: Bench) -> list[Shade]:
    """The running cycle's phases, or else those of the cycle that Start would run."""
    if cycle := bench.status.cycle:
        phases, bounds = cycle.protocol.phases, list(cycle.bounds_s)
    else:
        phases, bounds = bench.protocol.phases, [0.0]
        for phase in phases:
            bounds.append(bounds[-1] + phase.duration_s)
    return [(phase.name, bounds[index], bounds[index + 1]) for index, phase in enumerate(phases)]


class PhaseBar(Painted):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.setFixedHeight(24)

    def draw(self, painter: QPainter) -> None:
        spans, cycle = phase_spans(self._bench), self._bench.status.cycle
        scale = self.width() / spans[-1][2]
        done = QRectF(0, 0, cycle.elapsed_s * scale if cycle else 0, self.height())
        painter.setPen(theme.colours().text)
        for name, start, stop in spans:
            band = QRectF(start * scale, 0, max(1.0, (stop - start) * scale - 2), self.height())
            painter.fillRect(band, theme.blend(phase_colour(name), 0.13))
            painter.fillRect(band & done, theme.blend(phase_colour(name), 0.45))
            for text in (f"{name}  {minutes_and_seconds(stop - start)}", name):
                if painter.fontMetrics().horizontalAdvance(text) < band.width():
                    painter.drawText(band, Qt.AlignmentFlag.AlignCenter, text)
                    break


class PhasePanel(QWidget):
    def __init__(self, bench: Bench, switchable: bool = True) -> None:
        super().__init__()
        self._switchable = switchable
        self._bench = bench
        self.countdown, self.phase = label(kind="countdown"), ElidedLabel("title")
        self.countdown.setFixedSize(185, 62)
        self._bar = PhaseBar(bench)
        self.inject = button(f"Inject now ({INJECT_KEY})", lambda: bench.send(m.Inject()), "primary")
        self.extend = button(f"Wash {EXTENSION_S:g} s more ({EXTEND_KEY})", lambda: bench.send(m.Extend(EXTENSION_S)))
        self.lamps: dict[str, QPushButton] = {}
        self._lamp_row = row(spacing=6)
        self.controls = row((self.phase, 1), self.extend, self._lamp_row)
        self.setLayout(row(self.countdown, (column(STRETCH, self.controls, self._bar, spacing=5), 1), self.inject))
        bench.setup_changed.connect(self._show_setup)
        bench.status_changed.connect(self._show_status)
        self._show_setup()

    def _show_setup(self) -> None:
        for lamp in self.lamps.values():
            lamp.hide()
            lamp.deleteLater()
        self.lamps = {}
        for output in self._bench.source.rig.outputs if self._bench.source else ():
            lamp = self.lamps[output.name] = button(
                "", partial(self._switch, output.name), "lamp", "While idle, click to switch"
            )
            lamp.setCheckable(True)
            lamp.setMinimumWidth(108)
            self._lamp_row.addWidget(lamp)
        self._show_status()

    def _switch(self, name: str) -> None:
        self._bench.send(m.Switch(name, self.lamps[name].isChecked()))

    def _show_status(self) -> None:
        bench = self._bench
        status, cycle = bench.status, bench.status.cycle
        by_hand = bench.source.rig.switched_by_hand if bench.source else []
        for output in bench.source.rig.outputs if bench.source else ():
            if lamp := self.lamps.get(output.name):
                is_on = status.outputs.get(output.name, output.safe)
                lamp.setChecked(is_on)
                lamp.setText(f"{output.name.capitalize()}: {output.on if is_on else output.off}".replace("&", "&&"))
                lamp.setEnabled(self._switchable and not bench.busy and not bench.is_replay and output not in by_hand)
        self.inject.setVisible(bool(cycle and cycle.injection_ahead))
        self.extend.setVisible(bool(cycle and not cycle.exposed))
        self.countdown.setText(minutes_and_seconds(cycle.remaining_s if cycle else bench.protocol.duration_s))
        self.countdown.setEnabled(cycle is not None)
        self.phase.setText(state_of(bench))
        set_tone(self.phase, "warn" if cycle and cycle.awaiting_injection else "")
        self._bar.update()


def state_of(bench: Bench) -> str:
    status, cycle = bench.status, bench.status.cycle
    if cycle is None:
        if bench.source is None:
            return "No rig chosen"
        if bench.is_connecting:
            return "Connecting…"
        return "Starting…" if bench.busy else "Ready" if status.connected else "Not connected"
    if cycle.awaiting_injection:
        return "Inject the sample"
    phase = cycle.protocol.phases[cycle.phase_index]
    repeat = f" ({status.repeat} of {status.repeats})" if status.repeats > 1 else ""
    return phase.name.capitalize() + repeat + (f": {phase.prompt}" if phase.prompt else "")
