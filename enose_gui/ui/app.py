"""Starts the window."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from enose_gui.messages import explain
from enose_gui.ui.preferences import preferences
from enose_gui.ui.window import MainWindow


def tune_interpreter() -> None:
    """Keeps worker threads and the garbage collector from stalling the window."""
    # Drawing gives up and retakes the GIL many times a frame, and waits this long for it each time.
    sys.setswitchinterval(0.0002)
    threadpool_limits(1)  # spinning BLAS threads would take the window's core
    gc.freeze()


def run(study: Path | None, model: Path | None = None) -> int:
    app = QApplication.instance() or QApplication(["enose"])
    app.setApplicationName("E-nose")
    window = MainWindow()

    def on_error(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        window.workspace.tell(explain(error), "bad", "error")

    def on_signal(number: int, frame: object) -> None:
        # As when the window is killed, a cycle whose exposure has begun finishes and is saved.
        cycle = window.bench.status.cycle
        window.leave(finish=bool(cycle and cycle.exposed))
        app.exit(0)

    sys.excepthook = on_error
    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    heartbeat = QTimer(interval=200)  # Python sees a signal only while it runs
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.show()
    if model:
        preferences().setValue("operator_model", str(model.resolve()))
    last = str(preferences().value("study", ""))
    if study or (last and Path(last).is_dir()):
        window.open_study(study or Path(last))
    else:
        window.workspace.recover()
    window.workspace.opened.connect(tune_interpreter)
    return app.exec()
