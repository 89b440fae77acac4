"""What the sensors did in training, against which a new sample is held."""

from collections import Counter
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


class Experience(msgspec.Struct, frozen=True):
    """`flat` are the sensors that are mostly flat for some class. `faintest` is the weakest class's response.

    For each sensor, `baselines` is its range, and `least_parts` its smallest part of each class's whole response.
    """

    flat: tuple[str, ...] = ()
    faintest: float = 0.0
    baselines: tuple[tuple[float, float] | None, ...] = ()
    least_parts: dict[str, tuple[float, ...]] = {}

    @classmethod
    def of(cls, data: Dataset) -> "Experience":
        labels, strength = np.array(data.column("label")), _strength(data)
        lows, flat, least, parts = [], set[str](), {}, _parts(data)
        for label in sorted(set(labels.tolist())):
            rows = np.flatnonzero(labels == label)
            responded = [row for row in rows if not data.rows[row].no_response]
            lows.append(
                np.quantile(strength[responded if 2 * len(responded) >= len(rows) else rows], 0.1, method="higher")
            )
            least[label] = tuple(map(_low_end, (parts[rows] if len(rows) >= _FEWEST_OF_A_CLASS else parts).T))
            counts = Counter(name.casefold() for row in rows for name in data.rows[row].flat)
            flat |= {name for name, count in counts.items() if count > 1 and 3 * count >= len(rows)}
        baselines = np.array([row.baseline for row in data.rows if row.baseline]).T
        ranges = [
            (float(min(own)), float(max(own))) if len(own) else None for own in (b[np.isfinite(b)] for b in baselines)
        ]
        return cls(tuple(sorted(flat)), float(min(lows)), tuple(ranges), least)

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


def _low_end(values: Floats) -> float:
    return float(known.min()) if len(known := values[np.isfinite(values)]) else 0.0


def _parts(data: Dataset) -> Floats:
    return data.peaks / np.maximum(_strength(data), 1e-300)[:, None]
