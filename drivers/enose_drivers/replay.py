"""Plays a recording as if it were being measured."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import TIME_TOLERANCE_S, Block, Clock, Floats, PacedDevice
from enose_drivers.rig import Rig


@dataclass(frozen=True)
class Tape:
    """`edges_s` holds each row's time from 0, then the time at which the last row ends."""

    edges_s: Floats
    values: Floats
    clock: Clock
    simulated: bool


class Replay(PacedDevice):
    """Silent until a cycle begins; each cycle plays the tape from its start."""

    def __init__(self, rig: Rig, tape: Tape) -> None:
        super().__init__(rig)
        self.clock, self.simulated = tape.clock, tape.simulated
        self._tape = tape
        self._edges_s = tape.edges_s
        self._row = len(tape.values)

    def begin_cycle(self, sample: str) -> None:
        self._edges_s = self._tape.edges_s + self.delivered_s
        self._due_s = self.delivered_s
        self._row = 0

    def set_outputs(self, states: Mapping[str, bool]) -> None:
        """A recording cannot react."""

    def read(self, until_s: float) -> Block:
        due_s = self._wait_for_block(until_s)
        start = self._row
        stop = int(np.searchsorted(self._edges_s[:-1], due_s - TIME_TOLERANCE_S))
        if stop <= start:
            return self._nothing()
        self._row, self.delivered_s = stop, float(self._edges_s[stop])
        return Block(self._edges_s[start:stop], self._tape.values[start:stop], self.delivered_s)
