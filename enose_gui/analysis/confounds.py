"""Can the label be told from something that is not the smell? Each probe is scored on held-out units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints, codes
from enose_gui.analysis.stages import squared_distances

SHUFFLES = 499
_RIDGE = 0.1


@dataclass(frozen=True)
class Probe:
    accuracy: float
    chance: float
    p_value: float


def measured_kernel(values: Floats) -> Floats:
    """Likeness by measured quantities, both straight and local."""
    values = values[:, np.ptp(values, axis=0) > 0]
    scaled = (values - values.mean(axis=0)) / values.std(axis=0)
    distances = squared_distances(scaled, scaled)
    return scaled @ scaled.T / max(1, scaled.shape[1]) + np.exp(-4 * distances / max(float(np.median(distances)), 1e-9))


def category_kernel(categories: Ints) -> Floats:
    return (categories[:, None] == categories).astype(float)


def order_kernel(places: Ints) -> Floats:
    return np.exp(-np.abs(places[:, None] - places) / 2)


def probe(kernel: Floats, labels: Ints, units: Ints, shuffles: NDArray[np.intp]) -> Probe:
    """Kernel ridge with each unit held out in turn.

    That is one linear map of the labels, whatever they are, so it is cheap to repeat on each of the
    `shuffles` (a row each). The p-value is the share of them that score as well.
    """
    inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(kernel)))
    smoother = np.eye(len(kernel))
    for unit in np.unique(units):
        rows = np.flatnonzero(units == unit)
        smoother[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], inverse[rows])
    smoother, eye = smoother.astype(np.float32), np.eye(labels.max() + 1, dtype=np.float32)

    def accuracy(truth: Ints) -> float:
        shares = eye[truth].mean(axis=0)
        return float(((smoother @ (eye[truth] - shares) + shares).argmax(axis=1) == truth).mean())

    return _against_shuffles(accuracy, labels, shuffles)


def shuffled_labels(labels: Ints, units: Ints, within: Ints | None = None) -> NDArray[np.intp]:
    """Units of one class swap their labels whole; otherwise rows do. With `within`, only inside each of its values."""
    rng, units = np.random.default_rng(0), codes(units.tolist())
    first = np.unique(units, return_index=True)[1]
    if (labels[first][units] != labels).any():
        units = first = np.arange(len(labels))
    strata = np.zeros(len(first)) if within is None else within[first]
    order = np.argsort(strata, kind="stable")
    results = np.empty((SHUFFLES, len(first)), dtype=np.intp)
    for result in results:
        result[order] = labels[first][np.lexsort((rng.random(len(first)), strata))]
    return results[:, units]


def sequence_probe(labels: Ints, shuffles: NDArray[np.intp]) -> Probe:
    """Guesses each label, in run order, as what most often follows the one before it elsewhere in the run."""
    classes = labels.max() + 1

    def accuracy(truth: Ints) -> float:
        before, after = truth[:-1], truth[1:]
        follows = np.bincount(before * classes + after, minlength=classes**2).reshape(classes, classes)[before] * 1.0
        follows[np.arange(len(after)), after] -= 1
        return float(
            ((follows + np.bincount(truth, minlength=classes) / (2 * len(truth))).argmax(axis=1) == after).mean()
        )

    return _against_shuffles(accuracy, labels, shuffles)


def _against_shuffles(accuracy: Callable[[Ints], float], labels: Ints, shuffles: NDArray[np.intp]) -> Probe:
    """Chance is the largest class's share, or what the shuffles score if that is more."""
    own, by_luck = accuracy(labels), np.array([accuracy(shuffled) for shuffled in shuffles])
    chance = max(np.bincount(labels).max() / len(labels), by_luck.mean())
    return Probe(own, float(chance), (int((by_luck >= own).sum()) + 1) / (len(shuffles) + 1))
