"""A classification, and what can be done with it: confirm its label, or write its sheet."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from enose_gui.analysis.early import with_looks
from enose_gui.analysis.model import Model
from enose_gui.analysis.prediction import Prediction
from enose_gui.jobs import Job
from enose_gui.ui.classify.answer import AnswerBox, Evidence
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, button, column, combo, holder, label, refill, row
from enose_gui.ui.widgets.result_table import ResultTable
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import classifying
from enose_gui.workflows.editing import edit_sessions
from enose_gui.workflows.summaries import headline
from enose_gui.workflows.training import save_in_study


class ResultView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._model_name = workspace, ""
        self._shown: tuple[Model, classifying.Classification] | None = None
        self.prediction: Prediction | None = None
        self.answer, self.evidence, self.rows = AnswerBox(), Evidence(), ResultTable()
        self.rows.setMaximumHeight(130)
        self.rows.currentCellChanged.connect(lambda row, *_: self._show_row(row))
        self.confirm_label = combo(width=14)
        self.confirm = button("Confirm as its label", self._confirm, tip="Only then can this session train a model")
        self.confirm_and_add = button("Confirm, and add it to the model", lambda: self._confirm(add=True))
        self.sheet_button = button("Result sheet…", self._write_sheet)
        self._confirm_part = holder(
            row(
                label("If you know what it was:", "muted"),
                self.confirm_label,
                self.confirm,
                self.confirm_and_add,
                STRETCH,
            )
        )
        self.setLayout(
            column(self.rows, self.answer, (self.evidence, 1), row(self._confirm_part, STRETCH, self.sheet_button))
        )

    def clear(self) -> None:
        self._shown = self.prediction = None

    def show_result(self, model: Model, model_name: str, result: classifying.Classification) -> None:
        self._shown, self._model_name, predictions = (model, result), model_name, result.predictions
        self.rows.setVisible(len(predictions) > 1)
        if len(predictions) > 1:
            self.rows.show_rows(("Row", "Its label", "Answer"), [(p.source, p.truth, headline(p)) for p in predictions])
        self._show_row(0)

    def _show_row(self, index: int) -> None:
        if self._shown is None or index < 0:
            return
        model, result = self._shown
        prediction = self.prediction = result.predictions[index]
        name = f"Row {prediction.source}" if isinstance(prediction.source, int) else Path(prediction.source).name
        self.answer.show_prediction(prediction, name + (f", labelled {prediction.truth}" if prediction.truth else ""))
        self.evidence.show_prediction(model, prediction, result.data.take([index]))
        refill(self.confirm_label, [(name, name) for name in model.card.classes], prediction.label)
        in_study = prediction.path is not None and prediction.path.parent == self._workspace.study.folder
        self._confirm_part.setVisible(in_study and not prediction.truth and prediction.answer != "invalid")

    def _confirm(self, add: bool = False) -> None:
        workspace, study, text = self._workspace, self._workspace.study, self.confirm_label.currentData()
        if self._shown and self.prediction and (path := self.prediction.path):
            model = self._shown[0]

            def work(job: Job) -> Path | None:
                change = edit_sessions(study, [path], label=text)
                workspace.tasks.later(partial(workspace.after_change, change))
                return (
                    save_in_study(with_looks(classifying.add_to_model(model, path, job=job), job), study)
                    if add
                    else None
                )

            def done(saved: Path | None) -> None:
                if saved:
                    workspace.models_changed.emit(saved)
                    workspace.tell(f"Added to the model as {text}. The earlier model is kept.", "good")

            workspace.tasks.run(work, done, title="Updating the model" * add, isolated=True)
            self._confirm_part.hide()
            self.answer.subject.setText(f"{path.name}, labelled {text}")

    def _write_sheet(self) -> None:
        from enose_gui.workflows.reporting import result_sheet

        if (
            self._shown
            and self.prediction
            and (path := files.choose_target(self, "Save the result sheet", "Web page (*.html)", "result"))
        ):
            (model, result), prediction, name = self._shown, self.prediction, self._model_name
            sample = result.data.take([result.predictions.index(prediction)])
            write = partial(result_sheet, model, name, prediction, sample)
            done = lambda _: self._workspace.tell(f"Saved {path}.", "good")  # noqa: E731
            self._workspace.tasks.run(
                lambda job: job.map(write, [path], "Writing"), done, title="Writing", isolated=True
            )
