"""Whole lines from a serial port."""

import errno
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import serial
from msgspec import Meta

from enose_drivers.errors import DeviceError
from enose_drivers.toml_files import Settings

_LONGEST_LINE = 8192
_POLL_S = 0.01


class PortOptions(Settings, frozen=True):
    """A board is found by its `serial_number` where one port has it, and otherwise by `port`."""

    port: str
    # 1200 baud would start the bootloader of a Leonardo.
    baud: Annotated[int, Meta(gt=1200, le=4_000_000)] = 115_200
    serial_number: str = ""


@dataclass(frozen=True)
class PortInfo:
    port: str
    description: str
    serial_number: str


def list_ports() -> list[PortInfo]:
    """Opens none of them: that would restart their boards."""
    try:
        from serial.tools.list_ports import comports
    except (ImportError, AttributeError):  # as under Wine
        return []
    ports = sorted(comports(), key=lambda port: (port.vid is None, port.device))
    return [PortInfo(port.device, port.description, port.serial_number or "") for port in ports]


class LinePort:
    def __init__(self, options: PortOptions) -> None:
        same = (
            [info.port for info in list_ports() if info.serial_number == options.serial_number]
            if options.serial_number
            else []
        )
        self.name = same[0] if len(same) == 1 else options.port
        self.recent: deque[str] = deque(maxlen=40)
        self.unreadable = 0  # bytes that are not text, as at a wrong baud rate
        self._pending = b""
        self._mid_line = True  # the port may have opened in the middle of one
        try:
            self._port = serial.Serial(self.name, options.baud, timeout=_POLL_S, write_timeout=1, exclusive=True)
        except (OSError, ValueError) as error:
            raise DeviceError(self._why_closed(error)) from error
        if sys.platform == "win32":
            self._port.set_buffer_size(rx_size=2**18)

    def lines(self) -> list[tuple[float, str]]:
        """Each line that has ended since the last call, with the PC's time of its arrival."""
        asked = time.perf_counter()
        try:
            chunk = self._port.read(max(1, self._port.in_waiting))
        except OSError as error:
            raise self._lost() from error
        arrived = max(time.perf_counter(), asked + 1e-6)
        self.unreadable += chunk.count(0) + chunk.decode(errors="replace").count("\ufffd")
        *ended, self._pending = (self._pending + chunk).replace(b"\r", b"\n").split(b"\n")
        if ended and self._mid_line:
            self._mid_line, ended = False, ended[1:]
        if len(self._pending) > _LONGEST_LINE:
            self._pending, self._mid_line = b"", True
        texts = [line.decode(errors="replace") for line in ended if line.strip()]
        self.recent.extend(texts)
        return [(arrived, text) for text in texts]

    def send(self, line: str) -> None:
        try:
            self._port.write(line.encode() + b"\n")
        except OSError as error:
            raise self._lost() from error

    def set_baud(self, baud: int) -> None:
        try:
            self._port.baudrate = baud
        except OSError as error:
            raise self._lost() from error
        self._pending, self._mid_line, self.unreadable = b"", True, 0

    @property
    def baud(self) -> int:
        return self._port.baudrate

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def _lost(self) -> DeviceError:
        return DeviceError(f"The board on {self.name} was unplugged or has failed. Plug it in again.")

    def _why_closed(self, error: Exception) -> str:
        code = getattr(error, "errno", None)
        if code in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in str(error):  # the latter on Windows
            return f"{self.name} is in use by another program, such as a serial monitor. Close that."
        if code == errno.EACCES:
            return f"You may not open {self.name}. On Linux, add yourself to the group dialout and log in again."
        ports = ", ".join(info.port for info in list_ports()) or "none"
        return f"Cannot open the serial port {self.name}. Check the cable. Ports found: {ports}."
