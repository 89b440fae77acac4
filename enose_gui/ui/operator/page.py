"""One model, one button and one large answer. Nothing here edits anything."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from enose_gui.analysis.model import Model
from enose_gui.analysis.model_file import load_model
from enose_gui.session import Details
from enose_gui.storage import logs
from enose_gui.ui.bench import Bench
from enose_gui.ui.classify.answer import AnswerBox
from enose_gui.ui.classify.early import EarlyView
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, column, empty_state, label, row
from enose_gui.ui.widgets.phase_panel import START_KEY, PhasePanel
from enose_gui.ui.widgets.result_table import ResultTable
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import classifying, operating
from enose_gui.workflows.staleness import why_out_of_date
from enose_gui.workflows.summaries import describe_model

_MOST_LISTED = 50
_WAITING, _MEASURING, _ANSWERED = range(3)


class OperatorPage(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._loaded: tuple[Model, Path, str] | None = None
        self.sample = QLineEdit(placeholderText="Optional: its name or barcode")
        self.measure_button = button(f"Measure and classify ({START_KEY})", self.start, "primary")
        self.measure_button.setMinimumSize(380, 60)
        self._about, self.answer, self.log = label(kind="muted", wrap=True), AnswerBox(), ResultTable()
        self.log.setFixedHeight(150)
        self._early = EarlyView(bench)
        self._body = QStackedWidget()
        self._body.addWidget(empty_state("Ready for a sample", "Put the sample in place and press the button."))
        self._running = ElidedLabel("title")
        self._body.addWidget(
            card(column(self._running, PhasePanel(bench, switchable=False), (self._early, 1)), margin=16)
        )
        self._body.addWidget(self.answer)
        top = card(column(row(label("Sample"), (self.sample, 1), self.measure_button, spacing=14), self._about))
        self.export = button("Export the log…", self._export)
        self.setLayout(
            column(top, (self._body, 1), row(label("Latest answers", "heading"), STRETCH, self.export), self.log)
        )
        bench.status_changed.connect(self._show_state)

    def use_model(self, path: Path) -> None:
        def take(loaded: tuple[Model, Path, str]) -> None:
            self._loaded, workspace = loaded, self._workspace
            self._about.setText(f"Model {path.stem}. {describe_model(loaded[0].card)}")
            stale = why_out_of_date(loaded[0].card, workspace.listing, workspace.study)
            workspace.tell(f"{loaded[0].warning} {stale}".strip(), "warn", "model")
            self._show_state()

        self._loaded = None
        self._body.setCurrentIndex(_WAITING)
        self._workspace.tasks.run(
            lambda job: (load_model(path, job), path, operating.fingerprint(path)), take, topic="operator"
        )
        self._show_log()
        self._show_state()

    def start(self) -> None:
        bench = self._bench
        if self._loaded and bench.source and self.measure_button.isEnabled():
            with self._workspace.reporting():
                model = self._loaded[0]
                protocol = classifying.protocol_for(model, bench.source, bench.protocol)
                details, smell = Details(notes=self.sample.text().strip()), bench.sample or model.card.classes[0]
                bench.start(
                    details,
                    protocol=protocol,
                    sample=smell,
                    on_saved=partial(self._answer, self._loaded, details.notes),
                )
                self._early.follow(model, bench.source.rig)
                self._running.setText(f"Measuring {details.notes or 'the sample'}")
                self.sample.clear()
                self._body.setCurrentIndex(_MEASURING)

    def _answer(self, loaded: tuple[Model, Path, str], sample: str, session: Path) -> None:
        def show(result: classifying.Classification) -> None:
            self.answer.show_prediction(result.predictions[0], sample or session.name)
            self._body.setCurrentIndex(_ANSWERED)
            self._show_log()

        study = self._workspace.study
        self._workspace.tasks.run(lambda job: operating.answer_and_log(study, *loaded, session), show)

    def _show_log(self) -> None:
        latest = logs.read(self._workspace.study, logs.Answer)[::-1][:_MOST_LISTED]
        rows = [
            (f"{a.at:%Y-%m-%d %H:%M}", a.sample, " or ".join(a.set) or a.answer, a.quality, a.session) for a in latest
        ]
        self.log.show_rows(("When", "Sample", "Answer", "Quality", "Session"), rows)

    def _export(self) -> None:
        if path := files.choose_target(self, "Export the log", "CSV (*.csv);;Excel (*.xlsx)", "answers"):
            with self._workspace.reporting():
                operating.export_answers(self._workspace.study, path, overwrite=True)

    def _show_state(self) -> None:
        bench = self._bench
        self.measure_button.setEnabled(self._loaded is not None and bench.source is not None and not bench.busy)
        if self._body.currentIndex() == _MEASURING and not bench.busy:
            self._body.setCurrentIndex(_WAITING)
