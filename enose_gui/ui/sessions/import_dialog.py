"""Shows what was understood of the files, and lets the user correct it once for all of them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

import msgspec
import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from enose_drivers.errors import EnoseError
from enose_drivers.roles import ColumnRole, TimeUnit
from enose_drivers.toml_files import validated
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.sheet import SheetRow
from enose_gui.messages import counted
from enose_gui.palette import series_colour
from enose_gui.protocol import EXPOSURE
from enose_gui.ui.widgets.basics import STRETCH, ElidedLabel, button, card, column, combo, holder, label, row, set_tone
from enose_gui.ui.widgets.grid_editor import choice_box, number_box
from enose_gui.ui.widgets.key import Key
from enose_gui.ui.widgets.plots import Canvas, DraggedSpan
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.importing import over, understand

_TOPIC = "import preview"
_MOST_POINTS, _MOST_FILES, _MOST_COLUMNS = 1500, 500, 200
_ROLES = {"ignored" if role == "other" else role: role for role in get_args(ColumnRole)}
_LABELS = {
    "As the files say": "auto",
    "Folder name": "folder",
    "File name": "name",
    "Label column": "column",
    "Worksheet name": "worksheet",
    "No label": "none",
}
_CYCLES = {"Where the file shows": "auto", "Never": "none", "At each new label": "label", "Every so many rows": "rows"}


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, workspace: Workspace, rows: list[SheetRow], run: Callable[[list[SheetRow]], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self._workspace, self._rows, self._run = workspace, rows, run
        self._said: dict[str, Any] = {}
        self._saved: Layout | None = None
        with workspace.reporting():
            self._saved = workspace.study.remembered(Layout)
        self.found: list[Found] = []
        self.roles: list[QComboBox] = []
        self._filling = False
        self.file = combo((row.path.name for row in rows[:_MOST_FILES]), self._read, width=40)
        self.understood, self.problem = label(wrap=True), label(wrap=True)
        set_tone(self.problem, "bad")
        self._role_area = QScrollArea(widgetResizable=True)
        self._canvas, self._key = Canvas(), Key()
        self._plot = self._canvas.add_plot(x_title="Row", y_title="Each sensor, over its own range")
        self.exposure = DraggedSpan()
        self.exposure.sigRegionChangeFinished.connect(lambda _: self._mark_exposure())
        self.ok = button(f"Import {counted(len(rows), 'file')}", self._finish, "primary")
        side = holder(column(self._make_form(), (self._role_area, 1)))
        side.setFixedWidth(340)
        preview = column(
            row(label("Preview of", "muted"), (self.file, 1)),
            self.understood,
            (card(column((self._canvas, 1), self._key)), 1),
        )
        layout = column(
            (row(side, (preview, 1), spacing=14), 1), self.problem, row(STRETCH, button("Cancel", self.reject), self.ok)
        )
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.resize(1080, 650)
        self.finished.connect(lambda _: workspace.tasks.cancel(_TOPIC))
        self.finished.connect(self.deleteLater)
        self._read()

    def _make_form(self) -> QFormLayout:
        self.label_from, self.cycles = choice_box(_LABELS), choice_box(_CYCLES)
        self.cycle_rows = QSpinBox(minimum=2, maximum=10**8, value=100)
        self.cycle_rows.hide()
        self.rate, self.unit = number_box(" Hz", 1e6, 3, "from the file"), QLineEdit(placeholderText="from the file")
        self.time_unit = choice_box({"from the file": None} | {unit: unit for unit in get_args(TimeUnit)})
        self.decimal = choice_box({"from the file": None, "point": ".", "comma": ","})
        self.transposed, self.marks = QCheckBox("Sensors are in rows"), QCheckBox("Mark the exposure")
        for name, box in {"label_from": self.label_from, "time_unit": self.time_unit, "decimal": self.decimal}.items():
            box.currentIndexChanged.connect(lambda _, name=name, box=box: self._say(**{name: box.currentData()}))
        self.cycles.currentIndexChanged.connect(lambda _: self._say_cycles())
        self.cycle_rows.editingFinished.connect(self._say_cycles)
        self.rate.editingFinished.connect(lambda: self._say(rate_hz=self.rate.value() or None))
        self.unit.editingFinished.connect(lambda: self._say(unit=self.unit.text().strip()))
        self.transposed.toggled.connect(lambda on: self._say(transposed=on, columns=()))
        self.marks.toggled.connect(lambda _: self._mark_exposure())
        form = QFormLayout()
        form.setVerticalSpacing(4)
        for name, part in {
            "Label from": row(self.label_from),
            "Split cycles": row((self.cycles, 1), self.cycle_rows),
            "Rate": row(self.rate),
            "Time unit": row(self.time_unit),
            "Sensors' unit": row(self.unit),
            "Decimal mark": row(self.decimal),
        }.items():
            form.addRow(name, part)
        form.addRow(row(self.transposed, self.marks))
        return form

    def _say_cycles(self) -> None:
        by_rows = self.cycles.currentData() == "rows"
        self.cycle_rows.setVisible(by_rows)
        self._say(cycles=self.cycle_rows.value() if by_rows else self.cycles.currentData())

    def _mark_exposure(self) -> None:
        start, end = (max(0, round(edge)) if self.marks.isChecked() else None for edge in self.exposure.getRegion())
        self._say(exposure_start=start, exposure_end=end)

    def _say(self, **values: Any) -> None:
        if not self._filling and any(self._said.get(name) != value for name, value in values.items()):
            self._said |= values
            self._read()

    def _with_corrections(self, row: SheetRow) -> SheetRow:
        corrected = msgspec.to_builtins(row.layout) | self._said
        return replace(row, layout=validated(corrected, Layout, "The layout"))

    def _read(self) -> None:
        row = self._rows[self.file.currentIndex()]
        self._workspace.tasks.run(
            lambda job: understand(self._with_corrections(row), self._saved),
            self._show,
            topic=_TOPIC,
            on_error=self._show_problem,
        )

    def _show_problem(self, message: str) -> None:
        self.found = []
        self.problem.setText(message)
        self.understood.clear()
        self._plot.clear()
        self._key.show_entries(())

    def _show(self, found: list[Found]) -> None:
        self.found, self._filling = found, True
        session, info = found[0].session, found[0].session.info
        self.problem.clear()
        try:
            self._workspace.listing.check_admits(info.simulated)
        except EnoseError as error:
            self.problem.setText(f"{error} Make one with Study > New or existing study.")
        self.ok.setEnabled(not self.problem.text())
        rate = f"{info.rate_hz:.4g} Hz" if info.rate_hz else "no known rate (time will be in samples)"
        units = ", ".join(sorted({channel.unit for channel in info.rig.gas_channels} - {""})) or "no stated unit"
        phases = ", ".join(span.name for span in info.phases) or "no phases"
        self.understood.setText(
            f"{counted(len(found), 'recording')} in this file. The first: label '{info.details.label}', "
            f"{counted(len(info.rig.gas_columns), 'sensor')} in {units}, {info.samples} rows, {rate}, {phases}."
        )
        self._plot.clear()
        step = 1 + info.samples // _MOST_POINTS
        for index, values in enumerate(session.signal[::step, info.rig.gas_columns].T):
            if (known := values[np.isfinite(values)]).size:
                scaled = (values - known.min()) / (np.ptp(known) or 1)
                self._plot.addItem(
                    pg.PlotCurveItem(
                        np.arange(0, info.samples, step), scaled, pen=series_colour(index), connect="finite"
                    )
                )
        self._key.show_entries([(index, channel.name) for index, channel in enumerate(info.rig.gas_channels)])
        span = info.phase(EXPOSURE)
        self.exposure.setBounds((0, info.samples))
        self.exposure.setRegion((span.start, span.stop) if span else (info.samples // 10, info.samples * 2 // 3))
        self.marks.setChecked(span is not None)
        if span:
            self._plot.addItem(self.exposure)
        self._plot.autoRange()
        self._show_roles(found[0])
        self._filling = False

    def _show_roles(self, found: Found) -> None:
        position = self._role_area.verticalScrollBar().value()
        form = QFormLayout()
        form.setVerticalSpacing(2)
        self.roles = [choice_box(_ROLES) for _ in found.roles] if len(found.roles) <= _MOST_COLUMNS else []
        if self.roles and not any(found.headings):
            form.addRow(label("No header: check for temperature and humidity.", "muted", wrap=True))
        columns = zip(self.roles, found.headings, found.roles, found.first_row, strict=False)
        for place, (box, heading, role, first) in enumerate(columns, 1):
            box.setCurrentIndex(box.findData(role))
            box.currentIndexChanged.connect(lambda _: self._say(columns=tuple(own.currentData() for own in self.roles)))
            example = ElidedLabel("muted")
            example.setText(first)
            form.addRow(label(heading[:18] or f"Column {place}"), row(box, (example, 1)))
        if not self.roles:
            form.addRow(label(f"{found.session.info.rig.name}: its columns are known.", "muted", wrap=True))
        if old := self._role_area.takeWidget():
            old.deleteLater()
        self._role_area.setWidget(holder(form))
        self._role_area.verticalScrollBar().setValue(position)

    def _finish(self) -> None:
        try:
            rows = [self._with_corrections(row) for row in self._rows]
        except EnoseError as error:
            self.problem.setText(str(error))
            return
        if self._said and self.found and self.found[0].headings:
            layout = validated(self._said | {"headings": self.found[0].headings}, Layout, "The layout")
            earlier = self._saved if self._saved and self._saved.headings == layout.headings else Layout()
            with suppress(EnoseError):  # the import itself reports a folder that cannot be written
                self._workspace.study.remember(over(layout, earlier))
        self._run(rows)
        self.accept()
