"""Combines any preprocessing, features, reduction, classifier and conformal method into a recipe."""

import math
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import validated
from enose_gui.analysis.features import FEATURES, PEN3_EXPOSURE_S, squeezed
from enose_gui.analysis.methods.registry import CLASSIFIERS, REDUCTIONS, Entry
from enose_gui.analysis.recipe import Method, Recipe
from enose_gui.palette import series_colour
from enose_gui.protocol import EXPOSURE
from enose_gui.ui.widgets.basics import column, label, row
from enose_gui.ui.widgets.check_list import CheckList
from enose_gui.ui.widgets.grid_editor import choice_box, number_box
from enose_gui.ui.widgets.plots import Canvas, DraggedSpan, set_titles
from enose_gui.ui.widgets.settings_dialog import SettingsDialog
from enose_gui.workflows.previews import Preview


def _select(box: QComboBox, data: object) -> None:
    box.setCurrentIndex(max(0, box.findData(data)))


class MethodFields:
    """A method and its options, written as `c = 10, d = [3, 5]`. A list is swept."""

    def __init__(self, known: Mapping[str, Entry], optional: bool) -> None:
        self._known = known
        self.name = choice_box(({"none": ""} if optional else {}) | {name: name for name in known})
        self.options = QLineEdit(placeholderText="no options")
        self.name.currentIndexChanged.connect(lambda _: self._show_options({}))
        self.row = row(self.name, (self.options, 1))

    def set_value(self, method: Method | None) -> None:
        _select(self.name, method.name if method else "")
        self._show_options({**method.options, **method.sweep} if method else {})

    def value(self) -> dict[str, Any] | None:
        try:
            options = tomllib.loads(f"options = {{{self.options.text().strip(', ')}}}")["options"]
        except tomllib.TOMLDecodeError:
            raise EnoseError('Write options like this: kernel = "rbf", C = [1, 10], gamma = 0.5') from None
        sweep = {name: options.pop(name) for name, value in list(options.items()) if isinstance(value, list)}
        return (
            {"name": self.name.currentData(), "options": options, "sweep": sweep} if self.name.currentData() else None
        )

    def _show_options(self, options: Mapping[str, object]) -> None:
        entry = self._known.get(self.name.currentData())
        shown = {**(entry.defaults if entry else {}), **options}
        self.options.setText(", ".join(f"{name} = {msgspec.json.encode(v).decode()}" for name, v in shown.items()))
        self.options.setCursorPosition(0)


class RecipeEditor(SettingsDialog[Recipe]):
    def __init__(self, parent: QWidget, recipe: Recipe, use: Callable[[Recipe], object]) -> None:
        super().__init__(parent, Recipe, use)
        self._base = recipe
        self.features = CheckList()
        self.signal = choice_box({"Response": "response", "Resistance or level": "level", "Raw reading": "reading"})
        self.points = QSpinBox(minimum=2, maximum=2000)
        self.scaling = choice_box({"Standardise": "standard", "Logarithm, then standardise": "log", "None": "none"})
        self.screening = choice_box(
            {"None": "", "Keep a share of each class": "share", "Keep a number of each class": "num"}
        )
        self.keep, self.band = number_box("", 100_000, 0), number_box(" % band", 100, 0)
        self.pairs, self.vote = QCheckBox("Pairs of sensors"), QCheckBox("Time points vote")
        self.reduction, self.classifier = MethodFields(REDUCTIONS, True), MethodFields(CLASSIFIERS, False)
        self.conformal = choice_box(
            {name.capitalize(): name for name in ("cross", "aggregated", "inductive", "simple")}
        )
        self.members, self.by_class = (
            QSpinBox(minimum=2, maximum=100, suffix=" fits"),
            QCheckBox("Calibrate each class"),
        )
        self._canvas = Canvas()
        self._plot = self._canvas.add_plot(x_title="Seconds into the exposure", y_title="Response")
        self.steady_state, self._exposure_s = DraggedSpan(), math.inf
        self._plot.addItem(self.steady_state)
        self._window_text = label(kind="muted")
        self.steady_state.sigRegionChanged.connect(lambda _: self._show_window())
        self.screening.currentIndexChanged.connect(lambda _: self._show_screening())
        form = QFormLayout()
        for name, part in {
            "Signal": row(self.signal, label("Time points"), self.points, None),
            "Screening by DTW": row(self.screening, self.keep, self.band, None),
            "Scaling": row(self.scaling, self.pairs, self.vote, None),
            "Reduction": self.reduction.row,
            "Classifier": self.classifier.row,
            "": row(label("A list, such as d = [3, 5, 7], is swept inside the folds.", "muted")),
            "Conformal": row(self.conformal, self.members, self.by_class, None),
        }.items():
            form.addRow(name, part)
        self.features.setFixedWidth(190)
        right = column(form, self._window_text, (self._canvas, 1))
        self.lay_out(row(column(label("Features", "muted"), self.features), (right, 1), spacing=16))
        self.set_value(recipe)
        self.resize(960, 620)

    def show_example(self, preview: Preview) -> None:
        """The band is then held to the exposure, so that it shows the stretch that is really read."""
        whole = (float(preview.time[0]), float(preview.time[-1]))
        start, stop = next((span for name, *span in preview.phases if name.casefold() == EXPOSURE), whole)
        self._exposure_s = stop - start if preview.timed else PEN3_EXPOSURE_S
        time = (preview.time - start) * self._exposure_s / (stop - start)
        for index, curve in enumerate(preview.response):
            self._plot.addItem(pg.PlotCurveItem(time, curve, pen=series_colour(index), connect="finite"))
        if not preview.timed:
            set_titles(self._plot, f"The rate is unknown, so the exposure counts as {PEN3_EXPOSURE_S:g} s", "")
        self._place_window(self._base.features.steady_state_s)
        self.steady_state.setBounds((0, math.floor(10 * self._exposure_s) / 10))
        self._plot.autoRange()

    def _place_window(self, window_s: tuple[float, float]) -> None:
        self.steady_state.setRegion(
            squeezed(window_s, self._exposure_s) if window_s[1] > self._exposure_s else window_s
        )

    def set_value(self, value: Recipe) -> None:
        self._base, steps, screening = value, value.preprocessing, value.preprocessing.screening
        self.name.setText(value.name if value.name.startswith("my-") else f"my-{value.name}")
        self.features.clear()
        self.features.show_items({name: name for name in FEATURES}, ticked=False)
        for place, name in enumerate(FEATURES):
            if name in value.features.names:
                self.features.item(place).setCheckState(Qt.CheckState.Checked)
        _select(self.signal, value.features.signal)
        self.points.setValue(value.features.points)
        self._place_window(value.features.steady_state_s)
        _select(self.scaling, steps.scaling)
        _select(self.screening, "" if screening is None else "num" if screening.num else "share")
        self.keep.setValue((screening.num or 100 * screening.share) if screening else 50)
        self.band.setValue(100 * screening.band if screening else 100)
        self.pairs.setChecked(steps.pairs)
        self.vote.setChecked(steps.vote)
        self.reduction.set_value(value.reduction)
        self.classifier.set_value(value.classifier)
        _select(self.conformal, value.conformal.method)
        self.members.setValue(value.conformal.members)
        self.by_class.setChecked(value.conformal.by_class)
        self._show_screening()

    def value(self) -> Recipe:
        kind, keep = self.screening.currentData(), self.keep.value()
        screening = {kind: int(keep) if kind == "num" else keep / 100, "band": self.band.value() / 100}
        fields = {
            "name": self.name.text().strip(),
            "seed": self._base.seed,
            "features": {
                "names": self.features.keys(ticked=True),
                **{name: getattr(self._base.features, name) for name in ("phases", "exposure_s", "masked")},
                "signal": self.signal.currentData(),
                "steady_state_s": self._window(),
                "points": self.points.value(),
            },
            "preprocessing": {
                "scaling": self.scaling.currentData(),
                "screening": screening if kind else None,
                "pairs": self.pairs.isChecked(),
                "vote": self.vote.isChecked(),
            },
            "reduction": self.reduction.value(),
            "classifier": self.classifier.value(),
            "conformal": {
                "method": self.conformal.currentData(),
                "members": self.members.value(),
                "by_class": self.by_class.isChecked(),
            },
        }
        return validated(fields, Recipe, "The recipe")

    def _window(self) -> list[float]:
        return [round(max(0.0, float(edge)), 1) for edge in self.steady_state.getRegion()]

    def _show_window(self) -> None:
        self._window_text.setText("Steady state: {:g} to {:g} s. Drag the band or its edges.".format(*self._window()))

    def _show_screening(self) -> None:
        kind = self.screening.currentData()
        self.keep.setSuffix(" sessions" if kind == "num" else " %")
        for field in (self.keep, self.band):
            field.setEnabled(bool(kind))
