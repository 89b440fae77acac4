"""Makes a plan from classes and counts, or from a sample sheet."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLineEdit, QSpinBox, QWidget

from enose_drivers.errors import EnoseError
from enose_gui.plan import MAX_VIALS, Plan
from enose_gui.protocol import Protocol
from enose_gui.storage.study import Listing
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, button, captioned, column, label, row, set_tone
from enose_gui.ui.widgets.grid_editor import GridEditor, number_box
from enose_gui.workflows import planning


class PlanDialog(QDialog):
    def __init__(
        self, parent: QWidget, listing: Listing, protocol: Protocol, replaces: bool, use: Callable[[Plan], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plan the study")
        self._listing, self._protocol, self._use = listing, protocol, use
        columns = [("Label", self._edit), ("Group (optional)", self._edit), ("Samples", self._count)]
        self.grid = GridEditor(
            columns, lambda: ["", "", self.grid.rows()[-1][2] if self.grid.fields else 10], "a class"
        )
        self.grid.buttons.insertWidget(1, button("From a sample sheet…", self._from_sheet))
        self.per_day, self.blanks = (
            QSpinBox(minimum=1, maximum=1000, value=planning.VIALS_A_DAY),
            QSpinBox(maximum=100, value=1),
        )
        self.seed, self.reference = QSpinBox(maximum=999_999), QLineEdit(planning.REFERENCE, placeholderText="none")
        self.estimate = label(wrap=True)
        self.ok = button("Replace the plan" if replaces else "Use this plan", self._finish, "primary")
        for box in (self.per_day, self.blanks):
            box.valueChanged.connect(lambda _: self._plan())
        self.reference.textChanged.connect(lambda _: self._plan())
        self.grid.changed.connect(self._plan)
        options = row(
            captioned("Samples a day", self.per_day),
            captioned("Blanks a day", self.blanks),
            captioned("Reference sample, first each day", self.reference),
            captioned("Seed", self.seed),
        )
        advice = label(
            "The order is random, with the classes spread evenly over the days, so that drift cannot pass for smell.",
            "muted",
            wrap=True,
        )
        layout = column(
            advice, (self.grid, 1), options, self.estimate, row(STRETCH, button("Cancel", self.reject), self.ok)
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.resize(680, 520)
        self.finished.connect(self.deleteLater)
        self.grid.set_rows([[name, "", 10] for name in listing.labels or ["", "", ""]])

    def _edit(self) -> QWidget:
        edit = QLineEdit()
        edit.textEdited.connect(lambda _: self._plan())
        return edit

    def _count(self) -> QWidget:
        box = number_box("", MAX_VIALS, 0)
        box.editingFinished.connect(self._plan)
        return box

    def _plan(self) -> Plan | None:
        samples = [(name, group) for name, group, count in self.grid.rows() if name for _ in range(int(count))]
        options = (self.per_day.value(), self.blanks.value(), self.reference.text(), self.seed.value())
        try:
            plan = planning.plan_for(self._listing, samples, *options) if samples else None
        except EnoseError as error:
            self._say(str(error), "bad")
            return None
        self._say(f"{planning.bench_time(plan.vials, self._protocol)}." if plan else "Type each class's label.", "")
        return plan

    def _say(self, text: str, tone: str) -> None:
        self.estimate.setText(text)
        set_tone(self.estimate, tone)

    def _from_sheet(self) -> None:
        if path := files.choose_file(self, "Open a sample sheet", "Tables (*.csv *.tsv *.txt *.xlsx)"):
            try:
                counts = Counter(planning.samples_from_sheet(path))
            except EnoseError as error:
                self._say(str(error), "bad")
            else:
                self.grid.set_rows([[name, group, count] for (name, group), count in counts.items()])

    def _finish(self) -> None:
        if plan := self._plan():
            self._use(plan)
            self.accept()
