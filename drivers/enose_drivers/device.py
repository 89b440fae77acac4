"""What the cycle runner needs from an instrument."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from enose_drivers.rig import Rig

Floats = NDArray[np.floating[Any]]
Clock = Literal["device", "arrival", "file", "samples"]

READ_INTERVAL_S = 0.05
TIME_TOLERANCE_S = 1e-6


@dataclass(frozen=True)
class Block:
    """Consecutive readings. Time is the device's, in seconds since it was opened."""

    time_s: Floats
    values: Floats  # samples x channels
    end_s: float  # every sample before this time has now been delivered


class Device(ABC):
    clock: Clock = "device"
    simulated = False
    can_hang = True

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.delivered_s = 0.0
        self.period_s = 1 / (rig.rate_hz or 1.0)
        self.rejected_lines = 0
        self.warnings: list[str] = []  # whoever owns the device takes these and tells the user

    @abstractmethod
    def read(self, until_s: float) -> Block:
        """The next readings, maybe none, within about 0.1 s. Stops short of `until_s` where it can."""

    @abstractmethod
    def set_outputs(self, states: Mapping[str, bool]) -> None:
        """Switch every output of the rig, or raise DeviceError."""

    def now_s(self) -> float:
        """The device's time at this instant, which is ahead of `delivered_s` while readings are queued."""
        return self.delivered_s

    def close(self) -> None:  # noqa: B027 (optional hook)
        """Release the device. The caller has already set the safe state."""

    def begin_cycle(self, sample: str) -> None:  # noqa: B027 (optional hook)
        """For devices with no real sample to smell: a cycle on `sample` starts now."""

    def set_speed(self, speed: float) -> None:  # noqa: B027 (optional hook)
        """For devices with no real clock: run `speed` times faster than life, or flat out at 0."""

    def ambient(self) -> tuple[float, float] | None:
        """Temperature in degrees Celsius and relative humidity in percent, where the device knows them."""
        return None

    def _nothing(self) -> Block:
        return Block(np.empty(0), np.empty((0, len(self.rig.channels))), self.delivered_s)


class PacedDevice(Device):
    """A device that makes its own time, at any speed."""

    FLAT_OUT_BLOCK_S = 40.0
    can_hang = False

    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        self._speed = 1.0
        self._due_s = 0.0
        self._last_read = time.perf_counter()

    def set_speed(self, speed: float) -> None:
        if speed != self._speed:
            self._speed, self._due_s, self._last_read = speed, self.delivered_s, time.perf_counter()

    def _wait_for_block(self, until_s: float) -> float:
        """Sleep as a real device would, and give the time up to which samples are due."""
        if self._speed == 0:
            self._due_s = min(until_s, max(self._due_s, self.delivered_s) + self.FLAT_OUT_BLOCK_S)
            return self._due_s
        pause_s = min(READ_INTERVAL_S, (until_s - self._due_s) / self._speed)
        time.sleep(max(0.0, self._last_read + pause_s - time.perf_counter()))
        now = time.perf_counter()
        self._due_s += (now - self._last_read) * self._speed
        self._last_read = now
        return min(until_s, self._due_s, self.delivered_s + self.FLAT_OUT_BLOCK_S)
