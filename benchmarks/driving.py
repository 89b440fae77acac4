"""Works the real window from a script."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from enose_gui.storage.study import Study
from enose_gui.ui.app import tune_interpreter
from enose_gui.ui.window import MainWindow


def wait(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    QTimer.singleShot(240_000, loop, lambda: loop.exit(1))
    if loop.exec():
        raise TimeoutError


def pause(duration_s: float) -> None:
    end = time.perf_counter() + duration_s
    wait(lambda: time.perf_counter() > end)


def settle(window: MainWindow) -> None:
    wait(lambda: not window.workspace.tasks.running)


def open_window(study: Study) -> MainWindow:
    _app = QApplication.instance() or QApplication([])
    window = MainWindow()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 730)
    window.show()
    window.open_study(study.folder)
    settle(window)
    tune_interpreter()
    return window


def go(window: MainWindow, name: str) -> Any:
    window.show_page(name)
    settle(window)
    return window.page(name)


class StallMeter:
    """The longest time for which the window handled no event."""

    def __init__(self) -> None:
        self.gaps_ms: list[float] = []
        self._last = time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.gaps_ms.append(1000 * (now - self._last))
        self._last = now

    def stop(self) -> float:
        self._timer.stop()
        return max(self.gaps_ms)
