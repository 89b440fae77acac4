"""The instrument's process. Commands come on standard input and reports go to standard output.

Neither pipe can block the cycle: each has a thread of its own. When the input closes, the program
that started this one is gone, and the instrument is told to leave.
"""

import os
import pickle
import queue
import signal
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

from enose_gui.acquisition import messages as m
from enose_gui.acquisition.instrument import Instrument
from enose_gui.folders import start_logging

_MOST_QUEUED = 2000  # beyond this the window is frozen, and display data is dropped


def main() -> None:
    start_logging("instrument")
    # Copies of the descriptors, so that a library's stray print cannot corrupt the reports.
    commands_in, reports_out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    commands: queue.SimpleQueue[m.Command] = queue.SimpleQueue()
    reports: queue.SimpleQueue[m.Report | None] = queue.SimpleQueue()

    def on_signal(number: int, frame: object) -> None:
        commands.put(m.Stop("the instrument's process was told to end"))
        commands.put(m.Leave())

    def report(item: m.Report) -> None:
        if reports.qsize() < _MOST_QUEUED or not isinstance(item, m.Readings | m.Status):
            reports.put(item)

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGINT, on_signal)
    source = pickle.load(commands_in)
    threading.Thread(target=_receive, args=(commands_in, commands), daemon=True).start()
    sender = threading.Thread(target=_send, args=(reports_out, reports), daemon=True)
    sender.start()
    instrument = Instrument(source, report)
    try:
        while not instrument.done:
            if commands.empty():
                instrument.step()
            else:
                instrument.obey(commands.get())
    finally:
        instrument.shut_down()
        reports.put(None)
        sender.join(timeout=2)
    sys.stderr.flush()
    os._exit(0)  # the receiving thread may still hold the input, which a normal exit would wait for


def _receive(pipe: BinaryIO, commands: "queue.SimpleQueue[m.Command]") -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            commands.put(pickle.load(pipe))
    commands.put(m.Leave())


def _send(pipe: BinaryIO, reports: "queue.SimpleQueue[m.Report | None]") -> None:
    while (item := reports.get()) is not None:
        with suppress(OSError):
            pipe.write(pickle.dumps(item))
            pipe.flush()


if __name__ == "__main__":
    main()
