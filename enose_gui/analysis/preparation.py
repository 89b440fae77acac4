"""The fitted preprocessing: from a recipe's features to the matrix that its methods see."""

from dataclasses import replace

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.features import columns_of
from enose_gui.analysis.recipe import TIME_POINTS, Recipe
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Pairs, Pick, Stage

_RATIO_FLOOR = 0.01  # of a sensor's usual size: below it, a ratio fades to zero instead of exploding
_MOST_PAIR_VALUES = 2e8


def prepare(recipe: Recipe, data: TrainingSet) -> tuple[list[Stage], Floats, Ints]:
    """The stages, and what they make of the training set, with a label for each of its rows."""
    steps, stages = recipe.preprocessing, list[Stage]()
    if data.sensors:
        blocks = columns_of(recipe.reads, data.sensors)
        grid = np.concatenate([blocks[name] for name in recipe.features.names], axis=1)  # sensors x parts
        if steps.vote:
            stages.append(Pick(blocks[TIME_POINTS].T))
            rows = np.repeat(np.arange(len(data)), grid.shape[1])
            data = replace(replace(data, values=data.values[:, :0]).take(rows), values=stages[-1](data.values))
        elif steps.pairs or grid.size < data.values.shape[1]:
            stages.append(Pick(grid.reshape(1, -1)))
            data = replace(data, values=stages[-1](data.values))
        if steps.pairs:
            stages.append(_fit_pairs(data))
            data = replace(data, values=stages[-1](data.values))
    stages.append(fit_scale(data, steps.scaling))
    return stages, stages[-1](data.values), data.labels


def _fit_pairs(data: TrainingSet) -> Pairs:
    if data.sensors < 2:
        raise EnoseError("Pair features need at least two sensors.")
    if data.values.size * data.sensors > _MOST_PAIR_VALUES:
        raise EnoseError("Pair features of this many sensors and points would not fit in memory. Use fewer points.")
    grid = np.arange(data.values.shape[1]).reshape(data.sensors, -1)
    first, second = (grid[sensors].ravel() for sensors in np.triu_indices(data.sensors, 1))
    floor = _RATIO_FLOOR * np.abs(np.nan_to_num(data.values)).mean(axis=0)
    return Pairs(first, second, np.maximum(floor, 1e-100)[second])
