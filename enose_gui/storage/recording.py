"""Turns the entries of a cycle into a session. Live saving and recovery both go through here."""

from collections import deque

import msgspec
import numpy as np
from msgspec.structs import replace

from enose_drivers.device import TIME_TOLERANCE_S, Block
from enose_gui.protocol import BASELINE, Phase
from enose_gui.session import Details, Event, Session, SessionInfo, Span, Stream, find_gaps, usual_step

NO_ENDING = "the program or the PC stopped"


class Opening(msgspec.Struct, frozen=True, tag=True):
    """The first entry. `outline` holds all that is known of the session before it is measured."""

    study: str
    outline: SessionInfo


class Switched(msgspec.Struct, frozen=True, tag=True):
    phase: Phase
    planned_s: float
    actual_s: float


class Noted(msgspec.Struct, frozen=True, tag=True):
    event: Event


class Relabelled(msgspec.Struct, frozen=True, tag=True):
    details: Details


class Ending(msgspec.Struct, frozen=True, tag=True):
    time_s: float
    interruption: str = ""


class Ambient(msgspec.Struct, frozen=True, tag=True):
    """One reading of the rig's second source, on the main device's clock."""

    time_s: float
    values: tuple[float | None, ...]


AMBIENT_STREAM = "ambient"
Remark = Opening | Switched | Noted | Relabelled | Ambient | Ending
JournalEntry = Remark | Block


class Recording:
    def __init__(self, opening: Opening) -> None:
        self.outline = opening.outline
        self._switches: list[Switched] = []
        self._events: list[Event] = []
        self._earlier_blocks: list[Block] = []
        self._phase_blocks: deque[Block] = deque()
        self._ambient: list[Ambient] = []
        self._ending: Ending | None = None

    def add(self, entry: JournalEntry) -> None:
        match entry:
            case Block() if len(entry.time_s) and self._switches:
                self._phase_blocks.append(entry)
                self._forget_unrecorded(entry)
            case Switched():
                self._switches.append(entry)
                self._earlier_blocks += self._phase_blocks
                self._phase_blocks.clear()
            case Noted():
                self._events.append(entry.event)
            case Relabelled():
                self.outline = replace(self.outline, details=entry.details)
            case Ambient():
                self._ambient.append(entry)
            case Ending():
                self._ending = entry

    def _forget_unrecorded(self, newest: Block) -> None:
        """A wash may wait hours for its injection; only its tail is needed."""
        switch, blocks = self._switches[-1], self._phase_blocks
        if not switch.phase.recorded:
            while blocks[0].time_s[-1] < newest.time_s[0] - switch.phase.baseline_s - 1:
                oldest = blocks.popleft()
                if oldest.time_s[0] < switch.actual_s:  # it still holds rows of the phase before
                    self._earlier_blocks.append(oldest)

    def session(self) -> Session | None:
        """None if no reading of a recorded phase had arrived."""
        blocks = [*self._earlier_blocks, *self._phase_blocks]
        if not blocks:
            return None
        time = np.concatenate([block.time_s for block in blocks])
        interruption = self._ending.interruption if self._ending else NO_ENDING
        end_s = blocks[-1].end_s if interruption or not self._ending else self._ending.time_s
        kept, spans, rows = [], [], 0
        stops_s = [switch.actual_s for switch in self._switches[1:]] + [end_s]
        for switch, stop_s in zip(self._switches, stops_s, strict=True):
            phase = switch.phase
            start_s = switch.actual_s if phase.recorded else max(switch.actual_s, stop_s - phase.baseline_s)
            start, stop = np.searchsorted(time, np.array([start_s, stop_s]) - TIME_TOLERANCE_S)
            if stop > start:
                whole = not interruption or switch is not self._switches[-1]
                name = phase.name if phase.recorded else BASELINE
                spans.append(Span(name, rows, rows + int(stop - start), whole))
                kept.append(np.arange(start, stop))
                rows = spans[-1].stop
        if not kept:
            return None
        keep = np.concatenate(kept)
        zero_s = float(time[keep[0]])
        time = np.round(time[keep] - zero_s, 9)
        rate_hz = self.outline.rate_hz
        if rate_hz is None and self.outline.clock != "samples":
            rate_hz = 1 / max(usual_step(time), TIME_TOLERANCE_S)
        # Time also jumps over a phase that is not recorded, but nothing is missing there.
        skips = {span.start for span, a, b in zip(spans[1:], kept, kept[1:], strict=False) if b[0] > a[-1] + 1}
        info = replace(
            self.outline,
            status="interrupted" if interruption else self.outline.status,
            interruption=interruption or self.outline.interruption,
            rate_hz=rate_hz,
            samples=rows,
            # A replay that ran to its end has the phases of its original.
            phases=self.outline.phases if self.outline.origin == "replayed" and not interruption else tuple(spans),
            gaps=tuple(gap for gap in find_gaps(time, self.outline.clock, rate_hz) if gap.row not in skips),
            events=self._events_since(zero_s),
        )
        return self._with_ambient(Session(info, time, np.concatenate([b.values for b in blocks])[keep]), zero_s)

    def _with_ambient(self, session: Session, zero_s: float) -> Session:
        source, details = self.outline.rig.ambient, session.info.details
        if not (source and self._ambient):
            return session
        signal = np.array([reading.values for reading in self._ambient], dtype=np.float64)
        stream = Stream(source.channels, np.array([reading.time_s - zero_s for reading in self._ambient]), signal)
        for role, name in (("temperature", "temperature_c"), ("humidity", "humidity_pct")):
            values = signal[:, [channel.role == role for channel in source.channels]]
            if getattr(details, name) is None and np.isfinite(values).any():
                details = replace(details, **{name: round(float(np.nanmedian(values)), 1)})
        return Session(replace(session.info, details=details), session.time, session.signal, {AMBIENT_STREAM: stream})

    def _events_since(self, zero_s: float) -> tuple[Event, ...]:
        events = [Event(s.actual_s, "switch", s.phase.name, s.planned_s) for s in self._switches] + self._events
        if self._ending and self._ending.interruption:
            events.append(Event(self._ending.time_s, "stop", self._ending.interruption))
        return tuple(
            replace(
                event,
                time_s=round(event.time_s - zero_s, 6),
                planned_s=None if event.planned_s is None else round(event.planned_s - zero_s, 6),
            )
            for event in sorted(events, key=lambda event: event.time_s)
        )
