"""How far an accuracy can be trusted."""

import math

import numpy as np

from enose_gui.analysis.dataset import Ints

Z_95 = 1.959964


def wilson(share: float, count: float) -> tuple[float, float]:
    spread = Z_95**2 / count
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4)
    return max(0.0, (share + spread / 2 - half) / (1 + spread)), min(1.0, (share + spread / 2 + half) / (1 + spread))


def accuracy_interval(correct: Ints, groups: Ints) -> tuple[float, float]:
    """Wilson's 95% interval, with the samples of a group counted for as much as they vary independently."""
    share = float(correct.mean())
    _, group_of = np.unique(groups, return_inverse=True)
    count = int(group_of.max()) + 1
    if count in (1, len(correct)) or share in (0, 1):
        return wilson(share, count)
    variance = (np.bincount(group_of, correct - share) ** 2).sum() * count / (count - 1) / len(correct) ** 2
    return wilson(share, float(np.clip(share * (1 - share) / max(variance, 1e-12), count, len(correct))))
