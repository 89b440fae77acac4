"""Fits a recipe's conformal members, for one training set or for all the folds of a validation at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.conformal import Calibration, calibration_splits, p_values
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split
from enose_gui.analysis.novelty import Novelty, fit_novelty
from enose_gui.analysis.packing import storable
from enose_gui.analysis.recipe import Recipe
from enose_gui.analysis.scaling import fit_scale
from enose_gui.analysis.stages import Stage
from enose_gui.jobs import Job


@dataclass(frozen=True)
class Outcome:
    """What a fitted recipe says of some samples. `needed` are the columns that it read."""

    p_values: Floats
    probabilities: Floats
    novel: list[bool]
    needed: Ints


@storable
@dataclass(frozen=True)
class Fitted:
    predictors: tuple[Stage, ...]
    calibrations: tuple[Calibration, ...]
    novelty: Novelty
    needed: Ints

    def __call__(self, recipe: Recipe, values: Floats) -> Outcome:
        scores = [predict(values) for predict in self.predictors]
        return _outcome(recipe, self.calibrations, scores, self.novelty(values), self.needed)


def fit(recipe: Recipe, data: TrainingSet, job: Job) -> Fitted:
    splits = calibration_splits(recipe.conformal, data, recipe.seed)
    members = job.map(partial(_fit_member, recipe, data), list(enumerate(splits)), "Training")
    predictors, calibrations = zip(*members, strict=True)
    return Fitted(predictors, calibrations, fit_novelty(data, splits), fit_scale(data, "none").columns)


def held_out_outcomes(recipe: Recipe, data: TrainingSet, folds: Sequence[Split], job: Job) -> list[Outcome]:
    """For each fold, what `fit` on its training rows would say of its test rows."""
    inner = [calibration_splits(recipe.conformal, data.take(fold.train), recipe.seed) for fold in folds]
    tasks = [
        (number, Split(fold.train[split.train], fold.train[split.test]), fold.test)
        for fold, splits in zip(folds, inner, strict=True)
        for number, split in enumerate(splits)
    ]
    results = iter(job.map(partial(_score_member, recipe, data), tasks, f"Validating {recipe.name}"))
    outcomes = []
    for fold, splits in zip(folds, inner, strict=True):
        job.report(f"Validating {recipe.name}", 1.0)
        calibrations, scores = zip(*(next(results) for _ in splits), strict=True)
        training = data.take(fold.train)
        novel = fit_novelty(training, splits)(data.values[fold.test])
        outcomes.append(_outcome(recipe, calibrations, scores, novel, fit_scale(training, "none").columns))
    return outcomes


def _outcome(
    recipe: Recipe, calibrations: Sequence[Calibration], scores: Sequence[Floats], novel: list[bool], needed: Ints
) -> Outcome:
    return Outcome(p_values(recipe.conformal, calibrations, scores), np.exp(scores).mean(axis=0), novel, needed)


def _fit_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split]) -> tuple[Stage, Calibration]:
    from enose_gui.analysis.methods.learner import learn

    number, split = task
    predictor = learn(recipe, data.take(split.train), recipe.seed + number)
    if not len(split.test):
        return predictor, Calibration(np.empty(0), split.test)
    return predictor, Calibration.of(predictor(data.values[split.test]), data.labels[split.test])


def _score_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split, Ints]) -> tuple[Calibration, Floats]:
    """Only scores go back, since the predictors of a whole validation can be very large."""
    predictor, calibration = _fit_member(recipe, data, task[:2])
    return calibration, predictor(data.values[task[2]])
