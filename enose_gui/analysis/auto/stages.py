"""The fitted steps that only `auto` uses. Curves travel as rows of sensors x (baseline, then points)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.features import resample
from enose_gui.analysis.packing import storable
from enose_gui.analysis.stages import Stage, log_sum_exp

TAPS = 9
_VALUES_AT_ONCE = 2**19


@storable
@dataclass(frozen=True)
class Join:
    """The stages' results side by side."""

    stages: tuple[Stage, ...]

    def __call__(self, values: Floats) -> Floats:
        return np.hstack([stage(values) for stage in self.stages])


@storable
@dataclass(frozen=True)
class Part:
    start: int
    stop: int

    def __call__(self, values: Floats) -> Floats:
        return values[:, self.start : self.stop]


@storable
@dataclass(frozen=True)
class CurveView:
    """One way to look at the curves. `knee` and `floor` are each sensor's small level and small change."""

    kind: str
    knee: Floats
    floor: Floats
    segments: int = 0

    def __call__(self, values: Floats) -> Floats:
        grid = values.reshape(len(values), len(self.knee), -1)
        view = self._view(grid / self.knee[:, None])
        if self.segments:
            view = resample(view.reshape(-1, view.shape[2]), self.segments)
        return view.reshape(len(values), -1)

    def _view(self, grid: Floats) -> Floats:
        if self.kind == "linear":
            return grid[:, :, 1:]
        logs = np.arcsinh(grid)
        level, response = logs[:, :, 1:], logs[:, :, 1:] - logs[:, :, :1]
        if self.kind in ("level", "response"):
            return level if self.kind == "level" else response
        if self.kind == "pattern":
            return response / (np.sqrt((response**2).mean(axis=(1, 2), keepdims=True)) + 1e-12)
        middle = level.mean(axis=2, keepdims=True)
        spread = level.std(axis=2, keepdims=True) + self.floor[:, None]
        shape = (level - middle) / spread
        if self.kind == "shape":
            return shape
        roughness = np.abs(np.diff(level, 2, axis=2)).mean(axis=2, keepdims=True) + 0.1 * self.floor[:, None]
        extremes = (shape.min(axis=2, keepdims=True), shape.max(axis=2, keepdims=True))
        return np.concatenate([middle, np.log(spread), np.log(roughness), *extremes], axis=2)


@storable
@dataclass(frozen=True)
class Proportions:
    """Each feature in units of its usual size, then as a share of the row: the amount of sample drops out."""

    sizes: Floats

    def __call__(self, values: Floats) -> Floats:
        scaled = values / self.sizes
        return scaled / (np.abs(scaled).mean(axis=1, keepdims=True) + 1e-12)


@storable
@dataclass(frozen=True)
class Ranks:
    """Where each value falls among the training values. A drifted sensor can go no further than the extreme."""

    quantiles: Floats  # features x steps

    def __call__(self, values: Floats) -> Floats:
        steps = np.linspace(-1.7, 1.7, self.quantiles.shape[1])
        return np.column_stack([np.interp(*pair, steps) for pair in zip(values.T, self.quantiles, strict=True)])


@storable
@dataclass(frozen=True)
class Convolutions:
    """For random filters over time and sensors, how many points pass each threshold (after MiniRocket)."""

    dilations: Ints
    weights: NDArray[np.float32]  # dilations x filters x (sensors x taps)
    thresholds: NDArray[np.float32]  # dilations x thresholds x filters

    def filtered(self, values: Floats, which: int) -> NDArray[np.float32]:
        """samples x filters x points"""
        step, sensors = int(self.dilations[which]), self.weights.shape[2] // TAPS
        curves = values.astype(np.float32).reshape(len(values), sensors, -1)
        padded = np.zeros((*curves.shape[:2], curves.shape[2] + (TAPS - 1) * step), np.float32)
        padded[:, :, TAPS // 2 * step :][:, :, : curves.shape[2]] = curves
        windows = np.lib.stride_tricks.sliding_window_view(padded, curves.shape[2], axis=2)[:, :, ::step]
        return self.weights[which] @ windows.reshape(len(values), sensors * TAPS, -1)

    def __call__(self, values: Floats) -> Floats:
        counts = np.empty((len(values), *self.thresholds.shape), np.float32)
        step = max(1, _VALUES_AT_ONCE // (TAPS * values.shape[1]))
        for start in range(0, len(values), step):
            for which, thresholds in enumerate(self.thresholds):
                filtered = self.filtered(values[start : start + step], which)
                passed = np.packbits(filtered[:, None] > thresholds[:, :, None], axis=3)
                counts[start : start + step, which] = np.bitwise_count(passed).sum(axis=3, dtype=np.uint16)
        return counts.reshape(len(values), -1)


@storable
@dataclass(frozen=True)
class Likeness:
    """The mean product of standardised counts with each anchor's. Anchors are kept as small whole numbers."""

    anchors: NDArray[np.uint8]
    centre: Floats
    precision: Floats

    def __call__(self, counts: Floats) -> Floats:
        weighed = (counts - self.centre) * self.precision
        blocks = (self.anchors[start : start + 128] for start in range(0, len(self.anchors), 128))
        return np.hstack([weighed @ block.T for block in blocks]) - (weighed @ self.centre)[:, None]


@storable
@dataclass(frozen=True)
class Blend:
    """The weighted mean of the learners' probabilities, each tempered to be as sure as it has earned."""

    learners: tuple[Stage, ...]
    temperatures: Floats
    weights: Floats

    def __call__(self, values: Floats) -> Floats:
        return blended(np.array([learner(values) for learner in self.learners]), self.temperatures, self.weights)


def blended(scores: Floats, temperatures: Floats, weights: Floats) -> Floats:
    tempered = scores / temperatures[:, None, None]
    return log_sum_exp(tempered - log_sum_exp(tempered) + np.log(weights)[:, None, None], axis=0)[0]
