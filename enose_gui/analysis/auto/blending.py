"""Weighs the candidates by how they did on held-out rows."""

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.stages import log_sum_exp

_TEMPERATURES = 2.0 ** np.arange(-3, 16)
_EVENNESS = 5.0  # in units' worth of error: where the evidence is weak, weight stays spread
_NEGLIGIBLE = 0.1  # of an even share
_MOST_JUDGED = 1500


def probabilities(scores: Floats) -> Floats:
    return np.exp(scores - log_sum_exp(scores))


def temperature(scores: Floats, labels: Ints) -> float:
    """Targets are softened by one sample's worth, so that a learner with no errors does not become certain."""
    step = 1 + len(labels) // _MOST_JUDGED
    scores, labels, doubt = scores[::step], labels[::step], 1 / (len(labels) + 2)
    classes = scores.shape[1]
    targets = np.where(np.eye(classes, dtype=bool)[labels], 1 - doubt, doubt / (classes - 1))
    tempered = scores / _TEMPERATURES[:, None, None]
    fit = (targets * np.log(0.99 * probabilities(tempered) + 0.01 / classes)).sum(axis=2).mean(axis=1)
    return float(_TEMPERATURES[(fit - 1e-4 * np.ptp(tempered, axis=2).mean(axis=1)).argmax()])


def weights(held_out: Floats, labels: Ints, rows_a_unit: float) -> Floats:
    """The mixture of probabilities (candidates x rows x classes) with the least squared error, kept somewhat even.

    Rows of one group or day err together, so evidence is counted in such units.
    """
    count = len(held_out)
    errors = (held_out - np.eye(held_out.shape[2])[labels]).reshape(count, -1)
    cost = errors @ errors.T / rows_a_unit + _EVENNESS * np.eye(count)
    cost /= 0.7 * np.abs(cost).max()
    found = np.full(count, 1 / count)
    for _ in range(400):
        found *= np.exp(-cost @ found)
        found /= found.sum()
    found[found < _NEGLIGIBLE / count] = 0
    return found / found.sum()
