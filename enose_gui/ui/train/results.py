"""What training found."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget, QWidget

from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.model import Model
from enose_gui.analysis.validation import Validation
from enose_gui.analysis.verdict import Audit
from enose_gui.messages import counted
from enose_gui.report import tables
from enose_gui.ui.tasks import Tasks
from enose_gui.ui.train.confusion import ConfusionMatrix
from enose_gui.ui.train.tabs import CaptionedTable, ComparisonTab, ConformalTab
from enose_gui.ui.widgets.basics import card, column, label, row, set_tone
from enose_gui.ui.widgets.curves import SessionCurves
from enose_gui.ui.widgets.sample_map import SampleMap


class Results(QWidget):
    def __init__(self, tasks: Tasks, trade_offs: QWidget) -> None:
        super().__init__()
        self._model: Model | None = None
        self._data: Dataset | None = None
        self.validation: Validation | None = None
        self.accuracy, self.summary, self.notes = label(kind="figure"), label(wrap=True), label(wrap=True)
        self.verdict = label(wrap=True)
        set_tone(self.notes, "warn")
        self.confusion, self.map = ConfusionMatrix(), SampleMap()
        self.curves = SessionCurves(tasks, "Click a cell or a point to see those curves")
        self.comparison, self.conformal = ComparisonTab(), ConformalTab()
        self.importance, self.choices, self.screened_out, self.left_out = (CaptionedTable() for _ in range(4))
        self._details = card(
            row((self.importance, 2), (column(self.choices, self.screened_out, self.left_out), 3), spacing=16)
        )
        self._fills: dict[QWidget, Callable[[], None]] = {}
        pictures = row(
            (column(label("Held-out samples: true class by row, answer by column", "muted"), (self.confusion, 1)), 1),
            (self.map, 1),
            spacing=16,
        )
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(card(column((pictures, 5), (self.curves, 4))), "Overview")
        self.audit = CaptionedTable()
        self.tabs.addTab(card(column(self.audit)), "Audit")
        self.tabs.addTab(self.comparison, "Comparison")
        self.tabs.addTab(self.conformal, "Confidence")
        self.tabs.addTab(self._details, "Sensors, choices and left out")
        self.tabs.addTab(trade_offs, "Less time, fewer sensors")
        self.tabs.currentChanged.connect(lambda _: self._when_shown({}))
        headline = row(self.accuracy, (column(self.summary, self.verdict, self.notes, spacing=2), 1), spacing=16)
        self.setLayout(column(card(headline), (self.tabs, 1)))
        self.confusion.cell_clicked.connect(self._show_cell)
        self.map.point_clicked.connect(lambda row: self._show_rows([row]))

    def show_model(self, model: Model, data: Dataset) -> None:
        self._model, self._data, self.validation = model, data, None
        card = model.card
        self.accuracy.setText("…")
        self._show_audit(None)
        self.summary.setText(
            f"The model is saved and ready, from {counted(len(data), 'sample')}. Measuring its accuracy…"
        )
        self._show_notes([])
        self.confusion.clear()
        # In a turn of its own, so that the live plot gets a frame in between.
        QTimer.singleShot(
            30, self, partial(self.map.show_points, model.map, model.map.points, model.training.labels, card.classes)
        )
        self._show_rows(list(range(len(data))), "All sessions. Click a cell or a point to see its curves.")
        self.curves.setVisible(card.signature is not None)
        self._when_shown(
            {
                self.comparison: partial(self.comparison.show_validations, []),
                self.conformal: partial(self.conformal.show_validations, []),
                self._details: partial(self._show_insights, model, data),
            }
        )

    def show_unvalidated(self, reason: str) -> None:
        self.accuracy.setText("?")
        self.summary.setText("The model is saved, but its accuracy is not known.")
        self._show_notes([reason])

    def show_validations(self, validations: Sequence[Validation]) -> None:
        """The first is of the model's own recipe."""
        own = self.validation = validations[0]
        self.accuracy.setText(f"{own.accuracy:.1%}")
        assert self._model
        self.summary.setText(f"{tables.score_in_words(own)} {tables.choice_in_words(self._model.card.insights, 1)}")
        self._show_audit(own.audit)
        has_cost = own.recipe.features.masked and len(validations) > 1 and not validations[1].recipe.features.masked
        self._show_notes(own.notes + ([tables.masking_cost(own, validations[1])] if has_cost else []))
        self.confusion.show_counts(own.classes, own.confusion)
        self._when_shown(
            {
                self.comparison: partial(self.comparison.show_validations, validations),
                self.conformal: partial(self.conformal.show_validations, validations),
            }
        )

    def show_insights(self, model: Model) -> None:
        assert self._data
        self._model = model
        self._when_shown({self._details: partial(self._show_insights, model, self._data)})

    def _show_audit(self, audit: Audit | None) -> None:
        tone = "bad" if audit and audit.confounded else ""
        self.verdict.setText(audit.verdict if audit else "")
        self.verdict.setVisible(audit is not None)
        set_tone(self.verdict, tone)
        set_tone(self.accuracy, tone)
        self.audit.show_table(
            replace(tables.audit(audit), caption="How well the label can be told from things that are not the smell.")
        )

    def _when_shown(self, fills: dict[QWidget, Callable[[], None]]) -> None:
        """A tab is filled when it is looked at, so that results never stall a running cycle's plot."""
        self._fills.update(fills)
        if fill := self._fills.pop(self.tabs.currentWidget(), None):
            fill()

    def _show_insights(self, model: Model, data: Dataset) -> None:
        insights = model.card.insights
        self.importance.show_table(tables.importance(insights))
        self.choices.show_table(tables.choices(insights))
        self.screened_out.show_table(tables.screened_out(insights))
        rows = [(PurePath(source).name, reason) for source, reason in data.left_out.items()]
        self.left_out.show_table(tables.TextTable(("Sample", "Why it did not train"), rows, "Left out altogether."))

    def _show_notes(self, notes: list[str]) -> None:
        assert self._model and self._data
        simulated = ["Simulated data: this says nothing about real sensors."] * self._model.simulated
        left_out = [f"{counted(len(self._data.left_out), 'sample')} left out."] * bool(self._data.left_out)
        self.notes.setText(" ".join([*simulated, *notes, *self._model.card.notes, *left_out]))
        self.notes.setVisible(bool(self.notes.text()))

    def _show_cell(self, truth: int, guess: int) -> None:
        if own := self.validation:
            pair = own.classes[truth], own.classes[guess]
            rows = [int(row) for row, p in zip(own.rows, own.predictions, strict=True) if (p.truth, p.label) == pair]
            self._show_rows(rows, f"{pair[0]} named {pair[1]}: {counted(len(rows), 'session')}")

    def _show_rows(self, rows: list[int], title: str = "") -> None:
        assert self._model and self._data
        classes, labels = self._model.card.classes, self._model.training.labels
        found = {path: classes[labels[row]] for row in rows if (path := self._data.rows[row].path)}
        self.curves.show_sessions(
            found, classes, title or ", ".join(f"{name}: {path.name}" for path, name in found.items())
        )
