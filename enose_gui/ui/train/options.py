"""What to train on, and how."""

from collections import Counter
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from enose_gui import catalogue
from enose_gui.analysis.extraction import missed_injections, why_not_training
from enose_gui.analysis.recipe import DEFAULT_RECIPE, Recipe
from enose_gui.jobs import Job
from enose_gui.labels import Spellings
from enose_gui.messages import counted
from enose_gui.protocol import EXPOSURE
from enose_gui.storage.study import Entry
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import button, captioned, column, combo, holder, label, refill, row
from enose_gui.ui.widgets.check_list import CheckList
from enose_gui.ui.widgets.grid_editor import choice_box
from enose_gui.ui.widgets.sensors_dialog import SensorsDialog
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.previews import previews
from enose_gui.workflows.staleness import sensor_names
from enose_gui.workflows.training import Source, keep_recipe, load_recipe, masking, own_recipes

_ALL, _SELECTED, _TABLE = "all", "selected", "table"
_SPLITS = {
    "The strictest folds possible": "strictest",
    "10 stratified folds": "stratified",
    "Groups": "grouped",
    "Each day in turn": "day",
    "Training early, testing late": "early-late",
}


class TrainingOptions(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._table: Path | None = None
        self.source, self.classes = combo(on_pick=self._on_source, width=12), CheckList()
        self.recipe_box, self.rivals = combo(on_pick=self._describe, width=12), CheckList()
        self._description = label(kind="muted", wrap=True)
        self.exposure_only = QCheckBox("Read only the exposure")
        self.exposure_only.setToolTip("Sessions that were stopped during the clean phase then train too.")
        self.exposure_only.toggled.connect(self.show_listing)
        self.masked: list[str] = []
        self.mask_button = button("Mask sensors…", self._choose_masked)
        self.split = choice_box(_SPLITS)
        self.edit_button = button("Edit…", self._edit, tip="Make a recipe of your own from this one")
        settings = holder(
            column(
                label("Recipe", "muted"),
                row((self.recipe_box, 1), self.edit_button, spacing=4),
                self._description,
                self.exposure_only,
                self.mask_button,
                captioned("Validate by", self.split),
                (captioned("Compare with", self.rivals), 1),
                spacing=5,
            )
        )
        self.fold = QToolButton(autoRaise=True, arrowType=Qt.ArrowType.RightArrow)
        self.fold.setCheckable(True)
        self.fold.setText("Settings")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fold.toggled.connect(settings.setVisible)
        self.fold.toggled.connect(
            lambda on: self.fold.setArrowType(Qt.ArrowType.DownArrow if on else Qt.ArrowType.RightArrow)
        )
        settings.hide()
        self.setLayout(column(captioned("Train on", self.source), (self.classes, 1), self.fold, (settings, 2)))
        self.show_recipes()
        workspace.opened.connect(self.show_recipes)
        workspace.opened.connect(lambda: self.mask_sensors([]))

    def chosen_source(self) -> Source:
        if self._table:
            return self._table
        unticked = set(self.classes.keys(ticked=False))
        spell = Spellings(self._workspace.listing.labels)
        return [entry for entry in self._candidates() if spell(entry.info.details.label) not in unticked]

    def chosen_recipes(self) -> list[Recipe]:
        """The one to train, then those to compare it with."""
        names = dict.fromkeys([self.recipe_box.currentData(), *self.rivals.keys(ticked=True)])
        recipes = [load_recipe(name, self._workspace.study) for name in names]
        recipes = [replace(r, features=replace(r.features, phases=self._phases or r.features.phases)) for r in recipes]
        # With a mask, the same recipe on every sensor comes second, to show the cost.
        return [masking(recipes[0], self.masked), *recipes] if self.masked and not self._table else recipes

    def show_listing(self) -> None:
        workspace = self._workspace
        choices = [("All sessions", _ALL)]
        if len(workspace.selection) > 1:
            choices.append((f"The {len(workspace.selection)} selected sessions", _SELECTED))
        refill(
            self.source,
            [*choices, (self._table.name if self._table else "A feature table…", _TABLE)],
            self.source.currentData(),
        )
        spell = Spellings(workspace.listing.labels)
        usable = [entry for entry in self._candidates() if not why_not_training(entry.info, self._phases)]
        missed = missed_injections(usable)
        counts = Counter(spell(entry.info.details.label) for entry in usable if entry.path not in missed)
        shown = [] if self._table else sorted(counts, key=str.casefold)
        self.classes.show_items({name: f"{name} ({counts[name]})" for name in shown}, ticked=True)
        self.changed.emit()

    @property
    def has_enough(self) -> bool:
        return self._table is not None or self.classes.count() > 1

    @property
    def _phases(self) -> tuple[str, ...]:
        return (EXPOSURE,) if self.exposure_only.isChecked() else ()

    def _candidates(self) -> list[Entry]:
        entries, selection = self._workspace.listing.entries, set(self._workspace.selection)
        return (
            [entry for entry in entries if entry.path in selection]
            if self.source.currentData() == _SELECTED
            else entries
        )

    def _on_source(self) -> None:
        wants_table = self.source.currentData() == _TABLE
        self._table = (
            files.choose_file(self, "Open a feature table", "Tables (*.csv *.tsv *.txt *.dat *.xlsx)")
            if wants_table
            else None
        )
        if wants_table and not self._table:
            self.source.setCurrentIndex(0)
        self.show_listing()

    def show_recipes(self, current: str = DEFAULT_RECIPE) -> None:
        names = [*own_recipes(self._workspace.study), *catalogue.built_in(Recipe)]
        refill(self.recipe_box, [(name, name) for name in names], current)
        self.rivals.show_items({name: name for name in names}, ticked=False)
        self._describe()

    def _choose_masked(self) -> None:
        advice = "Tick the sensors to leave out, such as a dead one. The sessions keep their readings."
        SensorsDialog(
            self, sensor_names(self._workspace.listing), self.masked, advice, "Mask", self.mask_sensors
        ).open()

    def mask_sensors(self, sensors: list[str]) -> None:
        self.masked = sensors
        self.mask_button.setText(f"{counted(len(sensors), 'sensor')} masked…" if sensors else "Mask sensors…")

    def _describe(self) -> None:
        with self._workspace.reporting():
            self._description.setText(load_recipe(self.recipe_box.currentData(), self._workspace.study).description)

    def _edit(self) -> None:
        from enose_gui.ui.train.recipe_editor import RecipeEditor

        workspace = self._workspace
        with workspace.reporting():
            recipe = load_recipe(self.recipe_box.currentData(), workspace.study)
            editor = RecipeEditor(self, recipe, lambda made: self.show_recipes(keep_recipe(workspace.study, made)))
            whole = [entry.path for entry in workspace.listing.entries if not why_not_training(entry.info)][-1:]
            for preview in previews(whole, Job()).values():
                editor.show_example(preview)
            editor.open()
