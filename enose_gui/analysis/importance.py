"""How much a model leans on each sensor."""

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.features import columns_of
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.stages import Stage

_MOST_ROWS = 150


def errors_without(predict: Stage, held_out: TrainingSet, training: TrainingSet, features: Features) -> Floats:
    """For each sensor, the accuracy lost on held-out samples when its features are swapped for another sample's."""
    rng = np.random.default_rng(0)
    held_out = held_out.take(rng.permutation(len(held_out))[:_MOST_ROWS])
    others = training.values[rng.integers(len(training), size=len(held_out))]

    def accuracy(values: Floats) -> float:
        return float((predict(values).argmax(axis=1) == held_out.labels).mean())

    whole, lost = accuracy(held_out.values), []
    for columns in np.concatenate(list(columns_of(features, held_out.sensors).values()), axis=1):
        swapped = held_out.values.copy()
        swapped[:, columns] = others[:, columns]
        lost.append(whole - accuracy(swapped))
    return np.array(lost)
