"""Messages above the page. They never block, so Stop and the injection key always work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from enose_gui.ui.widgets.basics import button, column, label, plain_tip, row

_MOST_SHOWN = 2
_MOST_CHARACTERS = 600
_GOOD_NEWS_MS = 8000


@dataclass(frozen=True)
class Notice:
    """`tone` is good, info, warn or bad. It replaces an earlier notice on its `topic`, even with no text."""

    text: str
    tone: str = "info"
    topic: str = ""
    actions: Mapping[str, Callable[[], object]] = field(default_factory=dict)


class NoticeBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._frames: list[tuple[Notice, QFrame]] = []
        self._box = column(spacing=4)
        self.setLayout(self._box)
        self.hide()

    @property
    def notices(self) -> list[Notice]:
        return [notice for notice, _ in self._frames]

    def post(self, notice: Notice) -> None:
        for earlier, frame in list(self._frames):
            if earlier.text == notice.text or (notice.topic and earlier.topic == notice.topic):
                self._dismiss(frame)
        if notice.text:
            frame = self._frame_for(notice)
            self._frames.append((notice, frame))
            self._box.addWidget(frame)
            self._show_newest()

    def _frame_for(self, notice: Notice) -> QFrame:
        frame = QFrame()
        frame.setProperty("kind", "notice")
        frame.setProperty("tone", notice.tone)
        is_long = len(notice.text) > _MOST_CHARACTERS
        text = label(notice.text[:_MOST_CHARACTERS] + "…" * is_long, wrap=True)
        text.setToolTip(plain_tip(notice.text) if is_long else "")

        def acting(action: Callable[[], object]) -> Callable[[], object]:
            return lambda: (self._dismiss(frame), action())  # type: ignore[func-returns-value]

        actions = [button(name, acting(action)) for name, action in notice.actions.items()]
        layout = row((text, 1), *actions, button("Close", lambda: self._dismiss(frame)))
        layout.setContentsMargins(12, 5, 6, 5)
        frame.setLayout(layout)
        if notice.tone == "good" and not notice.actions:
            QTimer.singleShot(_GOOD_NEWS_MS, frame, lambda: self._dismiss(frame))
        return frame

    def _dismiss(self, frame: QFrame) -> None:
        self._frames = [pair for pair in self._frames if pair[1] is not frame]
        frame.hide()
        frame.deleteLater()
        self._show_newest()

    def _show_newest(self) -> None:
        """Older ones wait behind, and come back as the newer are closed."""
        for age, (_, frame) in enumerate(reversed(self._frames)):
            frame.setVisible(age < _MOST_SHOWN)
        self.setVisible(bool(self._frames))
