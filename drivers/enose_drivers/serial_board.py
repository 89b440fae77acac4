"""A board that prints its readings as lines of text, in whatever form its owner chose."""

import time
from collections.abc import Mapping

import numpy as np

from enose_drivers.device import READ_INTERVAL_S, Block, Device
from enose_drivers.errors import DeviceError
from enose_drivers.line_formats import FrameAssembler, parse_line
from enose_drivers.listening import Heard, listen
from enose_drivers.rig import Rig
from enose_drivers.roles import SECONDS, TimeUnit
from enose_drivers.serial_port import LinePort, PortOptions

_COUNTER_WRAP = 2**32
_WILD_JUMP_S = 3.0


class Options(PortOptions, frozen=True):
    """With no `time_field`, readings get the time of their arrival."""

    time_field: str = ""
    time_unit: TimeUnit = "ms"


def open_rig(rig: Rig) -> "SerialBoard":
    options = rig.options_as(Options)
    port = LinePort(options)
    try:
        return SerialBoard(rig, options, port, listen(port))
    except BaseException:
        port.close()
        raise


class SerialBoard(Device):
    def __init__(self, rig: Rig, options: Options, port: LinePort, heard: Heard) -> None:
        super().__init__(rig)
        if heard.arrivals is None or heard.frames is None:
            raise DeviceError(f'The board on {port.name} runs the E-nose sketch. Its rig needs driver = "firmware".')
        self.port, self._assembler = port, FrameAssembler(heard.shapes)
        self._time_column = _column(heard, options.time_field, port) if options.time_field else None
        self._time_unit_s = SECONDS[options.time_unit]
        others = [column for column in range(len(heard.fields)) if column != self._time_column]
        self._columns = [
            _column(heard, channel.input or channel.name, port, None if channel.input else others[place : place + 1])
            for place, channel in enumerate(rig.channels)
        ]
        self.clock = "arrival" if self._time_column is None else "device"
        self.period_s = float(np.ptp(heard.arrivals)) / (len(heard.arrivals) - 1)
        self._last_arrival, self._last_s = time.perf_counter(), 0.0
        self._last_stamp: float | None = None
        self._doubted = 0

    def read(self, until_s: float) -> Block:
        end, times_s = time.perf_counter() + READ_INTERVAL_S, []
        rows: list[list[float]] = []
        while time.perf_counter() < end and not (rows and self._last_s >= until_s):
            lines = self.port.lines()
            frames = [values for _, text in lines if (values := self._assembler.add(parse_line(text)))]
            for place, values in enumerate(frames):
                # Lines that come together were sent one after another.
                arrived = self._last_arrival + (lines[0][0] - self._last_arrival) / (len(frames) - place)
                if self._advance(arrived, values):
                    times_s.append(self._last_s)
                    rows.append([values[column] for column in self._columns])
        self.rejected_lines = self._assembler.rejected
        if not rows:
            return self._nothing()
        self.delivered_s = self._last_s + 1e-4
        return Block(np.array(times_s), np.array(rows), self.delivered_s)

    def set_outputs(self, states: Mapping[str, bool]) -> None:
        for output in self.rig.outputs:
            if output.on_command:
                self.port.send(output.on_command if states[output.name] else output.off_command)

    def now_s(self) -> float:
        return max(self.delivered_s, self._last_s + time.perf_counter() - self._last_arrival)

    def close(self) -> None:
        self.port.close()

    def _advance(self, arrived: float, values: list[float]) -> bool:
        """Move the clock to this frame. False if its time cannot be right, as when a digit was lost."""
        waited_s = step_s = max(arrived - self._last_arrival, 2e-4)
        if self._time_column is not None:
            stamp = values[self._time_column]
            if self._last_stamp is not None:
                step_s = (stamp - self._last_stamp) % _COUNTER_WRAP * self._time_unit_s
            if np.isnan(stamp) or not 0 < step_s < 2 * waited_s + self.period_s + _WILD_JUMP_S:
                self._assembler.rejected += 1
                self._doubted += 1
                if self._doubted > 3:
                    raise DeviceError(f"The clock of the board on {self.port.name} jumped: it has restarted.")
                return False
            self._last_stamp, self._doubted = stamp, 0
        self._last_arrival, self._last_s = arrived, self._last_s + step_s
        return True


def _column(heard: Heard, wanted: str, port: LinePort, by_place: list[int] | None = None) -> int:
    for known in (heard.fields, heard.names):
        folded = [name.casefold() for name in known]
        if wanted.casefold() in folded:
            return folded.index(wanted.casefold())
    if by_place and heard.names[0] == "1":  # a board that names its fields is never matched by position
        return by_place[0]
    raise DeviceError(f"The board on {port.name} sends no field '{wanted}'. It sends: {', '.join(heard.names)}.")
