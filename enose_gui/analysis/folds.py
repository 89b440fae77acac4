"""Splits that never divide a group, nor a day where that can be had."""

from dataclasses import dataclass

import numpy as np

from enose_gui.analysis.dataset import Ints, TrainingSet, codes


@dataclass(frozen=True)
class Split:
    train: Ints
    test: Ints
    name: str = ""


def make_folds(data: TrainingSet, count: int, seed: int, largest: float = 1.0) -> tuple[list[Split], bool]:
    """Up to `count` folds with the classes spread evenly, and whether they keep days whole."""
    units, by_day = independent_units(data, count, seed, largest)
    fold_of = _assign(data, units, count, seed)
    rows = np.arange(len(data))
    return [Split(rows[fold_of != fold], rows[fold_of == fold]) for fold in np.unique(fold_of)], by_day


def independent_units(data: TrainingSet, count: int, seed: int, largest: float = 1.0) -> tuple[Ints, bool]:
    """Days if every class then stays in each training fold and no fold exceeds the share `largest`; else groups."""
    if (data.days >= 0).any():
        units = _joined(data.groups, data.days)
        fold_of = _assign(data, units, count, seed)
        if (spread_of_classes(data, fold_of)[data.labels] > 1).all() and np.bincount(fold_of).max() <= largest * len(
            data
        ):
            return units, True
    return codes(data.groups.tolist()), False


def spread_of_classes(data: TrainingSet, units: Ints) -> Ints:
    """For each class, the number of units that hold it."""
    pairs = np.unique(data.labels * (units.max() + 1) + units)
    return np.bincount(pairs // (units.max() + 1), minlength=data.classes)


def _joined(groups: Ints, days: Ints) -> Ints:
    """Rows that share a group or a day, directly or through others, get one number."""
    units, dated = codes(groups.tolist()), days >= 0
    while True:
        lowest_of_day = np.full(days.max() + 1, len(units))
        np.minimum.at(lowest_of_day, days[dated], units[dated])
        lowest_of_unit = np.arange(len(units))
        np.minimum.at(lowest_of_unit, units[dated], lowest_of_day[days[dated]])
        if (lowest_of_unit[units] == units).all():
            return codes(units.tolist())
        units = lowest_of_unit[units]


def _assign(data: TrainingSet, units: Ints, count: int, seed: int) -> Ints:
    """Largest unit first, each goes to the fold that has least of its classes."""
    content = np.zeros((units.max() + 1, data.classes))
    np.add.at(content, (units, data.labels), 1)
    sizes = content.sum(axis=1)
    shares = content / np.maximum(content.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(len(content))
    held = np.zeros((min(count, len(content)), data.classes))
    totals, tie_breaks = np.zeros((2, len(held)))
    fold_of_unit = np.empty(len(content), dtype=np.intp)
    for unit in shuffled[np.argsort(-sizes[shuffled], kind="stable")].tolist():
        own = shares[unit]
        fold = fold_of_unit[unit] = (held.dot(own) + tie_breaks).argmin()
        held[fold] += own
        totals[fold] += sizes[unit]
        tie_breaks[fold] = 1e-12 * totals[fold] / len(data)
    return fold_of_unit[units]
