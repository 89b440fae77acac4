"""Learns which features are usable, and their scale."""

import numpy as np

from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.stages import Scale

_MOST_MISSING = 0.1


def usable_columns(data: TrainingSet) -> Ints:
    """A feature that is often missing, or mostly missing in one class, would teach a model its gaps."""
    missing = ~np.isfinite(data.values)
    usable = missing.sum(axis=0) <= max(1, _MOST_MISSING * len(data))
    if missing.any():
        for label in np.unique(data.labels):
            usable &= missing[data.labels == label].mean(axis=0) <= 0.5
    return np.flatnonzero(usable)


def fit_scale(data: TrainingSet, scaling: str) -> Scale:
    columns = usable_columns(data)
    values = data.values[:, columns]
    gaps = np.isnan(values)
    fill = np.nanmedian(values, axis=0) if gaps.any() else values.mean(axis=0)
    values = np.where(gaps, fill, values)
    varies = np.ptp(values, axis=0) > 1e-12 * np.abs(values).max(axis=0)
    columns, fill, values = columns[varies], fill[varies], values[:, varies]
    knee = None
    if scaling == "log":
        size = np.abs(values)
        knee = np.maximum(np.quantile(size, 0.1, axis=0), 0.01 * size.mean(axis=0))
        values = np.arcsinh(values / knee)
    if scaling == "none":
        return Scale(columns, fill, knee, np.zeros(len(columns)), np.ones(len(columns)))
    return Scale(columns, fill, knee, values.mean(axis=0), values.std(axis=0))
