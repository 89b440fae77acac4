"""Fits a recipe's conformal members, for one training set or for all the folds of a validation at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.auto.fitting import fit_auto
from enose_gui.analysis.conformal import Calibration, calibration_splits, p_values
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split
from enose_gui.analysis.methods.learner import Learned, learn
from enose_gui.analysis.novelty import Novelty, fit_novelty
from enose_gui.analysis.packing import storable
from enose_gui.analysis.recipe import AUTO, Recipe
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Chain, Stage
from enose_gui.jobs import Job

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Outcome:
    """What a fitted recipe says of some samples. `needed` are the columns that it read."""

    p_values: Floats
    rankings: Ints  # each sample's classes, best first
    novelty: Floats
    needed: Ints


@storable
@dataclass(frozen=True)
class Fitted:
    """`front` is what the predictors and the novelty check share."""

    front: Stage
    predictors: tuple[Stage, ...]
    calibrations: tuple[Calibration, ...]
    novelty: Novelty
    needed: Ints

    def __call__(self, recipe: Recipe, values: Floats) -> Outcome:
        scores, novelty = [], []
        for start in range(0, len(values), _ROWS_AT_ONCE):
            shared = self.front(values[start : start + _ROWS_AT_ONCE])
            scores.append([predict(shared) for predict in self.predictors])
            novelty.append(self.novelty(shared))
        return _outcome(
            recipe, self.calibrations, list(np.concatenate(scores, axis=1)), np.concatenate(novelty), self.needed
        )


@dataclass(frozen=True)
class Member:
    learned: Learned
    calibration: Calibration
    split: Split


@dataclass(frozen=True)
class Fit:
    """`view` is the label-free view of the features that `auto` leant on most."""

    fitted: Fitted
    members: list[Member]
    view: Stage | None = None


def fit(recipe: Recipe, data: TrainingSet, job: Job) -> Fit:
    _check_applies(recipe, data)
    if recipe.classifier.name == AUTO:
        return job.map(partial(_fit_auto, recipe), [data], "Training")[0]
    splits = calibration_splits(recipe.conformal, data, recipe.seed)
    members = job.map(partial(_fit_member, recipe, data), list(enumerate(splits)), "Training")
    novelty, needed = job.map(partial(_guards, data), [splits], "Training")[0]
    predictors, calibrations = tuple(m.learned.predictor for m in members), tuple(m.calibration for m in members)
    return Fit(Fitted(Chain(()), predictors, calibrations, novelty, needed), members)


def held_out_outcomes(
    recipe: Recipe, data: TrainingSet, folds: Sequence[Split], job: Job, stage: str = ""
) -> list[Outcome]:
    """For each fold, what `fit` on its training rows would say of its test rows."""
    _check_applies(recipe, data)
    stage = stage or f"Validating {recipe.name}"
    if recipe.classifier.name == AUTO:
        return job.map(partial(_auto_outcome, recipe, data), folds, stage)
    inner = [calibration_splits(recipe.conformal, data.take(fold.train), recipe.seed) for fold in folds]
    tasks = [
        (number, Split(fold.train[split.train], fold.train[split.test]), fold.test)
        for fold, splits in zip(folds, inner, strict=True)
        for number, split in enumerate(splits)
    ]
    results = iter(job.map(partial(_score_member, recipe, data), tasks, stage))
    guarded = job.map(partial(_guard_fold, data), list(zip(folds, inner, strict=True)), stage)
    outcomes = []
    for splits, (novelty, needed) in zip(inner, guarded, strict=True):
        calibrations, scores = zip(*(next(results) for _ in splits), strict=True)
        outcomes.append(_outcome(recipe, calibrations, scores, novelty, needed))
    return outcomes


def _check_applies(recipe: Recipe, data: TrainingSet) -> None:
    if recipe.needs_recordings and not data.sensors:
        raise EnoseError(
            f"The recipe '{recipe.name}' works on the sensors' curves, which a feature table does not have."
        )


def _outcome(
    recipe: Recipe, calibrations: Sequence[Calibration], scores: Sequence[Floats], novelty: Floats, needed: Ints
) -> Outcome:
    p = p_values(recipe.conformal, calibrations, scores)
    # Few calibration samples give coarse p-values; the classifier's own opinion breaks their ties.
    keys = (-scores[-1],) if recipe.conformal.method == "simple" else (-np.exp(scores).mean(axis=0), -p)
    return Outcome(p, np.lexsort(keys), novelty, needed)


def _fit_auto(recipe: Recipe, data: TrainingSet) -> Fit:
    splits = calibration_splits(recipe.conformal, data, recipe.seed)
    found = fit_auto(recipe, data, splits)
    calibrations = tuple(
        Calibration.of(s, data.labels[split.test]) for s, split in zip(found.held_out, splits, strict=True)
    )
    views = [view.plain for view in found.front.views if view.ranks]
    novelty = fit_novelty(replace(data, values=found.front.values), views, splits, found.predictors)
    fitted = Fitted(found.front.stage, tuple(found.predictors), calibrations, novelty, fit_scale(data, "none").columns)
    parts = zip(found.predictors, calibrations, splits, strict=True)
    return Fit(
        fitted,
        [Member(Learned(p, tried=found.accuracies, chosen=found.weights), c, split) for p, c, split in parts],
        found.best_view,
    )


def _auto_outcome(recipe: Recipe, data: TrainingSet, fold: Split) -> Outcome:
    return _fit_auto(recipe, data.take(fold.train)).fitted(recipe, data.values[fold.test])


def _guards(data: TrainingSet, splits: Sequence[Split]) -> tuple[Novelty, Ints]:
    scale = fit_scale(data, "log")
    return fit_novelty(data, [scale], splits), scale.columns


def _guard_fold(data: TrainingSet, task: tuple[Split, Sequence[Split]]) -> tuple[Floats, Ints]:
    novelty, needed = _guards(data.take(task[0].train), task[1])
    return novelty(data.values[task[0].test]), needed


def _fit_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split]) -> Member:
    number, split = task
    learned = learn(recipe, data.take(split.train), recipe.seed + number)
    if not len(split.test):
        return Member(learned, Calibration(np.empty(0), split.test), split)
    return Member(learned, Calibration.of(learned.predictor(data.values[split.test]), data.labels[split.test]), split)


def _score_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split, Ints]) -> tuple[Calibration, Floats]:
    """Only scores go back, since the predictors of a whole validation can be very large."""
    member = _fit_member(recipe, data, task[:2])
    return member.calibration, member.learned.predictor(data.values[task[2]])
