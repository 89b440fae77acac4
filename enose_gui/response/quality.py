"""Pass, warn or fail for one session. The rules read its role, never its class."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_gui.messages import counted, explain, listed
from enose_gui.protocol import BASELINE, EXPOSURE
from enose_gui.response.convert import is_divider
from enose_gui.response.curves import Curves, response_curves, why_not_whole
from enose_gui.response.steadiness import STEADY_A_MINUTE, steadiness
from enose_gui.session import Finding, Session, SessionInfo

_STRETCHES = 20
_CLEAR_OF_NOISE = 5
_NOISY = 6
_TWINS_APART = 1.35
_CLIPPED_SHARE = 0.08
_LOUD_BLANK = 0.05
_FROZEN_SHARE, _FROZEN_ROWS = 0.1, 20
# Sessions store these words, by which they are known again.
_NO_RESPONSE = "no response, as if no sample came in"
_FROZEN = "stopped changing during the run"


@dataclass(frozen=True)
class _Measures:
    """Each sensor's largest smoothed response in the exposure, and by how many standard errors it stands out."""

    names: list[str]
    curves: Curves
    noise: Floats
    response: Floats
    clearance: Floats | None  # None without a baseline to judge by


def checked(session: Session) -> Session:
    """The session with its findings, worst first."""
    try:
        findings = sorted(_findings(session), key=lambda finding: finding.level != "fail") or [
            Finding("pass", "no fault was found")
        ]
    except Exception as error:  # a check must never cost a measurement
        findings = [Finding("warn", f"it could not be checked: {explain(error)}")]
    return replace(session, info=msgspec.structs.replace(session.info, quality=tuple(findings)))


def verdict(info: SessionInfo) -> str:
    texts = [f"{finding.channel} {finding.text}".strip() for finding in info.quality]
    return f"{info.quality_level.capitalize()}: {listed(texts, 3)}." if texts else ""


def had_no_response(info: SessionInfo) -> bool:
    return any(finding.text == _NO_RESPONSE for finding in info.quality)


def frozen_sensors(info: SessionInfo) -> dict[str, str]:
    """Those whose readings look like numbers but say nothing, and why."""
    return {finding.channel: finding.text for finding in info.quality if finding.text == _FROZEN}


def _findings(session: Session) -> Iterator[Finding]:
    info = session.info
    if reason := why_not_whole(info):
        yield Finding("fail", reason)
        return
    if info.gaps:
        yield Finding(
            "warn", f"{counted(len(info.gaps), 'gap')} of {sum(gap.missing_s for gap in info.gaps):.2g} s in all"
        )
    measures = _measure(session)
    yield from _sensors(session, measures)
    yield from _twins(measures)
    yield from _whole_array(session, measures)


def _measure(session: Session) -> _Measures:
    info, curves = session.info, response_curves(session)
    baseline, exposure = info.phase(BASELINE), info.phase(EXPOSURE)
    rows = slice(exposure.start - curves.first_row, exposure.stop - curves.first_row) if exposure else slice(None)
    during = curves.response[:, rows]
    stretches = np.array_split(during, min(_STRETCHES, during.shape[1]), axis=1)
    means = np.array([stretch.mean(axis=1) for stretch in stretches])
    response = np.abs(means).max(axis=0)
    quiet = (
        curves.response[:, baseline.start - curves.first_row : baseline.stop - curves.first_row] if baseline else during
    )
    noise = np.abs(np.diff(quiet[:, :2000], 2)).mean(axis=1) / 2 if quiet.shape[1] > 2 else np.zeros(len(quiet))
    clearance = None
    if baseline and exposure and quiet.shape[1] >= 5:
        # A sensor that is still recovering goes on without any sample, but no faster, and never back.
        half, widths = quiet.shape[1] // 2, np.array([stretch.shape[1] for stretch in stretches])
        slope = (quiet[:, half:].mean(axis=1) - quiet[:, :half].mean(axis=1)) / (quiet.shape[1] / 2)
        ahead = (exposure.start - baseline.stop + quiet.shape[1] / 2 + np.cumsum(widths))[:, None]
        beyond = np.maximum(means - np.maximum(0, slope * ahead), np.minimum(0, slope * ahead) - means)
        doubt = noise * np.sqrt(1 / widths[:, None] + (1 + (4 * ahead / quiet.shape[1]) ** 2) / quiet.shape[1])
        clearance = (beyond / np.maximum(doubt, 1e-12)).max(axis=0)
    return _Measures([channel.name for channel in info.rig.gas_channels], curves, noise, response, clearance)


def _sensors(session: Session, m: _Measures) -> Iterator[Finding]:
    rig = session.info.rig
    low, high = m.curves.extremes
    usual_noise, usual_response = np.median(np.nan_to_num(m.noise)), np.median(np.nan_to_num(m.response))
    others_respond = m.clearance is not None and np.mean(m.clearance > 3 * _CLEAR_OF_NOISE) > 0.5
    tails = m.curves.response[:, -max(_FROZEN_ROWS, int(_FROZEN_SHARE * m.curves.response.shape[1])) :]
    ends_still = (tails == tails[:, -1:]).all(axis=1)
    is_padded = ends_still.mean() >= 0.5  # its last row was repeated, to give all files one length
    for index, (name, channel) in enumerate(zip(m.names, rig.gas_channels, strict=True)):
        curve = m.curves.response[index]
        if name in m.curves.faults:
            yield Finding("fail", m.curves.faults[name], name)
        elif low[index] == high[index]:
            # A divider always has some noise. A coarser reading may really stand still.
            yield Finding("fail" if is_divider(channel) else "warn", "is flat", name)
        elif others_respond and is_divider(channel) and m.response[index] < 0.02 * usual_response:
            yield Finding("fail", "did not respond while the others did", name)
        elif ends_still[index] and not is_padded and _stopped_short(curve, low[index], high[index]):
            yield Finding("fail", _FROZEN, name)
        elif _is_clipped(curve, low[index], high[index], m.noise[index]):
            yield Finding("warn", "is saturated", name)
        elif (
            m.clearance is not None
            and usual_noise > 0
            and _is_noisy(m, index, float(usual_noise), float(usual_response))
        ):
            yield Finding("warn", f"is {m.noise[index] / usual_noise:.0f} times as noisy as the others", name)


def _is_noisy(m: _Measures, index: int, usual_noise: float, usual_response: float) -> bool:
    """Sensors differ, so it must also matter: beside its own response, in a sensor that has one."""
    noise, response = m.noise[index], m.response[index]
    return bool(noise > max(_NOISY * usual_noise, 0.004 * response) and response > 0.3 * usual_response)


def _stopped_short(curve: Floats, low: float, high: float) -> bool:
    """It seldom repeated a value, even at rest, until it stood still. At its extreme, that is saturation."""
    if curve[-1] in (low, high):
        return False
    changes = np.diff(curve) != 0
    alive = changes[: np.flatnonzero(changes)[-1] + 1]
    return bool(len(alive) >= _FROZEN_ROWS and min(alive[:_FROZEN_ROWS].mean(), alive[-_FROZEN_ROWS:].mean()) > 0.7)


def _is_clipped(curve: Floats, low: float, high: float, noise: float) -> bool:
    """Noise seldom gives its own extreme twice, unless the readings are coarse."""
    peak = low if -low > high else high
    some = curve[:: 1 + len(curve) // 2000]
    return bool(noise > 0 and (some == peak).mean() > _CLIPPED_SHARE and len(np.unique(some)) > 50)


def _twins(m: _Measures) -> Iterator[Finding]:
    by_type = defaultdict(list)
    for index, name in enumerate(m.names):
        if kind := re.search(r"(TGS|MQ)[-_ ]?\d+", name.upper()):
            by_type[kind[0]].append(index)
    for twins in by_type.values():
        own = m.response[twins]
        if len(twins) > 1 and own.max() > max(_TWINS_APART * own.min(), _LOUD_BLANK):
            yield Finding("warn", f"the twins {' and '.join(m.names[i] for i in twins)} disagree")


def _whole_array(session: Session, m: _Measures) -> Iterator[Finding]:
    info, baseline = session.info, session.info.phase(BASELINE)
    responds = m.clearance is None or np.mean(m.clearance > _CLEAR_OF_NOISE) >= 0.25
    if m.clearance is not None:  # in a selective array, one sensor may be all that a sample moves
        responds |= ((m.clearance > 3 * _CLEAR_OF_NOISE) & (m.response > _LOUD_BLANK)).any()
    if info.details.role != "blank" and not responds:
        # An imported file does not say whether it was meant as a blank.
        yield Finding("warn" if info.origin == "imported" else "fail", _NO_RESPONSE)
    if info.details.role == "blank" and responds and np.median(np.nan_to_num(m.response)) > _LOUD_BLANK:
        yield Finding("warn", "the blank responded, so the chamber or the air is not clean")
    if baseline and info.rate_hz:
        found = steadiness(
            info.rig, session.time[baseline.start : baseline.stop], session.signal[baseline.start : baseline.stop]
        )
        if found and found.drift > 1.5 * STEADY_A_MINUTE:
            yield Finding("warn", f"the baseline had not recovered ({found.sensor} moved {found.drift:.1%} a minute)")
