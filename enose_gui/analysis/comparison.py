"""Whether one recipe really beats another on the same samples."""

from collections.abc import Sequence

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.validation import Validation

_FLIPS = 20_000


def sign_flip_p(differences: Floats) -> float:
    """Two-sided: how often random signs give a sum this far from zero. On differences of 1, it is McNemar's test."""
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    sums = (2 * np.random.default_rng(0).binomial(counts, 0.5, (_FLIPS, len(counts))) - counts) @ sizes
    return float((1 + (np.abs(sums) >= abs(differences.sum()) - 1e-9).sum()) / (_FLIPS + 1))


def margin_p_values(validations: Sequence[Validation]) -> list[float | None]:
    """For each recipe, the p-value of the leader's margin over it; None for the leader.

    Groups count as one, and the values are corrected for every pair that could have been compared.
    """
    leader = max(validations, key=lambda validation: validation.accuracy)
    pairs = len(validations) * (len(validations) - 1) / 2
    found: list[float | None] = []
    for other in validations:
        theirs = {(p.source, p.path): right for p, right in zip(other.predictions, other.correct, strict=True)}
        gains = [
            right - theirs.get((p.source, p.path), right)
            for p, right in zip(leader.predictions, leader.correct, strict=True)
        ]
        found.append(
            None if other is leader else min(1.0, pairs * sign_flip_p(np.bincount(leader.groups, gains) * 1.0))
        )
    return found
