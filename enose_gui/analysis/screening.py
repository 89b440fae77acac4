"""Keeps the most typical sessions of each class. It only ever sees a training fold."""

import math

import numpy as np

from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.dtw import dtw_distances
from enose_gui.analysis.features import columns_of
from enose_gui.analysis.recipe import TIME_POINTS, Features, Screening

_MOST_COMPARED = 300  # a larger class is screened in random parts, so that time grows in step with it


def most_typical(data: TrainingSet, features: Features, settings: Screening) -> Ints:
    """The rows to keep: in each class, those with the smallest mean DTW distance to the others."""
    curves = data.values[:, columns_of(features, data.sensors)[TIME_POINTS]]
    runs = np.nan_to_num(curves).transpose(0, 2, 1)
    kept = []
    for label in np.unique(data.labels):
        rows = np.random.default_rng(0).permutation(np.flatnonzero(data.labels == label))
        parts = np.array_split(rows, math.ceil(len(rows) / _MOST_COMPARED))
        distance = np.concatenate([dtw_distances(list(runs[part]), settings.band).mean(axis=1) for part in parts])
        kept.append(rows[np.argsort(distance, kind="stable")[: settings.num or math.ceil(settings.share * len(rows))]])
    return np.sort(np.concatenate(kept))
