"""Train a model, and see how good it is."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from enose_gui import catalogue
from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.early import TradeOffs, trade_offs
from enose_gui.analysis.model import Model
from enose_gui.analysis.model_file import save_model
from enose_gui.analysis.recipe import AUTO, Recipe
from enose_gui.analysis.schemes import CannotValidate, Scheme
from enose_gui.analysis.validation import Validation, validate
from enose_gui.jobs import Job
from enose_gui.session import now
from enose_gui.ui.bench import Bench
from enose_gui.ui.train.options import TrainingOptions
from enose_gui.ui.train.results import Results
from enose_gui.ui.train.trade_offs import TradeOffsTab
from enose_gui.ui.widgets.basics import button, card, column, empty_state, row
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import training

TOPIC = "train"


class TrainPage(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._model: Model | None = None
        self._trained_on: tuple[training.Source, Scheme] = ((), Scheme())
        self.trade_offs = TradeOffsTab(self._work_out_trade_offs, self._shorten)
        self.options, self.results = TrainingOptions(workspace), Results(workspace.tasks, self.trade_offs)
        self.train_button = button("Train", self.train, "primary")
        self._to_classify = button("Classify", partial(workspace.page_wanted.emit, "Classify"))
        self.report_button = button(
            "Report", self.write_report, tip="A page with figures and tables, in the study's reports folder"
        )
        self._body = QStackedWidget()
        needs = "It takes labelled sessions of at least two classes; ten or more of each give a useful confidence."
        self._ready = empty_state("Press Train", f"No setting needs a change. {needs}")
        self._too_few = empty_state(
            "Nothing to train on yet",
            f"{needs}\nFor a table with a row a sample, choose A feature table under Train on.",
            *(button(f"Go to {page}", partial(workspace.page_wanted.emit, page)) for page in ("Measure", "Sessions")),
        )
        for view in (self._ready, self._too_few, self.results):
            self._body.addWidget(view)
        side = card(column((self.options, 1), self.train_button, row(self._to_classify, self.report_button, spacing=4)))
        side.setFixedWidth(245)
        self.setLayout(row(side, (self._body, 1)))
        workspace.opened.connect(self._reset)
        workspace.listed.connect(self.options.show_listing)
        self.options.changed.connect(self._show_advice)
        workspace.tasks.changed.connect(self._show_state)
        self._reset()

    def showEvent(self, event: QShowEvent) -> None:
        self.options.show_listing()

    def train(self) -> None:
        workspace, tasks = self._workspace, self._workspace.tasks
        study, source, recipes = workspace.study, self.options.chosen_source(), self.options.chosen_recipes()
        scheme = Scheme(kind=self.options.split.currentData())
        self._trained_on = (source, scheme)

        def work(job: Job) -> list[Validation] | str:
            data = training.training_data(source, recipes[0], job)
            model = training.train_on(data, recipes[0], job)
            path = training.save_in_study(model, study)
            tasks.later(partial(self._show_model, model, data))
            tasks.later(partial(workspace.models_changed.emit, path))
            try:
                # The score waits for its audit, so that a confounded one is never seen bare.
                validations = [training.audited(validate(recipes[0], data, scheme, job), scheme, job)]
            except CannotValidate as error:
                return str(error)
            tasks.later(partial(self.results.show_validations, list(validations)))
            for finish in (
                partial(training.with_score, validation=validations[0]),
                partial(training.with_extras, job=job),
            ):
                model = finish(model)
                save_model(model, path)
                tasks.later(partial(workspace.models_changed.emit, path))
            tasks.later(partial(self.results.show_insights, model))
            for rival in recipes[1:]:
                validations.append(training.evaluate(source, rival, split=scheme.kind, audit=False, job=job))
                tasks.later(partial(self.results.show_validations, list(validations)))
            return validations

        workspace.tell("", topic="error")
        workspace.tell("", topic="import")
        tasks.run(work, self._show_outcome, title="Training", topic=TOPIC, isolated=True, finally_=self._after_cancel)

    def write_report(self) -> None:
        workspace, options = self._workspace, self.options
        study, source, recipes, split = (
            workspace.study,
            options.chosen_source(),
            options.chosen_recipes(),
            options.split.currentData(),
        )

        def work(job: Job) -> Path:
            from enose_gui.workflows import reporting

            folder = study.folder / "reports" / f"{now():%Y-%m-%d_%H%M%S}"
            rivals = recipes[1:] or reporting.USUAL_RIVALS
            return reporting.report(source, folder, recipes[0], rivals, split=split, title=study.folder.name, job=job)

        def done(page: Path) -> None:
            show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(page))
            workspace.tell(f"The report is in {page.parent}.", "good", "import", **{"Open it": show})

        workspace.tasks.run(work, done, title="Writing the report", topic="report", isolated=True)

    def _show_model(self, model: Model, data: Dataset) -> None:
        self._model = model
        self.results.show_model(model, data)
        self.trade_offs.show_trade_offs(None)
        self.trade_offs.work_out.setEnabled(model.card.signature is not None and model.card.highest_confidence > 0)
        self._body.setCurrentWidget(self.results)
        self._to_classify.setEnabled(True)

    def _work_out_trade_offs(self) -> None:
        source, scheme = self._trained_on

        def work(job: Job) -> TradeOffs:
            recipe = catalogue.load(Recipe, AUTO)
            return trade_offs(recipe, training.training_data(source, recipe, job), scheme, job)

        self._workspace.tasks.run(
            work, self.trade_offs.show_trade_offs, title="Validating", topic="trade-offs", isolated=True
        )

    def _shorten(self, share: float) -> None:
        assert self._model
        with self._workspace.reporting():
            recipe, protocol = training.for_shorter_exposure(self._model, share)
            self.options.show_recipes(training.keep_recipe(self._workspace.study, recipe))
            self._bench.use_protocol(protocol)
            self._workspace.tell(
                f"The study's protocol now has {protocol.name}. The recipe {recipe.name} reads only that much, "
                "so old and new sessions train together. Press Train.",
                topic="import",
            )

    def _show_outcome(self, outcome: list[Validation] | str) -> None:
        if isinstance(outcome, str):
            self.results.show_unvalidated(outcome)
        else:
            self.results.show_validations(outcome)

    def _after_cancel(self) -> None:
        if self.results.accuracy.text() == "…":
            self.results.show_unvalidated("Validation did not finish.")

    def _reset(self) -> None:
        self._model = None
        self._show_advice()
        self._to_classify.setEnabled(False)

    def _show_advice(self) -> None:
        if self._model is None:
            self._body.setCurrentWidget(self._ready if self.options.has_enough else self._too_few)

    def _show_state(self) -> None:
        running = self._workspace.tasks.is_running(TOPIC)
        self.train_button.setEnabled(not running)
        self.train_button.setText("Training…" if running else "Train")
