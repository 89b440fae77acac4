"""Short ways to build the usual widgets. Text is always shown as plain text."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QCompleter,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("kind", kind)
    if wrap:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def button(text: str, on_click: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setToolTip(tip)
    widget.setProperty("kind", kind)
    widget.clicked.connect(lambda: on_click())
    return widget


def combo(items: Iterable[str] = (), on_pick: Callable[[], object] | None = None, width: int = 0) -> QComboBox:
    """`width` in characters keeps a long item from widening the window."""
    widget = QComboBox()
    widget.addItems(list(items))
    if width:
        widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        widget.setMinimumContentsLength(width)
    if on_pick:
        widget.currentIndexChanged.connect(lambda _: on_pick())
    return widget


def refill(box: QComboBox, items: Iterable[tuple[str, object]], current: object = None) -> None:
    """Replace the items (text, data) without a signal, and select the one whose data is `current`."""
    with QSignalBlocker(box):
        box.clear()
        for index, (text, data) in enumerate(items):
            box.addItem(text, data)
            if data == current:
                box.setCurrentIndex(index)


def plain_tip(text: str) -> str:
    """Qt reads a tool tip as rich text."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    """A part is a widget, a layout, either with its stretch, or STRETCH."""
    return _filled(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def _filled(box: Box, parts: Iterable[Part], spacing: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout, margin: int = 10) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", "card")
    layout.setContentsMargins(margin, margin, margin, margin)
    frame.setLayout(layout)
    return frame


def captioned(caption: str, widget: QWidget) -> QVBoxLayout:
    widget.setAccessibleName(caption)
    return column(label(caption, "muted"), widget, spacing=2)


def empty_state(title: str, advice: str, *actions: QWidget) -> QWidget:
    texts = label(title, "title"), label(advice, "muted", wrap=True)
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return card(column(STRETCH, *texts, row(STRETCH, *actions, STRETCH), STRETCH, spacing=14), margin=40)


class ElidedLabel(QLabel):
    """One line that gives way to its neighbours; the whole text is its tool tip."""

    def __init__(self, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class CompletingEdit(QLineEdit):
    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._known = QStringListModel(self)
        completer = QCompleter(self._known, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCompleter(completer)

    def clear(self) -> None:
        super().clear()
        if (completer := self.completer()) and (popup := completer.popup()):
            popup.hide()

    def offer(self, names: list[str]) -> None:
        if names != self._known.stringList():
            self._known.setStringList(names)
