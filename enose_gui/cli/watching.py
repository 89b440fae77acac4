"""Follows a cycle in the terminal."""

import os
import signal
import sys
import threading

from enose_gui.acquisition import messages as m
from enose_gui.cli.common import show_progress, tell
from enose_gui.messages import minutes_and_seconds
from enose_gui.workflows.measuring import Watcher


def _forget_typed_keys() -> None:
    """An Enter during the wash must not start the exposure. Input from a pipe is meant, and stays."""
    if not os.isatty(0):
        return
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(0, termios.TCIFLUSH)


def terminal_watcher() -> Watcher:
    """Shows the countdown. Enter injects; Ctrl+C and SIGTERM stop the cycle and save it."""

    announced: set[object] = set()

    def wait_for_enter() -> None:
        pressed = os.read(0, 1024)  # not sys.stdin, whose lock would be held at exit
        watcher.commands.append(m.Inject() if pressed else m.Stop("there is no keyboard to confirm the injection"))

    def on_status(status: m.Status) -> None:
        if not (cycle := status.cycle):
            return
        phase = cycle.protocol.phases[cycle.phase_index]
        show_progress(f"{phase.name} {minutes_and_seconds(cycle.remaining_s)}")
        moment = (status.session_id, cycle.phase_index, cycle.awaiting_injection)
        if moment in announced:
            return
        announced.add(moment)
        if cycle.awaiting_injection:
            _forget_typed_keys()
            tell("\aInject the sample and press Enter.")
            threading.Thread(target=wait_for_enter, daemon=True).start()
        elif phase.prompt:
            tell(f"\a{phase.name}: {phase.prompt}")

    watcher = Watcher(on_status, tell)
    for number, reason in ((signal.SIGINT, "stopped by the operator"), (signal.SIGTERM, "the program was told to end")):
        signal.signal(number, lambda *_, reason=reason: watcher.commands.append(m.Stop(reason)))
    return watcher
