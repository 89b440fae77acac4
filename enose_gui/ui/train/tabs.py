"""The tabs of the Train page that go deeper than the overview."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from enose_gui.analysis.validation import SIGNIFICANCES, Validation
from enose_gui.palette import series_colour
from enose_gui.report import tables
from enose_gui.report.tables import TextTable
from enose_gui.ui.widgets.basics import card, column, label, row
from enose_gui.ui.widgets.key import Key
from enose_gui.ui.widgets.plots import Canvas
from enose_gui.ui.widgets.result_table import ResultTable

GREY = "#8d8d8d"


class CaptionedTable(QWidget):
    """Hidden while it has no rows."""

    def __init__(self) -> None:
        super().__init__()
        self.caption, self.table = label(kind="muted", wrap=True), ResultTable()
        self.setLayout(column(self.caption, (self.table, 1), spacing=3))

    def show_table(self, table: TextTable | None) -> None:
        self.setVisible(bool(table and table.rows))
        self.caption.setText(table.caption if table else "")
        self.table.show_rows(*((table.header, table.rows) if table else ((), ())))


class ComparisonTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scores, self.classes, self.gases = CaptionedTable(), CaptionedTable(), CaptionedTable()
        self._hint = label("To compare recipes, tick them under Settings and press Train.", "muted")
        self.setLayout(column(card(column((self.scores, 1), self._hint, (row((self.classes, 3), (self.gases, 2)), 1)))))

    def show_validations(self, validations: Sequence[Validation]) -> None:
        self._hint.setVisible(len(validations) < 2)
        for view, make in (
            (self.scores, tables.comparison),
            (self.classes, tables.per_class),
            (self.gases, tables.per_gas),
        ):
            view.show_table(make(validations) if validations else None)


class ConformalTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.canvas, self._key, self._words, self.reliability = Canvas(), Key(), label(wrap=True), CaptionedTable()
        self._errors = self.canvas.add_plot(0, 0, "Significance", "Share of sets that miss the truth")
        self._sizes = self.canvas.add_plot(0, 1, "Significance", "Labels a set")
        self.setLayout(column(card(column(self._words, (self.canvas, 5), self._key, (self.reliability, 2)))))

    def show_validations(self, validations: Sequence[Validation]) -> None:
        self._errors.clear()
        self._sizes.clear()
        self._errors.addItem(pg.PlotCurveItem([0, 1], [0, 1], pen=pg.mkPen(GREY, style=Qt.PenStyle.DashLine)))
        for index, validation in enumerate(validations):
            for plot, curve in zip((self._errors, self._sizes), validation.calibration, strict=True):
                plot.addItem(pg.PlotCurveItem(SIGNIFICANCES, curve, pen=series_colour(index), antialias=True))
        self._key.show_entries([(index, v.recipe.name) for index, v in enumerate(validations)])
        advice = " The plots use exact sets, which may be empty; a valid curve stays on or under the dashed line."
        self._words.setText(tables.sets_in_words(validations[0]) + advice if validations else "")
        self.reliability.show_table(tables.reliability(validations))
