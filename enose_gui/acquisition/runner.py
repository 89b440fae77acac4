"""Steps a device through a protocol, on the device's own clock."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import TIME_TOLERANCE_S, Block, Device, Floats
from enose_drivers.errors import DeviceError
from enose_gui.protocol import Protocol
from enose_gui.response.steadiness import WINDOW_S, steadiness
from enose_gui.session import Event
from enose_gui.storage.recording import Ending, JournalEntry, Noted, Switched

SILENCE_LIMIT_S = 5.0
_LATE_SWITCH_S = 0.5
_LOOK_INTERVAL_S = 5.0


@dataclass(frozen=True)
class Progress:
    """`bounds_s` holds each phase's start and the last one's end, in seconds since the cycle began."""

    protocol: Protocol
    phase_index: int
    elapsed_s: float
    bounds_s: tuple[float, ...]
    injection_ahead: bool
    awaiting_injection: bool
    exposed: bool

    @property
    def remaining_s(self) -> float:
        return max(0.0, self.bounds_s[self.phase_index + 1] - self.elapsed_s)


class Watchdog:
    """A hung device raises nothing, and its clock stands still, so this one uses the PC's."""

    def __init__(self, device: Device) -> None:
        self._limit_s = max(SILENCE_LIMIT_S, 3 * device.period_s) if device.can_hang else math.inf
        self._last_heard = time.monotonic()

    def check(self, block: Block) -> None:
        if len(block.time_s):
            self._last_heard = time.monotonic()
        elif time.monotonic() - self._last_heard > self._limit_s:
            raise DeviceError(f"The device sent nothing for {self._limit_s:g} s. Check its cable and power.")


class CycleRunner:
    """Call `start`, then `step` until `finished`. Whoever owns the device sets the safe state afterwards."""

    def __init__(
        self,
        device: Device,
        protocol: Protocol,
        record: Callable[[JournalEntry], None],
        manual: bool = False,
        earlier_baseline: Floats | None = None,
    ) -> None:
        self._device, self._protocol, self._record = device, protocol, record
        self._manual = manual
        self.baseline = earlier_baseline  # after a wash that ran until steady, that wash's
        self._recent: deque[Block] = deque()
        self._next_look_s = 0.0
        self._watchdog = Watchdog(device)
        self._starts_s: list[float] = []
        self._end_s = 0.0
        self._injected = False
        self.zero_s = device.now_s()
        self.outputs = device.rig.safe_state
        self.finished = False

    def start(self) -> None:
        self._enter_next_phase(self.zero_s)

    def step(self) -> Block:
        watching = self._protocol.phases[len(self._starts_s) - 1].until_steady and not self._phase_is_over
        until_s = min(self._end_s, self._next_look_s) if watching else self._end_s
        block = self._device.read(math.inf if self.awaiting_injection else until_s)
        self._watchdog.check(block)
        if len(block.time_s):
            self._record(block)
            if watching:
                self._end_if_steady(block)
        if self._phase_is_over and not self._injection_ahead:
            if len(self._starts_s) < len(self._protocol.phases):
                self._enter_next_phase(self._end_s)
            else:
                self._finish(Ending(self._end_s))
        return block

    def inject(self) -> None:
        """Taken even before the wash is over: the sample may already be in the chamber."""
        if self._injection_ahead:
            self._injected = True
            early_s = self._end_s - self._device.now_s()
            self._log(Event(self._device.now_s(), "inject", f"{early_s:.0f} s early" if early_s >= 1 else ""))
            self._enter_next_phase(self._device.now_s())

    def extend(self, seconds: float) -> None:
        """Only before the exposure: a longer exposure would make the session unlike the others."""
        if not self.exposed:
            self._end_s = max(self._end_s, self._device.delivered_s) + seconds
            self._next_look_s = max(self._next_look_s, self._device.delivered_s) + seconds
            self._log(Event(self._device.now_s(), "extend", f"{seconds:g} s"))

    def note(self, text: str, elapsed_s: float | None = None) -> None:
        self._log(Event(self._device.delivered_s if elapsed_s is None else self.zero_s + elapsed_s, "note", text))

    def remark(self, text: str) -> None:
        self._log(Event(self._device.delivered_s, "info", text))

    def stop(self, reason: str) -> None:
        if not self.finished:
            self._finish(Ending(self._device.delivered_s, reason))

    @property
    def exposed(self) -> bool:
        return len(self._starts_s) > self._protocol.exposure_index

    @property
    def awaiting_injection(self) -> bool:
        return self._injection_ahead and self._phase_is_over

    def progress(self) -> Progress:
        bounds_s = [*self._starts_s, max(self._end_s, self._device.delivered_s)]
        for phase in self._protocol.phases[len(self._starts_s) :]:
            bounds_s.append(bounds_s[-1] + phase.duration_s)
        return Progress(
            self._protocol,
            len(self._starts_s) - 1,
            self._device.delivered_s - self.zero_s,
            tuple(bound - self.zero_s for bound in bounds_s),
            self._injection_ahead,
            self.awaiting_injection,
            self.exposed,
        )

    @property
    def _injection_ahead(self) -> bool:
        return self._manual and not self._injected and len(self._starts_s) == self._protocol.exposure_index

    @property
    def _phase_is_over(self) -> bool:
        return self._device.delivered_s >= self._end_s - TIME_TOLERANCE_S

    def _end_if_steady(self, block: Block) -> None:
        self._recent.append(block)
        while self._recent[0].end_s <= block.end_s - WINDOW_S + TIME_TOLERANCE_S:
            self._recent.popleft()
        if block.end_s < self._next_look_s - TIME_TOLERANCE_S:
            return
        self._next_look_s = block.end_s + _LOOK_INTERVAL_S
        time_s, values = (np.concatenate([getattr(b, part) for b in self._recent]) for part in ("time_s", "values"))
        found = steadiness(self._device.rig, time_s, values)
        is_long_enough = block.end_s - self._starts_s[-1] >= max(
            WINDOW_S, self._protocol.phases[len(self._starts_s) - 1].baseline_s
        )
        if found and is_long_enough and (found.is_back(self.baseline) or self._next_look_s > self._end_s):
            if self._next_look_s <= self._end_s:
                self._end_s = block.end_s
            self.baseline = found.level

    def _enter_next_phase(self, planned_s: float) -> None:
        self._recent.clear()
        phase = self._protocol.phases[len(self._starts_s)]
        self.outputs = {name: phase.outputs.get(name, safe) for name, safe in self._device.rig.safe_state.items()}
        self._device.set_outputs(self.outputs)
        actual_s = self._device.now_s()
        self._starts_s.append(actual_s)
        self._next_look_s = actual_s + _LOOK_INTERVAL_S
        # Small delays must not add up over the cycle, and a long one must not shorten this phase.
        self._end_s = (actual_s if actual_s - planned_s > _LATE_SWITCH_S else planned_s) + phase.duration_s
        self._record(Switched(phase, planned_s, actual_s))

    def _log(self, event: Event) -> None:
        self._record(Noted(event))

    def _finish(self, ending: Ending) -> None:
        self.finished = True
        self._record(ending)
