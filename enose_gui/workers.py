"""Low-priority worker processes, shared by all jobs."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

IS_FROZEN = getattr(sys, "frozen", False)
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
        with self._lock:
            if self._executor:
                with suppress(BrokenExecutor):
                    return self._executor.submit(_run_all, function, items)
            self._executor = _new_executor(self.size)
            return self._executor.submit(_run_all, function, items)

    def stop(self) -> None:
        with self._lock:
            executor, self._executor = self._executor, None
            if executor:
                self.generation += 1
                if IS_FROZEN:
                    for process in list((executor._processes or {}).values()):
                        process.kill()
                    executor.shutdown(cancel_futures=True)
                else:
                    executor.shutdown(kill_workers=True)


def _new_executor(size: int) -> Any:
    if IS_FROZEN:  # loky starts its helpers with `python -c`, which an installed program does not have
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        os.environ.update(_ENVIRONMENT)
        return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _become_worker)
    from joblib.externals import loky

    return loky.ProcessPoolExecutor(size, timeout=_IDLE_S, initializer=_become_worker, env=_ENVIRONMENT)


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
        with suppress(psutil.Error):
            while parent and parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()
