"""The answer firming up during the exposure."""

from PySide6.QtWidgets import QWidget

from enose_drivers.rig import Rig
from enose_gui.acquisition.messages import Readings
from enose_gui.analysis.model import Model
from enose_gui.messages import listed
from enose_gui.ui.bench import Bench
from enose_gui.ui.classify.answer import PValueBars
from enose_gui.ui.widgets.basics import column, label
from enose_gui.workflows.early_answers import EarlyAnswers, Glimpse


class EarlyView(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self._answers: EarlyAnswers | None = None
        self.glimpses: list[Glimpse] = []
        self._caption, self.headline, self._bars = (
            label(kind="muted", wrap=True),
            label(kind="figure", wrap=True),
            PValueBars(),
        )
        self._bars.setMaximumWidth(520)
        self.setLayout(column(self._caption, self.headline, (self._bars, 1)))
        bench.readings.connect(self._hear)
        bench.status_changed.connect(self._look)

    def follow(self, model: Model, rig: Rig) -> None:
        self._answers, self.glimpses = EarlyAnswers(model, rig) if model.looks else None, []
        self._bars.significance = self._answers.significance if self._answers else 0.0
        self._bars.show_values({})
        self.headline.setText("")
        first = f"A first answer comes after {model.looks[0].share:.0%} of the exposure." if model.looks else ""
        self._caption.setText(first or "The answer comes when the cycle ends.")

    def _hear(self, readings: Readings) -> None:
        if self._answers:
            self._answers.hear(readings)

    def _look(self) -> None:
        cycle = self._bench.status.cycle
        if not self._bench.busy:
            self._answers = None
        while self._answers and cycle and (glimpse := self._answers.look(cycle)):
            self.glimpses.append(glimpse)
            self._caption.setText(
                f"So far, from {glimpse.share:.0%} of the exposure. The final answer follows the cycle."
            )
            self.headline.setText(listed(glimpse.possible, 4).replace(", ", " or ") or "No trained class so far")
            # A sample unlike anything trained may still fit one class best, and that bar would read as an answer.
            self._bars.show_values(glimpse.p_values if glimpse.possible else {})
