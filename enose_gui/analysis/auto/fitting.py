"""Fits `auto` on one training set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.auto import blending
from enose_gui.analysis.auto.learners import candidates
from enose_gui.analysis.auto.stages import Blend, blended
from enose_gui.analysis.auto.views import Front, View, fit_front
from enose_gui.analysis.conformal import LARGEST_INNER_FOLD
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split, independent_units
from enose_gui.analysis.recipe import Recipe
from enose_gui.analysis.stages import Chain, Linear, Stage, Widen

_MOST_ANCHORS = 800  # kernel learners see no more samples than this; the linear ones see all


@dataclass(frozen=True)
class AutoFit:
    """For each conformal member: a predictor of the front's result, and its scores on the rows that it held out."""

    front: Front
    predictors: list[Stage]
    held_out: list[Floats]
    weights: dict[str, float]
    accuracies: dict[str, float]

    @property
    def best_view(self) -> Stage | None:
        def weight(view: View) -> float:
            return sum(w for name, w in self.weights.items() if name.endswith((f"on {view.name}", f"of {view.name}")))

        return max((view for view in self.front.views if view.ranks), key=weight).stage if self.weights else None


def fit_auto(recipe: Recipe, data: TrainingSet, splits: Sequence[Split]) -> AutoFit:
    options = dict(recipe.classifier.options)
    levels = bool(options.pop("levels", True))
    if options or recipe.classifier.sweep or recipe.reduction or recipe.needs_recordings:
        raise EnoseError("auto makes its own choices. It takes no reduction, screening, pairs, vote or sweep.")
    seen, labels = np.unique(data.labels, return_inverse=True)
    widen, data = Widen(seen, data.classes), replace(data, labels=labels, classes=len(seen))
    front = fit_front(data, recipe.reads, _anchors(data, splits), levels, recipe.seed)
    tried = list(candidates(front, data, splits)) if len(seen) > 1 else []
    if not tried:
        guess = Chain((Linear(np.zeros((front.values.shape[1], len(seen))), np.log(np.bincount(labels))), widen))
        return AutoFit(front, [guess] * len(splits), [guess(front.values[s.test]) for s in splits], {}, {})
    tests = [front.values[split.test] for split in splits]
    scores = np.array([np.vstack([fit(rows) for fit, rows in zip(c.fits, tests, strict=True)]) for c in tried])
    judged = np.concatenate([split.test for split in splits])
    member_of = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    temperatures = np.array([blending.temperature(own, labels[judged]) if len(judged) else 1e3 for own in scores])
    chances = blending.probabilities(scores / temperatures[:, None, None])
    units = independent_units(data, recipe.conformal.members, recipe.seed, LARGEST_INNER_FOLD)[0]
    rows_a_unit = len(data) / (units.max() + 1)
    predictors, held_out, all_weights = list[Stage](), [], []
    for member, split in enumerate(splits):
        # A member's weights never see the rows that calibrate it.
        others = ~np.isin(judged, split.test)
        weights = blending.weights(chances[:, others], labels[judged[others]], rows_a_unit)
        used = np.flatnonzero(weights)
        blend = Blend(tuple(tried[c].fits[member] for c in used), temperatures[used], weights[used])
        predictors.append(Chain((blend, widen)))
        held_out.append(widen(blended(scores[used][:, member_of == member], blend.temperatures, blend.weights)))
        all_weights.append(weights)
    mean_weights = np.mean(all_weights, axis=0).tolist()
    weighed = {c.name: w for c, w in zip(tried, mean_weights, strict=True) if w}
    is_right = scores.argmax(axis=2) == labels[judged]
    accuracies = {c.name: float(own.mean()) for c, own in zip(tried, is_right, strict=True) if own.size}
    return AutoFit(front, predictors, held_out, weighed, accuracies)


def _anchors(data: TrainingSet, splits: Sequence[Split]) -> Ints:
    """Drawn from each class in turn, so that a small class is never crowded out."""
    if len(data) <= _MOST_ANCHORS:
        return np.arange(len(data))
    shuffled = np.random.default_rng(0).permutation(len(data))
    turn = np.empty(len(data))
    for label in range(data.classes):
        own = shuffled[data.labels[shuffled] == label]
        turn[own] = np.arange(len(own)) / np.sqrt(len(own))
    return np.union1d(
        np.argsort(turn, kind="stable")[:_MOST_ANCHORS], [row for split in splits for row in split.train[:2]]
    )
