"""A list whose items are ticked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem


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
