"""Starts the instrument's process and talks to it."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from enose_gui.acquisition import messages as m
from enose_gui.folders import log_path
from enose_gui.workers import IS_FROZEN

FROZEN_FLAG = "--instrument-process"
UNSAFE = "The outputs could not be switched off: check the pump and the valve."


def _command() -> list[str]:
    if IS_FROZEN:  # the console program, since the windowed one has no standard streams
        return [str(Path(sys.executable).with_stem("enose")), FROZEN_FLAG]
    return [sys.executable, "-P", "-m", "enose_gui.acquisition.process"]


class InstrumentLink:
    """No method blocks unless it is asked to wait."""

    def __init__(self, source: m.Source) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
            flags |= subprocess.ABOVE_NORMAL_PRIORITY_CLASS
        # A session of its own: Ctrl+C or a closed terminal must not reach it before it can save.
        with log_path("instrument").open("ab") as log:
            self.process = subprocess.Popen(
                _command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
                creationflags=flags,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            )
        self._commands: queue.SimpleQueue[m.Source | m.Command | None] = queue.SimpleQueue()
        self._reports: queue.SimpleQueue[m.Report] = queue.SimpleQueue()
        self._commands.put(source)
        self._sender = threading.Thread(target=self._send_all, daemon=True)
        self._sender.start()
        threading.Thread(target=self._receive_all, daemon=True).start()

    def send(self, command: m.Command) -> None:
        self._commands.put(command)

    def receive(self, wait_s: float = 0.0) -> list[m.Report]:
        reports = []
        with suppress(queue.Empty):
            reports.append(self._reports.get(timeout=wait_s) if wait_s else self._reports.get_nowait())
            while True:
                reports.append(self._reports.get_nowait())
        return reports

    def leave(self, finish: bool = False, wait_s: float = 0.0) -> None:
        """The process finishes a cycle whose exposure has begun, sets the safe state and ends."""
        self._commands.put(m.Leave(finish))
        self._commands.put(None)
        self._sender.join(timeout=2)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(wait_s)

    @classmethod
    def make_safe(cls, source: m.Source) -> str:
        """After the instrument's process has died, a new one sets the safe state. Gives any failure."""
        link = cls(source)
        link.send(m.Connect())
        link.leave(wait_s=30)
        faults = [report.message for report in link.receive(wait_s=1) if isinstance(report, m.Fault)]
        return f"{UNSAFE} {faults[0]}" if faults else ""

    def _send_all(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            while (item := self._commands.get()) is not None:
                pipe.write(pickle.dumps(item))
                pipe.flush()

    def _receive_all(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self.process.stdout as pipe:
            while True:
                self._reports.put(pickle.load(pipe))
        self.process.wait()
        self._commands.put(None)
        self._reports.put(m.Gone())
