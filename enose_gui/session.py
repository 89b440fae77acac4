"""One measurement of one sample, as plain data."""

import datetime as dt
import uuid
from dataclasses import dataclass, field
from typing import Literal

import msgspec
import numpy as np

from enose_drivers.device import Clock, Floats
from enose_drivers.rig import Channel, Rig
from enose_gui.protocol import Protocol

Origin = Literal["measured", "imported", "simulated", "replayed"]
Status = Literal["complete", "interrupted"]
Role = Literal["sample", "blank", "reference"]


class Details(msgspec.Struct, frozen=True):
    """What a person says about a session: the only part of it that can be edited."""

    label: str = ""
    components: dict[str, str] = {}
    group: str = ""
    notes: str = ""
    operator: str = ""
    temperature_c: float | None = None
    humidity_pct: float | None = None
    role: Role = "sample"
    excluded: bool = False
    extra: dict[str, str] = {}


class Edit(msgspec.Struct, frozen=True):
    at: dt.datetime
    before: Details
    after: Details


class Span(msgspec.Struct, frozen=True):
    """The rows `start` up to `stop` of one phase. A phase that was cut short is not `whole`."""

    name: str
    start: int
    stop: int
    whole: bool = True


class Gap(msgspec.Struct, frozen=True):
    """Readings are missing just before `row`. The signal holds no filler for them."""

    row: int
    missing_s: float


class Event(msgspec.Struct, frozen=True):
    """Times are on the session's own axis, so an event of the unrecorded wash has a negative one."""

    time_s: float
    kind: Literal["switch", "note", "extend", "inject", "stop", "info"]
    text: str
    planned_s: float | None = None


class Finding(msgspec.Struct, frozen=True):
    level: Literal["pass", "warn", "fail"]
    text: str
    channel: str = ""


class SessionInfo(msgspec.Struct, frozen=True, kw_only=True):
    """Everything but the readings."""

    id: str = msgspec.field(default_factory=lambda: str(uuid.uuid4()))
    origin: Origin
    simulated: bool = False
    status: Status = "complete"
    interruption: str = ""
    started: dt.datetime | None = None
    day: dt.date | None = None
    source: str = ""
    source_part: str = ""  # the worksheet or cycle, where a file holds several
    source_digest: str = ""
    rig: Rig
    protocol: Protocol | None = None
    clock: Clock
    rate_hz: float | None = None
    samples: int = 0
    phases: tuple[Span, ...] = ()
    gaps: tuple[Gap, ...] = ()
    events: tuple[Event, ...] = ()
    quality: tuple[Finding, ...] = ()
    details: Details = Details()
    history: tuple[Edit, ...] = ()

    @property
    def quality_level(self) -> str:
        """The worst finding's level, or "" if it was never checked."""
        return next((level for level in ("fail", "warn", "pass") if any(f.level == level for f in self.quality)), "")

    def phase(self, name: str) -> Span | None:
        return next((span for span in self.phases if span.name.casefold() == name.casefold()), None)


@dataclass(frozen=True)
class Stream:
    """Readings from a second source, with times of their own on the session's axis."""

    channels: tuple[Channel, ...]
    time: Floats
    signal: Floats


@dataclass(frozen=True)
class Session:
    """`time` is in seconds from the first row, or in samples where `info.rate_hz` is unknown."""

    info: SessionInfo
    time: Floats
    signal: Floats
    streams: dict[str, Stream] = field(default_factory=dict)


def now() -> dt.datetime:
    return dt.datetime.now().astimezone().replace(microsecond=0)


def usual_step(time: Floats) -> float:
    return float(np.median(np.diff(time))) if len(time) > 1 else 1.0


def find_gaps(time: Floats, clock: Clock, rate_hz: float | None) -> tuple[Gap, ...]:
    if rate_hz is None:
        return ()
    period_s = 1 / rate_hz
    # Only a device's own clock is even enough to show a single lost sample.
    longest_step_s = 1.75 * period_s if clock == "device" else max(2.5 * period_s, 0.5)
    steps = np.diff(time)
    return tuple(Gap(int(row) + 1, float(steps[row] - period_s)) for row in np.flatnonzero(steps > longest_step_s))
