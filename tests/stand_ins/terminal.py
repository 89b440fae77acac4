"""A board that prints lines on a pseudo-terminal."""

import contextlib
import os
import threading
import time


def open_terminal():
    import tty

    near, far = os.openpty()
    tty.setraw(far)
    os.set_blocking(near, False)
    return near, far, os.ttyname(far)


class LineBoard:
    """Prints `line(n)` every `period_s`, and keeps what it is sent."""

    def __init__(self, line, period_s=0.02):
        self.line, self._period_s = line, period_s
        self._near, self._far, self.port = open_terminal()
        self.received, self.count = b"", 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        due = time.monotonic()
        while not self._stopping.wait(max(0, due - time.monotonic())):
            with contextlib.suppress(OSError):
                os.write(self._near, self.line(self.count).encode())
            with contextlib.suppress(OSError):
                self.received += os.read(self._near, 1000)
            self.count += 1
            due += self._period_s

    def unplug(self):
        if not self._stopping.is_set():
            self._stopping.set()
            self._thread.join()
            os.close(self._near)
            os.close(self._far)
