"""A session's baseline-corrected curves, with what is wrong with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from enose_drivers.device import TIME_TOLERANCE_S, Floats
from enose_gui.protocol import BASELINE, EXPOSURE
from enose_gui.response.convert import gas_levels, is_divider, reference
from enose_gui.session import Session, SessionInfo, Span

STAND_IN_BASELINE = 0.04  # of a run that has no baseline phase
MOST_MISSING = 0.1  # of a channel or a phase; less than this is bridged
MIN_ROWS = 3


@dataclass(frozen=True)
class Curves:
    """Gas channels x rows. A channel with a fault is all NaN."""

    time: Floats
    response: Floats
    first_row: int
    faults: dict[str, str]
    r0: Floats
    divisor: Floats

    @cached_property
    def extremes(self) -> tuple[Floats, Floats]:
        return self.response.min(axis=1), self.response.max(axis=1)

    @property
    def peaks(self) -> Floats:
        return np.maximum(-self.extremes[0], self.extremes[1])


def spans_read(info: SessionInfo, phases: Sequence[str] = ()) -> list[Span]:
    """The named phases, or all of them. A recording without phases counts as one phase of any name."""
    if not info.phases:
        return [Span("recording", 0, info.samples)]
    wanted = {name.casefold() for name in phases}
    return [span for span in info.phases if not wanted or span.name.casefold() in wanted]


def why_not_whole(info: SessionInfo, phases: Sequence[str] = ()) -> str:
    """Why these phases (all, if none is named) cannot be analysed, or "" if they can."""
    planned = [phase.name for phase in info.protocol.phases if phase.recorded] if info.protocol else []
    cause = f" ({info.interruption})" if info.interruption else ""
    for name in phases or planned:
        if info.phases and info.phase(name) is None:
            return f"it has no {name} phase{cause}"
    if info.status == "interrupted" and not planned:
        return f"it was cut short{cause}"
    spans = spans_read(info, [BASELINE, *phases] if phases else ())
    for span in spans:
        if not span.whole:
            return f"its {span.name} phase was cut short{cause}"
        missing_s = sum(gap.missing_s for gap in info.gaps if span.start < gap.row < span.stop)
        if missing_s * (info.rate_hz or 0) > MOST_MISSING * (span.stop - span.start):
            return f"{missing_s:.3g} s of its {span.name} phase are missing"
    if sum(span.stop - span.start for span in spans_read(info, phases)) < MIN_ROWS:
        return f"it has fewer than {MIN_ROWS} rows"
    return ""


def first_of_exposure(session: Session, seconds: float) -> Session:
    """The session as if its exposure had ended after `seconds`, with nothing recorded after it."""
    info, span = session.info, session.info.phase(EXPOSURE)
    if span is None or info.rate_hz is None:
        return session
    stop = int(np.searchsorted(session.time, session.time[span.start] + seconds - TIME_TOLERANCE_S))
    if stop >= span.stop:
        return session
    phases = (*(s for s in info.phases if s.stop <= span.start), Span(span.name, span.start, stop))
    return Session(replace(info, samples=stop, phases=phases), session.time[:stop], session.signal[:stop])


def response_curves(session: Session, phases: Sequence[str] = ()) -> Curves:
    info = session.info
    spans = spans_read(info, phases) or spans_read(info)
    baseline = info.phase(BASELINE)
    if baseline is None or baseline.start == baseline.stop:
        whole = spans_read(info)
        rows = max(1, round(STAND_IN_BASELINE * (whole[-1].stop - whole[0].start)))
        baseline = Span(BASELINE, whole[0].start, whole[0].start + rows)
    # Rows outside these phases are not looked at, so a fault there spoils nothing.
    first, last = min(baseline.start, spans[0].start), max(baseline.stop, spans[-1].stop)
    levels = gas_levels(info.rig, session.signal[first:last])
    faults = _mend(session, levels, slice(first, last))
    r0, divisor = reference(info.rig, levels, slice(baseline.start - first, baseline.stop - first))
    levels -= r0
    levels /= divisor
    start, stop = spans[0].start, spans[-1].stop
    return Curves(session.time[start:stop], levels[:, start - first : stop - first], start, faults, r0, divisor)


def _mend(session: Session, levels: Floats, rows: slice) -> dict[str, str]:
    """Bridge short drop-outs in place, and blank the channels that miss too much."""
    rig, time = session.info.rig, session.time[rows]
    faults = {}
    for index in np.flatnonzero(np.isnan(levels.sum(axis=1))):
        missing = np.isnan(levels[index])
        if missing.mean() <= MOST_MISSING:
            levels[index, missing] = np.interp(time[missing], time[~missing], levels[index, ~missing])
            continue
        channel = rig.gas_channels[index]
        raw = session.signal[rows, rig.gas_columns[index]][missing] * (channel.volts_per_unit or 1)
        if not is_divider(channel) or np.isnan(raw).mean() > 0.5:
            faults[channel.name] = "has no readings"
        else:
            faults[channel.name] = "is at 0 V" if np.nanmedian(raw) < rig.supply_v / 2 else "is at the rail"
        faults[channel.name] += f" for {missing.mean():.0%} of the run"
        levels[index] = np.nan
    return faults
