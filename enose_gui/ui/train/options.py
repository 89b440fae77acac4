"""What to train on, and how."""

from collections import Counter
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QToolButton, QWidget

from enose_gui import catalogue
from enose_gui.analysis.extraction import why_not_training
from enose_gui.analysis.recipe import DEFAULT_RECIPE, Recipe
from enose_gui.labels import Spellings
from enose_gui.protocol import EXPOSURE
from enose_gui.storage.study import Entry
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import captioned, column, combo, holder, label, refill
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.training import Source

_ALL, _SELECTED, _TABLE = "all", "selected", "table"


class CheckList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(60)

    def show_items(self, items: dict[str, str], ticked: bool) -> None:
        """`items` maps a key to its text. A key that was already there keeps its tick."""
        earlier = self._states()
        self.clear()
        for key, text in items.items():
            item = QListWidgetItem(text, self)
            item.setData(Qt.ItemDataRole.UserRole, key)
            item.setCheckState(Qt.CheckState.Checked if earlier.get(key, ticked) else Qt.CheckState.Unchecked)

    def keys(self, ticked: bool) -> list[str]:
        return [key for key, state in self._states().items() if state == ticked]

    def _states(self) -> dict[str, bool]:
        items = map(self.item, range(self.count()))
        return {item.data(Qt.ItemDataRole.UserRole): item.checkState() == Qt.CheckState.Checked for item in items}


class TrainingOptions(QWidget):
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
        names = list(catalogue.built_in(Recipe))
        refill(self.recipe_box, [(name, name) for name in names], DEFAULT_RECIPE)
        self.rivals.show_items({name: name for name in names}, ticked=False)
        settings = holder(
            column(
                captioned("Recipe", self.recipe_box),
                self._description,
                self.exposure_only,
                (captioned("Compare with", self.rivals), 1),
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
        self.setLayout(column(captioned("Train on", self.source), (self.classes, 1), self.fold, (settings, 3)))
        self._describe()

    def chosen_source(self) -> Source:
        if self._table:
            return self._table
        unticked = set(self.classes.keys(ticked=False))
        spell = Spellings(self._workspace.listing.labels)
        return [entry for entry in self._candidates() if spell(entry.info.details.label) not in unticked]

    def chosen_recipes(self) -> list[Recipe]:
        """The one to train, then those to compare it with."""
        recipes = [
            catalogue.load(Recipe, name)
            for name in dict.fromkeys([self.recipe_box.currentData(), *self.rivals.keys(ticked=True)])
        ]
        return [replace(r, features=replace(r.features, phases=self._phases or r.features.phases)) for r in recipes]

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
        counts = Counter(
            spell(e.info.details.label) for e in self._candidates() if not why_not_training(e.info, self._phases)
        )
        shown = [] if self._table else sorted(counts, key=str.casefold)
        self.classes.show_items({name: f"{name} ({counts[name]})" for name in shown}, ticked=True)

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
            files.choose_file(self, "Open a feature table", "Tables (*.csv *.tsv *.txt)") if wants_table else None
        )
        if wants_table and not self._table:
            self.source.setCurrentIndex(0)
        self.show_listing()

    def _describe(self) -> None:
        self._description.setText(catalogue.load(Recipe, self.recipe_box.currentData()).description)
