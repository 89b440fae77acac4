"""The fitted step of a recipe: a training set in, a predictor out."""

import itertools
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.discriminant import brier_score
from enose_gui.analysis.folds import make_folds
from enose_gui.analysis.methods.registry import CLASSIFIERS, REDUCTIONS, Entry
from enose_gui.analysis.preparation import prepare
from enose_gui.analysis.recipe import Method, Recipe
from enose_gui.analysis.stages import Chain, Linear, Stage, Vote, Widen

_SWEEP_FOLDS = 3
_MOST_SETTINGS = 200


@dataclass(frozen=True)
class Learned:
    """`dropped` are the rows that screening left out. `tried` is each swept setting's accuracy on inner folds."""

    predictor: Stage
    dropped: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    tried: dict[str, float] = field(default_factory=dict)
    chosen: dict[str, float] = field(default_factory=dict)


def learn(recipe: Recipe, data: TrainingSet, seed: int) -> Learned:
    settings = _settings(recipe)
    if len(settings) == 1:
        return _learn_as_set(next(iter(settings.values())), data, seed)
    folds = [fold for fold in make_folds(data, _SWEEP_FOLDS, seed)[0] if len(fold.train)]
    if not folds:
        return _learn_as_set(next(iter(settings.values())), data, seed)
    truth = np.concatenate([data.labels[fold.test] for fold in folds])
    ranks = {}
    for name, setting in settings.items():
        scores = np.concatenate(
            [_learn_as_set(setting, data.take(f.train), seed).predictor(data.values[f.test]) for f in folds]
        )
        ranks[name] = (float((scores.argmax(axis=1) == truth).mean()), -brier_score(scores, truth))
    best = max(ranks, key=ranks.__getitem__)
    tried = {name: rank[0] for name, rank in ranks.items()}
    return replace(_learn_as_set(settings[best], data, seed), tried=tried, chosen={best: 1.0})


def _settings(recipe: Recipe) -> dict[str, Recipe]:
    """Each combination of the swept options, by a name such as "c = 10, d = 5"."""
    methods = {step: method for step in ("reduction", "classifier") if (method := getattr(recipe, step))}
    axes = [[(step, option, v) for v in values] for step, m in methods.items() for option, values in m.sweep.items()]
    if np.prod([float(len(axis)) for axis in axes]) > _MOST_SETTINGS:
        raise EnoseError(f"The recipe's sweep has more than {_MOST_SETTINGS} combinations, the limit.")
    return {
        ", ".join(f"{option} = {value}" for _, option, value in combination): msgspec.structs.replace(
            recipe,
            **{
                step: Method(m.name, m.options | {option: value for own, option, value in combination if own == step})
                for step, m in methods.items()
            },
        )
        for combination in itertools.product(*axes)
    }


def _learn_as_set(recipe: Recipe, data: TrainingSet, seed: int) -> Learned:
    kept = np.arange(len(data))
    if recipe.preprocessing.screening:
        from enose_gui.analysis.screening import most_typical

        kept = most_typical(data, recipe.reads, recipe.preprocessing.screening)
    stages, values, all_labels = prepare(recipe, data.take(kept))
    seen, labels = np.unique(all_labels, return_inverse=True)
    if len(seen) < 2 or not values.shape[1]:
        stages.append(Linear(np.zeros((values.shape[1], len(seen))), np.log(np.bincount(labels))))
    else:
        if recipe.reduction:
            stages.append(fit_method(REDUCTIONS, recipe.reduction, values, labels, seed)[0])
            values = stages[-1](values)
        stages.append(fit_method(CLASSIFIERS, recipe.classifier, values, labels, seed)[0])
    if recipe.preprocessing.vote:
        stages.append(Vote(recipe.features.points))
    return Learned(Chain((*stages, Widen(seen, data.classes))), np.setdiff1d(np.arange(len(data)), kept))


def fit_method(
    known: Mapping[str, Entry], method: Method, values: Floats, labels: Ints, seed: int
) -> tuple[Stage, Any]:
    """The frozen stage, and the estimator that it came from."""
    if method.name not in known:
        raise EnoseError(f"The recipe names '{method.name}'. The choices are: {', '.join(known)}.")
    entry = known[method.name]
    try:
        estimator = entry.build(method.options)
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as a network that stops at its last iteration
            estimator.fit(values, labels)
    except (TypeError, ValueError) as error:
        raise EnoseError(f"'{method.name}' cannot be fitted with the recipe's options: {error}") from error
    return entry.freeze(estimator), estimator
