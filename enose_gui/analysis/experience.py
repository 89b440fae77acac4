"""What the sensors did in training, against which a new sample is held."""

from collections.abc import Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Dataset, Row
from enose_gui.messages import listed

_BASELINE_SLACK = 0.02
_SILENT_SHARE = 1 / 3  # of the faintest class's response
_FEWEST_OF_A_CLASS = 10  # with fewer, its least part is too unsure, and that of all classes stands in
_UNMOVED_SHARE = 0.2  # of a sensor's least part in the array's response
_DEAD_SHARE = 0.02  # of its usual part
_LIVELY_SHARE = 0.25  # of an even part: a class that gives a sensor less does not really move it
_AIR_SHARE = 0.05  # of the strongest class's response: under it, the parts are those of the noise


class Experience(msgspec.Struct, frozen=True):
    """`flat` are the sensors that were ever flat. `faintest` is the weakest class's response.

    For each sensor, `baselines` is its range. `least_parts` is its smallest part of each class's whole response,
    or 0 where that class does not reliably move it. A class that moves none, such as clean air, has no entry.
    """

    flat: tuple[str, ...] = ()
    faintest: float = 0.0
    baselines: tuple[tuple[float, float] | None, ...] = ()
    least_parts: dict[str, tuple[float, ...]] = {}

    @classmethod
    def of(cls, data: Dataset) -> "Experience":
        labels, strength, parts = np.array(data.column("label")), _strength(data), np.nan_to_num(_parts(data))
        classes = {label: np.flatnonzero(labels == label) for label in sorted(set(labels.tolist()))}
        strongest = max(np.median(strength[rows]) for rows in classes.values())
        lows, least = [], {}
        for label, rows in classes.items():
            responded = [row for row in rows if not data.rows[row].no_response]
            is_air = 2 * len(responded) < len(rows)
            lows.append(np.quantile(strength[rows if is_air else responded], 0.1, method="higher"))
            if not is_air and np.median(strength[rows]) > _AIR_SHARE * strongest:
                least[label] = _least_parts(parts[rows], parts[rows] if len(rows) >= _FEWEST_OF_A_CLASS else parts)
        baselines = np.array([row.baseline for row in data.rows if row.baseline]).T
        ranges = [
            (float(min(own)), float(max(own))) if len(own) else None for own in (b[np.isfinite(b)] for b in baselines)
        ]
        flat = sorted({name.casefold() for row in data.rows for name in row.flat})
        return cls(tuple(flat), float(min(lows)), tuple(ranges), least)

    def newly_flat(self, row: Row, guess: str) -> list[str]:
        if self.least_parts and guess not in self.least_parts:  # in clean air, a coarse reading may stand still
            return []
        return [name for name in row.flat if name.casefold() not in self.flat]

    def silent(self, data: Dataset) -> NDArray[np.bool_]:
        return _strength(data) < _SILENT_SHARE * self.faintest

    def unmoved(self, data: Dataset, guesses: Sequence[str]) -> NDArray[np.bool_]:
        """Samples x sensors: which took far less part in the response than they did for the class guessed."""
        unknown = (0.0,) * data.peaks.shape[1]
        least = np.array([self.least_parts.get(guess, unknown) for guess in guesses]).reshape(data.peaks.shape)
        return _parts(data) < _UNMOVED_SHARE * least

    def drift_of(self, row: Row, channels: Sequence[str]) -> str:
        """A quarter of the sensors well outside their trained range is drift; a single one may be chance."""
        outside = [
            name
            for name, value, known in zip(channels, row.baseline, self.baselines, strict=False)
            if known and abs(value - (known[0] + known[1]) / 2) > known[1] - known[0] + _BASELINE_SLACK * abs(known[1])
        ]
        return (
            f"the baseline of {listed(outside, 3)} is far outside its trained range"
            if 4 * len(outside) >= len(channels) > 0
            else ""
        )


def _strength(data: Dataset) -> Floats:
    return np.nan_to_num(data.peaks).sum(axis=1)


def _least_parts(own: Floats, evidence: Floats) -> tuple[float, ...]:
    """Runs in which a sensor was dead do not count, or one of them would excuse it for good."""
    usual = np.quantile(own, 1 / 3, axis=0)
    least = np.where(evidence > _DEAD_SHARE * usual, evidence, usual).min(axis=0)
    return tuple(np.where(usual * own.shape[1] > _LIVELY_SHARE, least, 0.0).tolist())


def _parts(data: Dataset) -> Floats:
    return data.peaks / np.maximum(_strength(data), 1e-300)[:, None]
