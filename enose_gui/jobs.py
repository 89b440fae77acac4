"""Progress and cancelling for anything slow."""

import math
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import lru_cache
from typing import Any, TypeVar

from enose_drivers.errors import EnoseError
from enose_gui.workers import POOL

In = TypeVar("In")
Out = TypeVar("Out")

WORTH_PROCESSES_S = 2.0  # starting them costs up to a second
_CANCEL_PATIENCE_S = 0.5


class Cancelled(EnoseError):
    def __init__(self) -> None:
        super().__init__("Cancelled.")


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> Any:
    """Finding them takes milliseconds, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class Job:
    """Handed to a slow function, which reports to it and is cancelled through it.

    An `isolated` job does all heavy work in other processes: in this one, the GIL and h5py's lock
    would stall a window. Other jobs move there only once the work proves long enough to gain.
    """

    def __init__(self, on_progress: Callable[[str, float], None] | None = None, isolated: bool = False) -> None:
        self._on_progress = on_progress
        self._isolated = isolated
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, stage: str, fraction: float) -> None:
        if self._cancelled.is_set():
            raise Cancelled
        if self._on_progress:
            self._on_progress(stage, fraction)

    def map(self, function: Callable[[In], Out], items: Sequence[In], stage: str) -> list[Out]:
        """`function` and the items must be picklable. The results are in the items' order."""
        results = [] if self._isolated else self._map_here(function, items, stage)
        if len(results) < len(items):
            results += self._map_in_workers(function, items, len(results), stage)
        self.report(stage, 1.0)
        return results

    def _map_here(self, function: Callable[[In], Out], items: Sequence[In], stage: str) -> list[Out]:
        if len(items) < 2:
            return [function(item) for item in items]
        results: list[Out] = []
        spent_s = 0.0
        # The matrices are small: more threads cost more than they give.
        with _thread_pools(len(sys.modules)).limit(limits=1):
            for done, item in enumerate(items):
                self.report(stage, done / len(items))
                left = len(items) - done
                if done > 1 and left > 1 and spent_s / (done - 1) * left > WORTH_PROCESSES_S:
                    break
                start = time.perf_counter()
                results.append(function(item))
                if done:  # the first item pays for imports
                    spent_s += time.perf_counter() - start
        return results

    def _map_in_workers(self, function: Callable[[In], Out], items: Sequence[In], first: int, stage: str) -> list[Out]:
        size = min(16, math.ceil((len(items) - first) / 40))
        waiting = list(range(first, len(items), size))[::-1]
        running: dict[Future[list[Out]], tuple[int, int]] = {}
        chunks: dict[int, list[Out]] = {}
        try:
            while waiting or running:
                self.report(stage, min(1.0, (first + size * len(chunks)) / len(items)))
                # A short queue leaves room for other jobs.
                while waiting and len(running) <= POOL.size:
                    start = waiting.pop()
                    running[POOL.submit(function, items[start : start + size])] = (start, POOL.generation)
                for future in wait(running, timeout=0.1, return_when=FIRST_COMPLETED).done:
                    start, generation = running.pop(future)
                    if generation != POOL.generation and (future.cancelled() or future.exception()):
                        waiting.append(start)  # another job's cancel took the workers
                    else:
                        chunks[start] = future.result()
        except BrokenExecutor as error:
            raise EnoseError("A worker process died, perhaps for lack of memory. Nothing was changed.") from error
        finally:
            if wait([future for future in running if not future.cancel()], timeout=_CANCEL_PATIENCE_S).not_done:
                POOL.stop()
        return [result for start in sorted(chunks) for result in chunks[start]]
