"""Look through the study's sessions, and correct what is said about them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QMenu,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QTableView,
    QTabWidget,
    QWidget,
)

from enose_gui.jobs import Job
from enose_gui.labels import Spellings, tidy
from enose_gui.messages import counted
from enose_gui.storage.study import Entry
from enose_gui.ui.bench import Bench
from enose_gui.ui.sessions.drift import DriftView
from enose_gui.ui.sessions.editor import DetailsEditor
from enose_gui.ui.sessions.exporting import Exporter
from enose_gui.ui.sessions.importing import Importer
from enose_gui.ui.sessions.rename import RenameDialog
from enose_gui.ui.sessions.table import FILTERS, SessionTable
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import STRETCH, button, card, column, combo, empty_state, holder, label, refill, row
from enose_gui.ui.widgets.curves import SessionCurves
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import editing, sources

_EDITED_HERE_UP_TO = 20  # sessions: quicker than waking a worker process


class SessionsPage(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._restoring = False
        self.importer = Importer(self, workspace)
        self.table = SessionTable()
        self.view = self._make_view()
        self.search = QLineEdit(placeholderText="Search labels, groups, days, notes…", clearButtonEnabled=True)
        self.search.textChanged.connect(self.table.search)
        self._count = label(kind="muted")
        self.editor = DetailsEditor(self._save)
        self.curves = SessionCurves(workspace.tasks, "Select sessions to see their curves")
        self.replay = button("Replay", self._replay, tip="Play this session as if it were being measured")
        self.delete = button("Delete", self._delete, tip="Moves them to the study's trash folder")
        self.undo = button("Undo", self._undo)
        more, menu = QPushButton("More  "), QMenu(self)
        menu.addAction("Rename or merge a label…", self.rename_label)
        menu.addAction("Take back the selection's last edit", self._revert)
        menu.addAction("Restore deleted sessions…", self._restore)
        more.setMenu(menu)
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo.click)
        QShortcut(
            QKeySequence.StandardKey.Delete, self.view, self.delete.click, context=Qt.ShortcutContext.WidgetShortcut
        )
        self.exporter = Exporter(self, workspace, self._chosen_entries)
        self.filters = {name: combo(on_pick=self._apply_filters, width=9) for name in FILTERS}
        tools = column(
            row(
                self.importer.menu_button(),
                self.exporter.menu_button(),
                STRETCH,
                self.replay,
                self.delete,
                self.undo,
                more,
            ),
            row((self.search, 2), *self.filters.values(), self._count, STRETCH),
            spacing=6,
        )
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        split.addWidget(self.view)
        self.drift, self.plots = DriftView(workspace), QTabWidget(documentMode=True)
        self.plots.addTab(card(column(self.curves), margin=8), "Curves")
        self.plots.addTab(card(column(self.drift), margin=8), "Drift")
        split.addWidget(self.plots)
        split.setSizes([1000, 1000])
        side = card(column(self.editor))
        side.setFixedWidth(290)
        self._body = QStackedWidget()
        self._body.addWidget(
            empty_state(
                "No sessions yet",
                "Measure a sample, or import recordings that you already have. You can also drop them on this window.",
                button("Go to Measure", partial(workspace.page_wanted.emit, "Measure")),
                self.importer.menu_button(),
            )
        )
        self._body.addWidget(holder(row((split, 1), side)))
        self.setLayout(column(tools, (self._body, 1)))
        self.table.modelReset.connect(self._reselect)
        self.view.selectionModel().selectionChanged.connect(self._on_selection)
        workspace.listed.connect(self._show_listing)
        workspace.tasks.changed.connect(self._enable_buttons)
        self._show_listing()

    def select(self, paths: list[Path]) -> None:
        self._save()
        self._workspace.selection = paths
        self._reselect()

    def _make_view(self) -> QTableView:
        view = QTableView(showGrid=False, wordWrap=False)
        view.setAlternatingRowColors(True)
        view.setModel(self.table)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(24)
        header = view.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicator(0, Qt.SortOrder.DescendingOrder)
        view.setSortingEnabled(True)
        for place, width in enumerate((125, 110, 70, 75, 85, 60, 160)):
            view.setColumnWidth(place, width)
        return view

    def _show_listing(self) -> None:
        entries = self._workspace.listing.entries
        self._body.setCurrentIndex(int(bool(entries)))
        for name, box in self.filters.items():
            spell = Spellings()
            values = sorted({spell(FILTERS[name](entry)) for entry in entries}, key=str.casefold)
            refill(
                box, [(f"Any {name}", None), *((value or f"No {name}", value) for value in values)], box.currentData()
            )
        self.table.show_entries(entries)
        self._apply_filters()

    def _apply_filters(self) -> None:
        wanted = {name: box.currentData() for name, box in self.filters.items() if box.currentData() is not None}
        if wanted != self.table.wanted:
            self.table.filter(wanted)

    def _chosen_entries(self) -> list[Entry]:
        """The selection, or else all that the filters show, oldest first."""
        paths = set(self._workspace.selection) or {entry.path for entry in self.table.entries}
        return [entry for entry in self._workspace.listing.entries if entry.path in paths]

    def rename_label(self) -> None:
        listing, study = self._workspace.listing, self._workspace.study

        def rename(old: str, new: str) -> None:
            paths = [
                entry.path for entry in listing.entries if tidy(entry.info.details.label).casefold() == old.casefold()
            ]
            self._change(lambda job: editing.edit_sessions(study, paths, job, label=new), len(paths))

        RenameDialog(self, listing.labels, rename).open()

    def _reselect(self) -> None:
        """Keep the selection through sorting, searching and reloading. Hidden rows drop out of it."""
        paths, entries, ranges = set(self._workspace.selection), self.table.entries, QItemSelection()
        rows = {row for row, entry in enumerate(entries) if entry.path in paths}
        starts, ends = (sorted(r for r in rows if r - 1 not in rows), sorted(r for r in rows if r + 1 not in rows))
        for start, end in zip(starts, ends, strict=True):
            ranges.select(self.table.index(start, 0), self.table.index(end, self.table.columnCount() - 1))
        self._restoring = True
        self.view.selectionModel().select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._restoring = False
        total = len(self._workspace.listing.entries)
        self._count.setText(("" if len(entries) == total else f"{len(entries)} of ") + counted(total, "session"))
        self._on_selection()

    def _on_selection(self) -> None:
        if self._restoring:
            return
        workspace, entries = self._workspace, self.table.entries
        ranges = self.view.selectionModel().selection()
        rows = sorted(
            {
                row
                for index in range(ranges.count())
                for row in range(ranges.at(index).top(), ranges.at(index).bottom() + 1)
            }
        )
        selected = [entries[row] for row in rows]
        paths = [entry.path for entry in selected]
        if set(paths) != set(workspace.selection):
            self._save()  # what was typed for the former selection is not thrown away
            self.editor.mark_saved()
        workspace.selection = paths
        if not self.editor.is_touched:
            self.editor.show_entries(selected, workspace.listing)
        classes = workspace.listing.labels
        spell = Spellings(classes)
        self.curves.show_sessions({entry.path: spell(entry.info.details.label) for entry in selected}, classes)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        workspace = self._workspace
        self.delete.setEnabled(bool(workspace.selection))
        self.replay.setEnabled(len(workspace.selection) == 1)
        self.undo.setEnabled(
            bool(workspace.undo_stack) and not any(t.title == "Saving" for t in workspace.tasks.running)
        )

    def _change(self, work: Callable[[Job], editing.Change], count: int, undoable: bool = True) -> None:
        workspace = self._workspace
        done = partial(workspace.after_change, undoable=undoable)
        workspace.tasks.run(work, done, title="Saving", isolated=count > _EDITED_HERE_UP_TO)

    def _save(self) -> None:
        study, paths = self._workspace.study, self._workspace.selection
        with self._workspace.reporting():
            if paths and (values := self.editor.changes()):
                self.editor.mark_saved()
                self._change(lambda job: editing.edit_sessions(study, paths, job, **values), len(paths))

    def _delete(self) -> None:
        study, paths = self._workspace.study, self._workspace.selection
        self.editor.mark_saved()
        self._change(lambda job: editing.delete_sessions(study, paths), 0)

    def _undo(self) -> None:
        change = self._workspace.undo_stack.pop()
        self._change(partial(editing.undo, change), len(change.former_values), undoable=False)

    def _revert(self) -> None:
        self._change(partial(editing.revert_last_edit, self._workspace.selection), len(self._workspace.selection))

    def _restore(self) -> None:
        study = self._workspace.study
        if not any(study.trash_folder.glob("*.h5")):
            self._workspace.tell("This study has no deleted sessions.", "good")
        elif paths := files.choose_files(self, "Restore deleted sessions", "Sessions (*.h5)", study.trash_folder):
            self._change(lambda job: editing.restore_sessions(study, paths), 0)

    def _replay(self) -> None:
        with self._workspace.reporting():
            self._bench.use(sources.replay_source(self._workspace.selection[0]))
            self._workspace.page_wanted.emit("Measure")
