"""Tells a sample that is far from all that was trained. Conformal sets alone would still name it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.folds import Split
from enose_gui.analysis.packing import storable
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Scale, squared_distances

_USUAL_SHARE = 0.99
_MARGIN = 1.25
_ROWS_AT_ONCE = 512


@storable
@dataclass(frozen=True)
class Novelty:
    """Novel means further from the nearest training sample than held-out samples come, by a margin."""

    scale: Scale
    known: Floats
    limit: float | None

    def __call__(self, values: Floats) -> list[bool]:
        if self.limit is None:
            return [False] * len(values)
        return (_nearest(self.scale(values), self.known) > self.limit).tolist()


def fit_novelty(data: TrainingSet, splits: Sequence[Split]) -> Novelty:
    scale = fit_scale(data, "standard")
    known = scale(data.values)
    held_out = [_nearest(known[split.test], known[split.train]) for split in splits if len(split.test)]
    limit = _MARGIN * float(np.quantile(np.concatenate(held_out), _USUAL_SHARE)) + 1e-6 if held_out else None
    return Novelty(scale, known, limit)


def _nearest(rows: Floats, known: Floats) -> Floats:
    chunks = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    return np.sqrt(np.concatenate([squared_distances(chunk, known).min(axis=1) for chunk in chunks]))
