"""The bench's function keys."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QWindow

from enose_gui.acquisition import messages as m
from enose_gui.ui.bench import Bench
from enose_gui.ui.widgets.phase_panel import EXTEND_KEY, EXTENSION_S, INJECT_KEY, NOTE_KEY, START_KEY


class BenchKeys(QObject):
    """Takes them before any widget does. A shortcut would go dead under a completion list or a dialog."""

    def __init__(self, parent: QObject, bench: Bench, start: Callable[[], object], note: Callable[[], object]) -> None:
        super().__init__(parent)
        actions: dict[str, Callable[[], object]] = {
            INJECT_KEY: lambda: bench.send(m.Inject()),
            EXTEND_KEY: lambda: bench.send(m.Extend(EXTENSION_S)),
            NOTE_KEY: lambda: bench.order and not QGuiApplication.modalWindow() and note(),
            START_KEY: lambda: QGuiApplication.modalWindow() or start(),
        }
        self._actions = {QKeySequence(key)[0].key().value: action for key, action in actions.items()}  # type: ignore[index]
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.focusWindowChanged.connect(self._watch)

    def remove(self) -> None:
        self._actions = {}

    def _watch(self, window: QWindow | None) -> None:
        """Keys reach the focused native window first, so filtering those is enough, and cheap."""
        if window:
            window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in self._actions:
            if not event.isAutoRepeat():
                self._actions[event.key()]()
            return True
        return False
