"""An Arduino that runs drivers/firmware/enose/enose.ino. The sketch's head describes the messages."""

import time
from collections.abc import Mapping

import numpy as np

from enose_drivers.device import READ_INTERVAL_S, Block, Device
from enose_drivers.errors import DeviceError
from enose_drivers.firmware_protocol import decode, encode
from enose_drivers.listening import SILENT_PATIENCE_S
from enose_drivers.rig import Rig
from enose_drivers.serial_port import LinePort, PortOptions

PROTOCOL_VERSION = "1"
OUTPUT_PINS = ("D2", "D3", "D4", "D5")
FULL_SCALE_COUNTS = 1023
_KEEPALIVE_S = 0.5
_ANSWER_S = 0.4
_TRIES = 4
_LINE_SHARE = 0.7  # of the serial line that readings may fill


def open_rig(rig: Rig) -> "FirmwareBoard":
    port = LinePort(rig.options_as(PortOptions))
    try:
        return FirmwareBoard(rig, port)
    except BaseException:
        port.close()
        raise


class FirmwareBoard(Device):
    def __init__(self, rig: Rig, port: LinePort) -> None:
        super().__init__(rig)
        self.port = port
        self._pending: list[list[int]] = []
        self._running = False
        self._levels: int | None = None
        self._command = self._next_sequence = 0
        self._last_sent = 0.0
        inputs = [f"A{number}" for number in range(self._identify())]
        wanted = [channel.input.upper() or f"A{place}" for place, channel in enumerate(rig.channels)]
        self._wired = [output for output in rig.outputs if output.line]
        for name, known in (
            *((name, inputs) for name in wanted),
            *((o.line.upper(), OUTPUT_PINS) for o in self._wired),
        ):
            if name not in known:
                raise DeviceError(f"The board on {port.name} has no {name}. It has {known[0]} to {known[-1]}.")
        self._columns = [inputs.index(name) for name in wanted]
        self._width = max(self._columns) + 1
        fastest_hz = _LINE_SHARE * port.baud / 10 / (22 + 5 * self._width)
        if rig.rate_hz is None or not 1 <= rig.rate_hz <= fastest_hz:
            raise DeviceError(f"With {self._width} inputs, the board needs a rate_hz from 1 to {fastest_hz:.0f}.")
        period_us = round(1e6 / rig.rate_hz)
        self.period_s = period_us / 1e6
        self._ask("R", period_us, self._width, self._mask(rig.safe_state))

    def read(self, until_s: float) -> Block:
        end = time.perf_counter() + READ_INTERVAL_S
        if time.perf_counter() - self._last_sent > _KEEPALIVE_S:
            self._send("K")
        while time.perf_counter() < end and not (
            self._pending and self._pending[-1][0] >= until_s / self.period_s - 1.001
        ):
            self._receive()
        if not self._pending:
            return self._nothing()
        rows, self._pending = np.array(self._pending), []
        self.delivered_s = float((rows[-1, 0] + 1) * self.period_s)
        return Block(rows[:, 0] * self.period_s, rows[:, 1:][:, self._columns].astype(np.float32), self.delivered_s)

    def set_outputs(self, states: Mapping[str, bool]) -> None:
        levels, self._levels = self._mask(states), None
        self._ask("O", levels)
        self._levels = levels

    def now_s(self) -> float:
        return max(self.delivered_s, self._next_sequence * self.period_s)

    def close(self) -> None:
        self.port.close()

    def _mask(self, states: Mapping[str, bool]) -> int:
        return sum((states[o.name] != o.active_low) << OUTPUT_PINS.index(o.line.upper()) for o in self._wired)

    def _identify(self) -> int:
        """The number of inputs. A board that has restarted says hello by itself, and one that has not, soon."""
        deadline = time.perf_counter() + SILENT_PATIENCE_S
        while time.perf_counter() < deadline:
            for _, text in self.port.lines():
                if (fields := decode(text)) and fields[0] == "H":
                    if fields[1] != PROTOCOL_VERSION:
                        raise DeviceError(
                            f"The board on {self.port.name} runs another version of the sketch. Upload it again."
                        )
                    return int(fields[2])
                if fields:
                    self._send("I")
        raise DeviceError(f"The board on {self.port.name} does not answer. Check that it runs the E-nose sketch.")

    def _send(self, *fields: object) -> None:
        self.port.send(encode(*fields))
        self._last_sent = time.perf_counter()

    def _ask(self, kind: str, *arguments: int) -> None:
        self._command = self._command % 9999 + 1
        for _ in range(_TRIES):
            self._send(kind, self._command, *arguments)
            deadline = time.perf_counter() + _ANSWER_S
            while time.perf_counter() < deadline:
                if self._receive():
                    return
        raise DeviceError(f"The board on {self.port.name} did not confirm a command. Check its cable and power.")

    def _receive(self) -> bool:
        """Keeps the readings that have come. True if the newest command was confirmed."""
        confirmed = False
        for _, text in self.port.lines():
            match decode(text):
                case ["A", command, sequence] if int(command) == self._command:
                    confirmed, self._running, self._next_sequence = True, True, int(sequence)
                case ["D", sequence, levels, *counts] if self._running and len(counts) == self._width:
                    if self._levels not in (None, int(levels)):
                        raise DeviceError("The board switched to its safe state, because the PC was silent for 3 s.")
                    self._pending.append([int(sequence), *map(int, counts)])
                case ["H", *_] if self._running:
                    raise DeviceError(f"The board on {self.port.name} has restarted. Check its power.")
                case None:
                    self.rejected_lines += 1
        return confirmed
