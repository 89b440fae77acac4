"""The stateless step: one session in, one row of features out.

A new feature is a function of a Record that gives channels x values, listed in FEATURES.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.recipe import CURVES, TIME_POINTS, Features
from enose_gui.protocol import BASELINE, EXPOSURE
from enose_gui.response.curves import Curves, first_of_exposure, response_curves, spans_read, why_not_whole
from enose_gui.response.quality import frozen_sensors
from enose_gui.session import Session

PAPER_RATE_HZ = 100.0
PAPER_RECORD_S = 340.0
PEN3_EXPOSURE_S = 120.0
SMOOTHING = (0.005, 0.05, 0.5)
EXPOSURE_POINTS, RECOVERY_POINTS = 80, 48
_BLOCK = 16
_VALUES_IN_CACHE = 600_000


@dataclass(frozen=True)
class Record:
    session: Session
    curves: Curves
    settings: Features

    @cached_property
    def response(self) -> Floats:
        """The signal that the recipe asked for, channels x rows."""
        curves = self.curves
        if self.settings.signal == "response":
            return curves.response
        if self.settings.signal == "level":
            return curves.response * curves.divisor + curves.r0
        rows = slice(curves.first_row, curves.first_row + len(curves.time))
        readings = self.session.signal[rows].T[self.session.info.rig.gas_columns]
        return np.where(np.isfinite(readings) | np.isnan(curves.response), readings, curves.r0) + 0 * curves.response

    @cached_property
    def exposure(self) -> slice:
        """Its rows in `response`; all of them if the recording does not say."""
        span, rows = self.session.info.phase(EXPOSURE), len(self.curves.time)
        start, stop = (span.start - self.curves.first_row, span.stop - self.curves.first_row) if span else (0, rows)
        return slice(start, stop) if 0 <= start < stop - 1 < rows else slice(0, rows)

    @cached_property
    def rate_hz(self) -> float:
        """A run of unknown rate counts as being as long as the paper's, so its features use fractions of it."""
        return self.session.info.rate_hz or self.response.shape[1] / PAPER_RECORD_S

    @cached_property
    def steps_s(self) -> Floats:
        known = self.session.info.rate_hz is not None
        return np.diff(self.curves.time) if known else np.diff(self.curves.time) / self.rate_hz


class Facts(msgspec.Struct, frozen=True, array_like=True):
    """What is known of a session beside its features. `baseline` is empty where none was recorded."""

    peaks: tuple[float, ...]
    problem: str = ""
    faults: dict[str, str] = {}
    flat: tuple[str, ...] = ()
    baseline: tuple[float, ...] = ()
    climate: tuple[float, ...] = ()
    missing: float = 0.0


@dataclass(frozen=True)
class Description:
    """`values` runs feature by feature, and within each, channel by channel."""

    values: Floats
    facts: Facts


def _maximum(record: Record) -> Floats:
    if record.settings.signal == "response":
        return record.curves.peaks[:, None]
    return np.maximum(record.response.max(axis=1), -record.response.min(axis=1))[:, None]


def _integral(record: Record) -> Floats:
    """Divided by the duration, since the length of a run must never be a feature."""
    weights = np.convolve(record.steps_s, [0.5, 0.5])
    return (record.response @ (weights / weights.sum()).astype(record.response.dtype))[:, None]


def _moving_average(record: Record) -> Floats:
    """max |y| of y[k] = (1 - a) y[k-1] + a (R[k] - R[k-1]), with a and the step scaled to 100 Hz."""
    response = record.response
    scale = (1 / (PAPER_RATE_HZ * record.steps_s)).astype(response.dtype)
    decays = [(1 - smoothing) ** (PAPER_RATE_HZ / record.rate_hz) for smoothing in SMOOTHING]
    maxima, step = np.empty((len(response), len(decays))), max(1, _VALUES_IN_CACHE // response.shape[1])
    for start in range(0, len(response), step):
        some = slice(start, start + step)
        change = np.diff(response[some])
        change *= scale
        for column, decay in enumerate(decays):
            summed = leaky_sum(change, decay)
            maxima[some, column] = (1 - decay) * np.maximum(summed.max(axis=1), -summed.min(axis=1))
    return maxima


def squeezed(window_s: tuple[float, float], exposure: float) -> tuple[float, float]:
    """The window's place in an exposure that counts as the paper's 120 s, being too short or of unknown rate."""
    scale = exposure / max(PEN3_EXPOSURE_S, window_s[1])
    return window_s[0] * scale, window_s[1] * scale


def _steady_state(record: Record) -> Floats:
    time = record.curves.time[record.exposure] - record.curves.time[record.exposure.start]
    window = record.settings.steady_state_s
    if record.session.info.rate_hz is None or window[1] > time[-1] + 1.5 / record.rate_hz:
        window = squeezed(window, time[-1])
    start = min(int(np.searchsorted(time, window[0])), len(time) - 1)
    stop = max(int(np.searchsorted(time, window[1], "right")), start + 1)
    return record.response[:, record.exposure][:, start:stop].mean(axis=1, keepdims=True)


def _over_exposure(statistic: Callable[..., Floats]) -> Callable[[Record], Floats]:
    return lambda record: statistic(record.response[:, record.exposure], axis=1, keepdims=True)


def _differential(record: Record) -> Floats:
    """The mean of the differences over the exposure, for each second."""
    during = record.response[:, record.exposure]
    return (during[:, -1:] - during[:, :1]) / record.steps_s[record.exposure][: during.shape[1] - 1].sum()


def _time_points(record: Record) -> Floats:
    return resample(record.response, record.settings.points)


def _curves(record: Record) -> Floats:
    """The sensors' levels: the baseline, points over the exposure, and points over what follows it, if anything."""
    curves, exposure = record.curves, record.exposure
    during, after = curves.response[:, exposure], curves.response[:, exposure.stop :]
    recovery = (
        resample(after, RECOVERY_POINTS) if after.shape[1] > 1 else np.full((len(after), RECOVERY_POINTS), np.nan)
    )
    return np.hstack([0 * curves.r0, resample(during, EXPOSURE_POINTS), recovery]) * curves.divisor + curves.r0


def resample(values: Floats, points: int) -> Floats:
    """Means of equal stretches of each row, or straight lines between its values where it has too few."""
    length = values.shape[1]
    if length >= 2 * points:
        starts = np.linspace(0, length, points, endpoint=False).astype(int)
        return np.add.reduceat(values, starts, axis=1) / np.diff(starts, append=length)
    places = np.clip((np.arange(points) + 0.5) * length / points - 0.5, 0, length - 1)
    before, part = places.astype(int), places % 1
    return values[:, before] * (1 - part) + values[:, np.minimum(before + 1, length - 1)] * part


def leaky_sum(values: Floats, decay: float) -> Floats:
    """y[k] = decay y[k-1] + x[k] along each row.

    Done as matrix products on blocks: quicker than scipy's lfilter, whose import alone takes a second.
    """
    rows, length = values.shape
    blocks = math.ceil(length / _BLOCK)
    padded = np.empty((rows, blocks * _BLOCK), values.dtype)
    padded[:, :length], padded[:, length:] = values, 0
    blocked = padded.reshape(rows, blocks, _BLOCK)
    weights = _decay_matrix(decay, values.dtype)
    if blocks > 1:
        ends = (padded.reshape(-1, _BLOCK) @ weights[:, -1].copy()).reshape(rows, blocks)
        block_ends = leaky_sum(ends, decay**_BLOCK) if decay**_BLOCK > 1e-12 else ends
        blocked[:, 1:, 0] += decay * block_ends[:, :-1]
    return (padded.reshape(-1, _BLOCK) @ weights).reshape(rows, -1)[:, :length]


@lru_cache(maxsize=64)
def _decay_matrix(decay: float, kind: np.dtype) -> Floats:
    lag = np.arange(_BLOCK)[None, :] - np.arange(_BLOCK)[:, None]
    weights = np.triu(decay ** np.abs(lag).astype(float))
    return np.where(weights < 1e-18, 0.0, weights).astype(kind)  # denormal numbers are slow


@dataclass(frozen=True)
class Feature:
    compute: Callable[[Record], Floats]
    parts: Callable[[Features], Sequence[object]] = lambda settings: ("",)


FEATURES = {
    "maximum": Feature(_maximum),
    "integral": Feature(_integral),
    "moving-average": Feature(_moving_average, lambda settings: SMOOTHING),
    "steady-state": Feature(_steady_state),
    "mean": Feature(_over_exposure(np.mean)),
    "standard-deviation": Feature(_over_exposure(np.std)),
    "variance": Feature(_over_exposure(np.var)),
    "differential": Feature(_differential),
    TIME_POINTS: Feature(_time_points, lambda settings: range(1, settings.points + 1)),
    CURVES: Feature(_curves, lambda settings: range(1 + EXPOSURE_POINTS + RECOVERY_POINTS)),
}


def check_features(settings: Features) -> None:
    for name in settings.names:
        if name not in FEATURES:
            raise EnoseError(f"There is no feature '{name}'. The features are: {', '.join(FEATURES)}.")


def column_names(settings: Features, channels: list[str]) -> tuple[str, ...]:
    return tuple(
        f"{channel} {name} {part}".rstrip()
        for name in settings.names
        for channel in channels
        for part in FEATURES[name].parts(settings)
    )


def columns_of(settings: Features, sensors: int) -> dict[str, NDArray[np.intp]]:
    """For each feature, where it is in a row: sensors x parts."""
    blocks, start = {}, 0
    for name in settings.names:
        blocks[name] = start + np.arange(sensors * len(FEATURES[name].parts(settings))).reshape(sensors, -1)
        start += blocks[name].size
    return blocks


def sensor_columns(settings: Features, sensors: int) -> NDArray[np.intp]:
    """A row for each sensor, with all the columns that come from it."""
    return np.hstack(list(columns_of(settings, sensors).values()))


def describe(session: Session, settings: Features) -> Description:
    """A session that is not whole is described as far as it goes, and its facts say why it is not."""
    session = first_of_exposure(session, settings.exposure_s) if settings.exposure_s else session
    info = session.info
    names = [channel.name for channel in info.rig.gas_channels]
    problem = why_not_whole(info, settings.phases)
    if sum(span.stop - span.start for span in spans_read(info, settings.phases)) < 2:
        return Description(np.full(len(column_names(settings, names)), np.nan), Facts((np.nan,) * len(names), problem))
    curves = response_curves(session, settings.phases)
    record = Record(session, curves, settings)
    values = np.concatenate([FEATURES[name].compute(record).ravel() for name in settings.names], dtype=np.float64)
    masked = np.isin([name.casefold() for name in names], [name.casefold() for name in settings.masked])
    faults = frozen_sensors(info) | curves.faults
    unread = masked | np.array([name in faults for name in names])
    if unread.any():
        values[sensor_columns(settings, len(names))[unread]] = np.nan
    is_flat = (curves.extremes[0] == curves.extremes[1]) & ~unread
    facts = Facts(
        tuple(np.where(unread, np.nan, curves.peaks).tolist()),
        problem,
        {name: faults[name] for name, hidden in zip(names, masked, strict=True) if name in faults and not hidden},
        tuple(name for name, flat in zip(names, is_flat, strict=True) if flat),
        tuple(np.where(unread, np.nan, curves.r0[:, 0]).tolist()) if info.phase(BASELINE) else (),
        _climate(session),
        float(np.isnan(session.signal[:: 1 + len(session.signal) // 1000]).mean()),
    )
    return Description(values, facts)


def _climate(session: Session) -> tuple[float, ...]:
    """From the rig's own channels, before the sample could change them."""
    baseline = session.info.phase(BASELINE)
    rows = session.signal[: baseline.stop if baseline else 1 + len(session.signal) // 25]
    columns = ([channel.role == role for channel in session.info.rig.channels] for role in ("temperature", "humidity"))
    readings = [values[np.isfinite(values)] for values in (rows[:, wanted] for wanted in columns)]
    return tuple(float(values.mean()) if len(values) else math.nan for values in readings)
