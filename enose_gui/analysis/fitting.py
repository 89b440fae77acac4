"""Fits a recipe's conformal members, for one training set or for all the folds of a validation at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.conformal import Calibration, calibration_splits, p_values
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.folds import Split
from enose_gui.analysis.importance import errors_without
from enose_gui.analysis.methods.learner import Learned, learn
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
    rankings: Ints  # each sample's classes, best first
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


@dataclass(frozen=True)
class Member:
    learned: Learned
    calibration: Calibration
    split: Split
    importance: Floats | None = None


def fit(recipe: Recipe, data: TrainingSet, job: Job) -> tuple[Fitted, list[Member]]:
    _check_applies(recipe, data)
    splits = calibration_splits(recipe.conformal, data, recipe.seed)
    members = job.map(partial(_fit_and_weigh, recipe, data), list(enumerate(splits)), "Training")
    predictors, calibrations = tuple(m.learned.predictor for m in members), tuple(m.calibration for m in members)
    return Fitted(predictors, calibrations, fit_novelty(data, splits), fit_scale(data, "none").columns), members


def _check_applies(recipe: Recipe, data: TrainingSet) -> None:
    if recipe.needs_recordings and not data.sensors:
        raise EnoseError(
            f"The recipe '{recipe.name}' works on the sensors' curves, which a feature table does not have."
        )


def held_out_outcomes(recipe: Recipe, data: TrainingSet, folds: Sequence[Split], job: Job) -> list[Outcome]:
    """For each fold, what `fit` on its training rows would say of its test rows."""
    _check_applies(recipe, data)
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
    p = p_values(recipe.conformal, calibrations, scores)
    # Few calibration samples give coarse p-values; the classifier's own opinion breaks their ties.
    keys = (-scores[-1],) if recipe.conformal.method == "simple" else (-np.exp(scores).mean(axis=0), -p)
    return Outcome(p, np.lexsort(keys), novel, needed)


def _fit_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split]) -> Member:
    number, split = task
    learned = learn(recipe, data.take(split.train), recipe.seed + number)
    if not len(split.test):
        return Member(learned, Calibration(np.empty(0), split.test), split)
    return Member(learned, Calibration.of(learned.predictor(data.values[split.test]), data.labels[split.test]), split)


def _fit_and_weigh(recipe: Recipe, data: TrainingSet, task: tuple[int, Split]) -> Member:
    member, split = _fit_member(recipe, data, task), task[1]
    if not data.sensors or not len(split.test):
        return member
    lost = errors_without(member.learned.predictor, data.take(split.test), data.take(split.train), recipe.reads)
    return replace(member, importance=lost)


def _score_member(recipe: Recipe, data: TrainingSet, task: tuple[int, Split, Ints]) -> tuple[Calibration, Floats]:
    """Only scores go back, since the predictors of a whole validation can be very large."""
    member = _fit_member(recipe, data, task[:2])
    return member.calibration, member.learned.predictor(data.values[task[2]])
