"""The fitted step of a recipe: a training set in, a predictor out."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.methods.classifiers import CLASSIFIERS, Entry
from enose_gui.analysis.recipe import Method, Recipe
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Chain, Linear, Stage, Widen


def learn(recipe: Recipe, data: TrainingSet, seed: int) -> Stage:
    scale = fit_scale(data, recipe.preprocessing.scaling)
    seen, labels = np.unique(data.labels, return_inverse=True)
    if len(seen) < 2 or not len(scale.columns):
        classifier: Stage = Linear(np.zeros((len(scale.columns), len(seen))), np.log(np.bincount(labels)))
    else:
        classifier = _fit(CLASSIFIERS, recipe.classifier, scale(data.values), labels, seed)
    return Chain((scale, classifier, Widen(seen, data.classes)))


def _fit(known: Mapping[str, Entry], method: Method, values: Any, labels: Any, seed: int) -> Stage:
    if method.name not in known:
        raise EnoseError(f"The recipe names '{method.name}'. The choices are: {', '.join(known)}.")
    entry = known[method.name]
    try:
        estimator = entry.estimator(**method.options)
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator.fit(values, labels)
    except (TypeError, ValueError) as error:
        raise EnoseError(f"'{method.name}' cannot be fitted with the recipe's options: {error}") from error
    return entry.freeze(estimator)
