"""The study's sessions as a table that sorts and filters itself, since Qt's proxy is slow from Python."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from enose_gui.analysis.extraction import missed_injections, why_not_training
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import THE_REST, Signature, usual_signature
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
    "File": lambda entry: entry.name,
    "Trains": _training,
}
FILTERS: dict[str, Callable[[Entry], str]] = {
    "label": COLUMNS["Label"],
    "day": lambda entry: str(entry.info.day or ""),
    "group": COLUMNS["Group"],
    "quality": lambda entry: "interrupted" if entry.info.status == "interrupted" else entry.info.quality_level,
}
_TRAINS = list(COLUMNS).index("Trains")
_Described = tuple[Entry, list[str], Signature | None]


def _describe(entry: Entry) -> _Described:
    """Its cells and, if nothing in the session itself keeps it from training, what others must share with it."""
    cells = [cell(entry) for cell in COLUMNS.values()]
    return entry, cells, Signature.of(entry.info, Features()) if cells[_TRAINS] == "Yes" else None


class SessionTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._known: dict[int, _Described] = {}
        self._all: list[tuple[Entry, list[str]]] = []
        self._shown: list[tuple[Entry, list[str]]] = []
        self._words: list[str] = []
        self.wanted: dict[str, str] = {}
        self._column, self._descending = 0, True

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry, _ in self._shown]

    def show_entries(self, entries: list[Entry]) -> None:
        self._known = {id(e.info): self._known.get(id(e.info)) or _describe(e) for e in entries}
        rows = [self._known[id(entry.info)] for entry in entries]
        kinds = [kind for _, _, kind in rows if kind]
        usual = usual_signature(kinds) if kinds else None
        odd = {kind: why for kind in set(kinds) if usual and (why := usual.difference(kind, THE_REST))}
        missed = missed_injections([entry for entry, _, kind in rows if kind])
        reasons = [(missed and missed.get(entry.path)) or (kind and odd and odd.get(kind)) for entry, _, kind in rows]
        self._all = [
            (entry, [*cells[:_TRAINS], f"No: {why}"] if why else cells)
            for (entry, cells, _), why in zip(rows, reasons, strict=True)
        ]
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
