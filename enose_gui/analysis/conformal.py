"""Conformal p-values from several fits, each calibrated on samples that it did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split, independent_units, make_folds, spread_of_classes
from enose_gui.analysis.packing import storable
from enose_gui.analysis.recipe import Conformal
from enose_gui.analysis.stages import IMPOSSIBLE, log_sum_exp

_INDUCTIVE_PARTS = 3  # one calibrates, two train
# Holding out a day with most of the data, as after a small recalibration, would leave a member nothing to learn from.
LARGEST_INNER_FOLD = 0.65
_TIE = 1e-9  # so that rounding, which varies with the batch, never decides a tie


def nonconformity(scores: Floats) -> Floats:
    """log((1 - p) / p) for each class. It ranks as 1 - p does, but does not round to 0 or 1."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    logs = scores - log_sum_exp(scores)
    others = logs.copy()
    others[rows, best] = IMPOSSIBLE
    rest = np.log1p(-np.exp(others))
    rest[rows, best] = log_sum_exp(others)[:, 0]
    return rest - logs


def calibration_splits(settings: Conformal, data: TrainingSet, seed: int) -> list[Split]:
    """Who trains and who calibrates in each member. No member loses a class to its calibration."""
    rows = np.arange(len(data))
    if settings.method == "aggregated":
        units = independent_units(data, settings.members, seed, LARGEST_INNER_FOLD)[0]
        rng = np.random.default_rng(seed)
        splits = [_bootstrap(units, rng) for _ in range(settings.members)]
    elif settings.method == "inductive":
        splits = make_folds(data, _INDUCTIVE_PARTS, seed, LARGEST_INNER_FOLD)[0][:1]
    else:
        splits = make_folds(data, settings.members, seed, LARGEST_INNER_FOLD)[0]
    splits = [split for split in (_keeping_every_class(data, split) for split in splits) if len(split.test)]
    # A member that calibrates nothing is fitted on everything: for "simple", it alone names the label.
    return splits + [Split(rows, rows[:0])] * (not splits or settings.method == "simple")


def _bootstrap(units: Ints, rng: np.random.Generator) -> Split:
    count = units.max() + 1
    draws = np.bincount(rng.integers(count, size=count), minlength=count)[units]
    return Split(np.repeat(np.arange(len(units)), draws), np.flatnonzero(draws == 0))


def _keeping_every_class(data: TrainingSet, split: Split) -> Split:
    train, test = split.train, split.test
    for label in np.setdiff1d(data.labels[test], data.labels[train]):
        if (candidates := data.groups[test][data.labels[test] == label]).size:
            moved = data.groups[test] == candidates[0]
            train, test = np.concatenate([train, test[moved]]), test[~moved]
    return Split(train, test)


def uncalibrated_classes(data: TrainingSet) -> Ints:
    return np.flatnonzero(spread_of_classes(data, data.groups) == 1)


@storable
@dataclass(frozen=True)
class Calibration:
    """One member's held-out nonconformity scores, ascending, with their classes."""

    scores: Floats
    labels: Ints

    @classmethod
    def of(cls, class_scores: Floats, labels: Ints) -> "Calibration":
        own = nonconformity(class_scores)[np.arange(len(labels)), labels]
        order = np.argsort(own)
        return cls(own[order], labels[order])

    def at_least(self, candidates: Floats, by_class: bool) -> tuple[Ints, Ints]:
        """For each sample and class, how many scores are as strange or stranger, and out of how many."""
        lowered = candidates - _TIE * (1 + np.abs(candidates))
        pools = [self.scores[self.labels == c] if by_class else self.scores for c in range(candidates.shape[1])]
        sizes = np.array([len(pool) for pool in pools])
        return sizes - np.column_stack([np.searchsorted(pool, lowered[:, c]) for c, pool in enumerate(pools)]), sizes


def p_values(settings: Conformal, calibrations: Sequence[Calibration], class_scores: Sequence[Floats]) -> Floats:
    return _combine(settings, calibrations, [nonconformity(scores) for scores in class_scores])


def highest_confidence(settings: Conformal, calibrations: Sequence[Calibration], classes: int) -> float:
    floors = _combine(settings, calibrations, [np.full((1, classes), 1e300)] * len(calibrations))
    return 1 - float(np.sort(floors[0])[-2])


def _combine(settings: Conformal, calibrations: Sequence[Calibration], candidates: Sequence[Floats]) -> Floats:
    """Aggregated takes the mean of the members' p-values. The others pool their counts."""
    pairs = [own.at_least(alphas, settings.by_class) for own, alphas in zip(calibrations, candidates, strict=True)]
    counts, sizes = np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs])[:, None, :]
    if settings.method == "aggregated":
        return ((counts + 1) / (sizes + 1)).mean(axis=0)
    return (counts.sum(axis=0) + 1) / (sizes.sum(axis=0) + 1)
