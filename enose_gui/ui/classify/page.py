"""Name a sample in one click."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from enose_gui.analysis.drift import drift_warning
from enose_gui.analysis.early import with_looks
from enose_gui.analysis.model import Model
from enose_gui.analysis.prediction import Prediction
from enose_gui.formats.layout import Layout
from enose_gui.jobs import Job
from enose_gui.session import Details
from enose_gui.ui.bench import Bench
from enose_gui.ui.classify.early import EarlyView
from enose_gui.ui.classify.model_picker import ModelPicker
from enose_gui.ui.classify.result import ResultView
from enose_gui.ui.measure.live_view import LiveView
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, button, card, column, combo, empty_state, label, refill, row, set_tone
from enose_gui.ui.widgets.phase_panel import START_KEY, PhasePanel
from enose_gui.ui.widgets.source_bar import RECORDINGS, SourceBar
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import classifying
from enose_gui.workflows.recalibrating import recalibrate
from enose_gui.workflows.staleness import why_out_of_date
from enose_gui.workflows.summaries import describe_model
from enose_gui.workflows.training import save_in_study

TOPIC = "classify"
_MOST_OFFERED = 1000
_NO_MODEL, _NO_ANSWER, _MEASURING, _ANSWER = range(4)


class ClassifyPage(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._measuring = False
        self._model_path: Path | None = None
        self._answered: dict[object, tuple[str, Prediction]] = {}
        self.models, self.source_bar = ModelPicker(workspace), SourceBar(workspace, bench, labelled=False)
        self.recalibrate_button = button(
            "Recalibrate", self._recalibrate, tip="With the study's newly labelled and reference sessions"
        )
        self.operate_button = button(
            "Operator view",
            lambda: workspace.operator_wanted.emit(self.models.path),
            tip="One button and one answer, with this model",
        )
        self.stale = label(wrap=True)
        set_tone(self.stale, "warn")
        self._about = label(kind="muted", wrap=True)
        self.measure_button = button(f"Measure and classify ({START_KEY})", self.start, "primary")
        self.sessions = combo(width=30)
        self.sessions.setAccessibleName("Saved session")
        self.classify_button = button("Classify", lambda: self.classify(Path(self.sessions.currentData())))
        self.file_button = button("Classify a file…", self._choose_file)
        self.result = ResultView(workspace)
        self.early = EarlyView(bench)
        self._body = QStackedWidget()
        to_train = button("Go to Train", partial(workspace.page_wanted.emit, "Train"))
        for view in (
            empty_state(
                "No model yet",
                "Train one, or open a colleague's.",
                to_train,
                button("Open a model…", self.models.choose_file),
            ),
            empty_state("Ready for a sample", "Press Measure and classify, or pick a saved session or a file."),
            card(column(PhasePanel(bench), (row((self.early, 1), (LiveView(bench), 2), spacing=20), 1)), margin=16),
            self.result,
        ):
            self._body.addWidget(view)
        actions = row(
            self.measure_button,
            STRETCH,
            label("Saved session", "muted"),
            self.sessions,
            self.classify_button,
            self.file_button,
        )
        self.setLayout(
            column(
                row(self.source_bar, STRETCH, self.models, self.recalibrate_button, self.operate_button),
                card(column(actions, self._about, self.stale, spacing=4)),
                (self._body, 1),
            )
        )
        self.models.changed.connect(self._take_model)
        workspace.listed.connect(self._show_sessions)
        bench.status_changed.connect(self._show_state)
        self._show_sessions()
        self.models.show_models()

    def start(self) -> None:
        model, bench = self.models.model, self._bench
        if model and bench.source and self.measure_button.isEnabled():
            with self._workspace.reporting():
                protocol = classifying.protocol_for(model, bench.source, bench.protocol)
                sample = self.source_bar.sample.currentData()
                bench.start(Details(), protocol=protocol, sample=sample, on_saved=partial(self.classify, model=model))
                self.early.follow(model, bench.source.rig)
                self._measuring = True
                self.result.clear()
                self._show_state()

    def classify(self, source: Path, model: Model | None = None) -> None:
        chosen, study = model or self.models.model, self._workspace.study
        if chosen:
            # An earlier answer must not stand beside this sample's error.
            self.result.clear()
            self._workspace.tell("", topic="error")
            self._workspace.tasks.run(
                lambda job: classifying.classify(chosen, source, saved_layout=study.remembered(Layout), job=job),
                partial(self._show_result, chosen),
                topic=TOPIC,
                finally_=self._show_state,
            )

    def _recalibrate(self) -> None:
        workspace, study, model = self._workspace, self._workspace.study, self.models.model

        def work(job: Job) -> tuple[Path, str]:
            assert model
            updated, what = recalibrate(model, study, job=job)
            return save_in_study(with_looks(updated, job), study), what

        def done(result: tuple[Path, str]) -> None:
            workspace.models_changed.emit(result[0])
            workspace.tell(f"{result[1]} The earlier model is kept.", "good", "drift")

        workspace.tasks.run(work, done, title="Recalibrating", isolated=True)

    def _watch_for_drift(self, result: classifying.Classification) -> None:
        """Over the answers that this model has given today."""
        pairs = zip(result.data.column("day"), result.predictions, strict=True)
        self._answered |= {prediction.source: (day, prediction) for day, prediction in pairs}
        warning = drift_warning(*zip(*self._answered.values(), strict=True))
        self._workspace.tell(warning if len(self._answered) > 1 else "", "warn", "drift", Recalibrate=self._recalibrate)

    def _choose_file(self) -> None:
        if path := files.choose_file(self, "Classify a file", RECORDINGS):
            self.classify(path)

    def _show_result(self, model: Model, result: classifying.Classification) -> None:
        self.result.show_result(model, self.models.box.currentText(), result)
        self._watch_for_drift(result)
        self._show_state()

    def _take_model(self) -> None:
        model = self.models.model
        self._about.setText(describe_model(model.card) if model else "")
        self._about.setVisible(model is not None)
        self._show_staleness()
        if model:
            self.result.evidence.show_model(model)
        if self.models.path != self._model_path:  # the same file comes again when its validation ends
            self._model_path, self._answered = self.models.path, {}
            self.result.clear()
        self._show_state()

    def _show_staleness(self) -> None:
        model = self.models.model
        self.stale.setText(why_out_of_date(model.card, self._workspace.listing, self._workspace.study) if model else "")
        self.stale.setVisible(bool(self.stale.text()))

    def _show_sessions(self) -> None:
        self._show_staleness()
        newest_first = reversed(self._workspace.listing.entries[-_MOST_OFFERED:])
        refill(self.sessions, [(f"{e.info.details.label or 'No label'} · {e.name}", str(e.path)) for e in newest_first])
        self._show_state()

    def _show_state(self) -> None:
        bench, ready = self._bench, self.models.model is not None
        self._measuring = self._measuring and bench.busy
        self.measure_button.setEnabled(ready and bench.source is not None and not bench.busy)
        self.classify_button.setEnabled(ready and self.sessions.count() > 0)
        self.file_button.setEnabled(ready)
        self.recalibrate_button.setEnabled(ready)
        self.operate_button.setEnabled(ready and not bench.busy)
        if self.result.prediction:
            self._body.setCurrentIndex(_ANSWER)
        elif not self._workspace.tasks.is_running(TOPIC):
            self._body.setCurrentIndex(_MEASURING if self._measuring else _NO_ANSWER if self.models.path else _NO_MODEL)
