"""Runs slow jobs on worker threads, and hands their results back on the window's."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from enose_gui.jobs import Cancelled, Job
from enose_gui.messages import explain

T = TypeVar("T")


@dataclass(eq=False)
class Task:
    title: str
    topic: str
    job: Job
    thread: threading.Thread
    stage: str = ""
    fraction: float = 0.0


class Tasks(QObject):
    changed = Signal()
    failed = Signal(str)
    _call = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: list[Task] = []
        self._call.connect(self._run_here, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[Job], T],
        on_done: Callable[[T], object],
        *,
        title: str = "",
        topic: str = "",
        isolated: bool = False,
        on_error: Callable[[str], object] | None = None,
        finally_: Callable[[], object] = lambda: None,
    ) -> None:
        """A task with a `title` shows in the status bar. A new task replaces a running one on its `topic`."""
        self.cancel(topic)

        def on_progress(stage: str, fraction: float) -> None:
            if title and (stage != task.stage or abs(fraction - task.fraction) >= 0.01):
                task.stage, task.fraction = stage, fraction
                self.later(self.changed.emit)

        def body() -> None:
            try:
                result = work(task.job)
            except Cancelled:
                self.later(lambda: self._end(task, lambda: None))
            except Exception as error:
                message = explain(error)
                self.later(lambda: self._end(task, lambda: (on_error or self.failed.emit)(message)))
            else:
                self.later(lambda: self._end(task, lambda: on_done(result)))
            self.later(finally_)

        task = Task(title, topic, Job(on_progress, isolated), threading.Thread(target=body, daemon=True))
        self.running.append(task)
        task.thread.start()
        self.changed.emit()

    def later(self, action: Callable[[], Any]) -> None:
        """From any thread: do this on the window's."""
        self._call.emit(action)

    def is_running(self, topic: str) -> bool:
        return any(task.topic == topic for task in self.running)

    def cancel(self, topic: str) -> None:
        """What the task still returns is dropped."""
        for task in self.running:
            if topic and task.topic == topic:
                task.job.cancel()
                task.topic, task.title = "dropped", ""
                self.changed.emit()

    def shut_down(self) -> None:
        for task in self.running:
            task.job.cancel()
            task.topic = "dropped"
        for task in self.running:
            task.thread.join(timeout=5)

    def _run_here(self, action: Callable[[], Any]) -> None:
        action()

    def _end(self, task: Task, deliver: Callable[[], object]) -> None:
        self.running.remove(task)
        if task.topic != "dropped":
            deliver()
        self.changed.emit()
