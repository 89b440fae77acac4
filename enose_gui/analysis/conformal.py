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
    if settings.method == "cross":
        held_out = [split.test for split in make_folds(data, settings.members, seed)[0]]
        splits = [Split(np.setdiff1d(rows, test), test) for test in held_out]
    else:
        units = independent_units(data, settings.members, seed)[0]
        rng = np.random.default_rng(seed)
        splits = [_bootstrap(units, rng) for _ in range(settings.members)]
    splits = [_keeping_every_class(data, split) for split in splits]
    return [split for split in splits if len(split.test)] or [Split(rows, rows[:0])]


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

    def at_least(self, candidates: Floats) -> Ints:
        return len(self.scores) - np.searchsorted(self.scores, candidates - _TIE * (1 + np.abs(candidates)))


def p_values(settings: Conformal, calibrations: Sequence[Calibration], class_scores: Sequence[Floats]) -> Floats:
    """Cross-conformal pools the members' counts. Aggregated takes the mean of their p-values."""
    pairs = zip(calibrations, class_scores, strict=True)
    counts = np.array([calibration.at_least(nonconformity(scores)) for calibration, scores in pairs])
    return _combine(settings, calibrations, counts)


def highest_confidence(settings: Conformal, calibrations: Sequence[Calibration]) -> float:
    return 1 - float(_combine(settings, calibrations, np.zeros((len(calibrations), 1, 1), dtype=np.intp)).max())


def _combine(settings: Conformal, calibrations: Sequence[Calibration], counts: Ints) -> Floats:
    sizes = np.array([len(calibration.scores) for calibration in calibrations])[:, None, None]
    if settings.method == "cross":
        return (counts.sum(axis=0) + 1) / (sizes.sum(axis=0) + 1)
    return ((counts + 1) / (sizes + 1)).mean(axis=0)
