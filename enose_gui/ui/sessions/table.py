"""The study's sessions as a table that sorts and filters itself, since Qt's proxy is slow from Python."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from enose_gui.analysis.extraction import why_not_training
from enose_gui.storage.study import Entry
from enose_gui.ui import theme
from enose_gui.ui.widgets.basics import plain_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


def _when(entry: Entry) -> str:
    info = entry.info
    return f"{info.started:%Y-%m-%d %H:%M}" if info.started else str(info.day or "")


def _training(entry: Entry) -> str:
    reason = why_not_training(entry.info)
    return f"No: {reason}" if reason else "Yes"


COLUMNS: dict[str, Callable[[Entry], str]] = {
    "When": _when,
    "Label": lambda entry: entry.info.details.label,
    "Group": lambda entry: entry.info.details.group,
    "Origin": lambda entry: entry.info.origin,
    "Status": lambda entry: entry.info.status,
    "Quality": lambda entry: entry.info.quality_level,
    "Trains": _training,
    "File": lambda entry: entry.name,
}
FILTERS: dict[str, Callable[[Entry], str]] = {
    "label": COLUMNS["Label"],
    "day": lambda entry: str(entry.info.day or ""),
    "group": COLUMNS["Group"],
    "quality": lambda entry: "interrupted" if entry.info.status == "interrupted" else entry.info.quality_level,
}
_TRAINS = list(COLUMNS).index("Trains")


class SessionTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._all: list[tuple[Entry, list[str]]] = []
        self._shown: list[tuple[Entry, list[str]]] = []
        self._words: list[str] = []
        self.wanted: dict[str, str] = {}
        self._column, self._descending = 0, True

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry, _ in self._shown]

    def show_entries(self, entries: list[Entry]) -> None:
        known = {id(entry.info): cells for entry, cells in self._all}
        self._all = [(e, known.get(id(e.info)) or [cell(e) for cell in COLUMNS.values()]) for e in entries]
        self._arrange()

    def search(self, text: str) -> None:
        self._words = text.casefold().split()
        self._arrange()

    def filter(self, wanted: dict[str, str]) -> None:
        """`wanted` maps a key of FILTERS to the value to show."""
        self.wanted = wanted
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._column, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()

    def _arrange(self) -> None:
        def matches(entry: Entry, cells: list[str]) -> bool:
            details = entry.info.details
            text = " ".join([*cells, details.notes, details.operator, *details.extra.values()]).casefold()
            return all(word in text for word in self._words)

        self.beginResetModel()
        rows = [pair for pair in self._all if not self._words or matches(*pair)]
        for name, value in self.wanted.items():
            rows = [pair for pair in rows if FILTERS[name](pair[0]).casefold() == value.casefold()]
        self._shown = sorted(rows, key=lambda pair: pair[1][self._column].casefold())[:: -1 if self._descending else 1]
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return list(COLUMNS)[section]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._shown[index.row()][1][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self._shown[index.row()][1][index.column()])
        if role == Qt.ItemDataRole.ForegroundRole and self._shown[index.row()][1][_TRAINS] != "Yes":
            return QColor(theme.colours().warn if index.column() == _TRAINS else theme.colours().muted)
        return None
