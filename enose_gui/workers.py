"""Low-priority worker processes, shared by all jobs."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from typing import Any, TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

_MOST_WORKERS = 8
_IDLE_S = 600
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # Or glibc hands each session's arrays back to the system, which costs a third of the reading time.
    **dict.fromkeys(("MALLOC_TOP_PAD_", "MALLOC_MMAP_THRESHOLD_"), str(16 * 2**20)),
}


class Pool:
    """Starts when first used. `generation` counts how often it was stopped."""

    def __init__(self) -> None:
        self.size = min(os.cpu_count() or 1, _MOST_WORKERS)
        self.generation = 0
        self._executor: Any = None
        self._lock = threading.Lock()

    def submit(self, function: Callable[[In], Out], items: Sequence[In]) -> Future[list[Out]]:
        from joblib.externals.loky import ProcessPoolExecutor

        with self._lock:
            if self._executor:
                try:
                    return self._executor.submit(_run_all, function, items)
                except BrokenExecutor:
                    pass
            self._executor = ProcessPoolExecutor(
                self.size, timeout=_IDLE_S, initializer=_become_worker, env=_ENVIRONMENT
            )
            return self._executor.submit(_run_all, function, items)

    def stop(self) -> None:
        with self._lock:
            if self._executor:
                self.generation += 1
                self._executor.shutdown(wait=True, kill_workers=True)
                self._executor = None


POOL = Pool()


def _run_all(function: Callable[[In], Out], items: Sequence[In]) -> list[Out]:
    return [function(item) for item in items]


def _become_worker() -> None:
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    this = psutil.Process()
    if sys.platform == "win32":
        this.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        this.nice(19)
    parent = this.parent()

    def leave_with_parent() -> None:
        while parent and parent.is_running():
            time.sleep(1)
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()
