"""Tells a sample that is unlike all that was trained. Conformal sets alone would still name it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis import projections
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split
from enose_gui.analysis.packing import storable
from enose_gui.analysis.stages import Chain, Stage, squared_distances

FALSE_ALARMS = 0.05
_DOUBT_VOTES = 2
_SHRINKAGE = 0.1
_FAR_SHARE, _FAR_MARGIN = 0.99, 1.5
_MOST_KNOWN = 2000
_ROWS_AT_ONCE = 512


@storable
@dataclass(frozen=True)
class Nearest:
    """The distance to the nearest known sample."""

    known: Floats

    def __call__(self, values: Floats) -> Floats:
        chunks = (values[start : start + _ROWS_AT_ONCE] for start in range(0, len(values), _ROWS_AT_ONCE))
        return np.sqrt(np.concatenate([np.empty(0), *(squared_distances(c, self.known).min(axis=1) for c in chunks)]))


@storable
@dataclass(frozen=True)
class Doubt:
    """The probability that is left for classes other than the best."""

    def __call__(self, scores: Floats) -> Floats:
        return np.exp(np.sort(scores, axis=1)[:, :-1]).sum(axis=1)


@storable
@dataclass(frozen=True)
class Novelty:
    """`gauges` are members x views: distances along the axes that separate the classes.

    `usual` holds each view's held-out distances and `strangeness` their combination, both ascending.
    `far` catches what differs in a direction that separates no classes.
    """

    gauges: tuple[tuple[Stage, ...], ...]
    usual: Floats
    strangeness: Floats
    far: tuple[Stage, ...]
    far_limits: Floats

    def __call__(self, values: Floats) -> Floats:
        """A p-value: the share of trained-like samples that are at least this strange. 0 for one that is far off."""
        if not self.gauges:
            return np.ones(len(values))
        own = np.mean(
            [_combined(self.usual, np.array([gauge(values) for gauge in views])) for views in self.gauges], axis=0
        )
        count, top = len(self.strangeness), self.strangeness[-1 - max(1, len(self.strangeness) // 4) :]
        # Between held-out values it is interpolated, and past the largest it falls as their tail does.
        p = np.interp(own, self.strangeness + 1e-6 * np.arange(count), np.arange(count + 1, 1, -1) - 0.5) / (count + 1)
        p *= np.exp(-np.maximum(own - top[-1], 0) / (top.mean() - top[0] + 1))
        beyond = np.array([gauge(values) for gauge in self.far]) / self.far_limits[:, None]
        return np.where(beyond.mean(axis=0) > 1, 0.0, p.round(4))


def _combined(usual: Floats, distances: Floats) -> Floats:
    """Fisher's sum of -log p over the views. Past the largest held-out distance, it goes on rising."""
    count = usual.shape[1]
    shares = np.array([np.searchsorted(known, own - 1e-9) for known, own in zip(usual, distances, strict=True)]) / (
        count + 1
    )
    return (-np.log1p(-shares) + np.log(np.maximum(distances / (usual[:, -1:] + 1e-9), 1))).sum(axis=0)


def fit_novelty(
    data: TrainingSet, views: Sequence[Stage], splits: Sequence[Split], predictors: Sequence[Stage] = ()
) -> Novelty:
    """Each view makes standardised features from `data.values`. The members' `predictors` add how unsure they are."""
    doubts = [Chain((p, Doubt())) for p, split in zip(predictors, splits, strict=False) if len(split.test)]
    splits = [split for split in splits if len(split.test)]
    seen = [(view, values) for view in views if (values := view(data.values)).shape[1]]
    if not splits or not seen:
        return Novelty((), np.empty((0, 0)), np.empty(0), (), np.empty(0))
    gauges, distances, plain = [], [], list[list[Floats]]()
    for split in splits:
        labels, some = np.unique(data.labels[split.train], return_inverse=True)[1], _some(split.train)
        axes = [projections.fisher(values[split.train], labels, _SHRINKAGE).stage for _, values in seen]
        own = [
            Chain((project, Nearest(project(values[some])))) for project, (_, values) in zip(axes, seen, strict=True)
        ]
        gauges.append(tuple(Chain((view, gauge)) for gauge, (view, _) in zip(own, seen, strict=True)))
        distances.append([gauge(values[split.test]) for gauge, (_, values) in zip(own, seen, strict=True)])
        for doubt in doubts[len(plain) : len(plain) + 1]:
            gauges[-1] += (doubt,) * _DOUBT_VOTES
            distances[-1] += [doubt(data.values[split.test])] * _DOUBT_VOTES
        plain.append([Nearest(values[some])(values[split.test]) for _, values in seen])
    held_out = np.hstack(distances)
    usual = np.sort(held_out, axis=1)
    far = tuple(Chain((view, Nearest(values[_some(np.arange(len(data)))].astype(np.float32)))) for view, values in seen)
    limits = _FAR_MARGIN * np.quantile(np.hstack(plain), _FAR_SHARE, axis=1) + 1e-2
    return Novelty(tuple(gauges), usual, np.sort(_combined(usual, held_out)), far, limits)


def _some(rows: Ints) -> Ints:
    return np.random.default_rng(0).permutation(rows)[:_MOST_KNOWN]
