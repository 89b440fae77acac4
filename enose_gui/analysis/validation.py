"""Scores a recipe on samples that it never saw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.analysis.conformal import uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, Ints, TrainingSet, codes, training_set
from enose_gui.analysis.fitting import held_out_outcomes
from enose_gui.analysis.folds import Split, make_folds
from enose_gui.analysis.intervals import accuracy_interval
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Experience, Prediction, check_significance, predictions
from enose_gui.analysis.recipe import Recipe
from enose_gui.jobs import Job
from enose_gui.labels import tidy
from enose_gui.messages import counted, listed

FOLDS = 5


class CannotValidate(EnoseError):
    """The data can train a model, but leaves nothing fair to test it on."""


@dataclass(frozen=True)
class Scheme:
    """Cross-validation, unless each value of `split_by` is held out in turn, or only the rows of `test`."""

    split_by: str = ""
    test: tuple[str, str] | None = None

    @property
    def column(self) -> str:
        return self.test[0] if self.test else self.split_by


@dataclass(frozen=True)
class Validation:
    """`rows` are where the predictions' samples are in `data`."""

    recipe: Recipe
    data: Dataset
    classes: list[str]
    rows: Ints
    groups: Ints
    predictions: list[Prediction]
    significance: float
    method: str
    notes: list[str]

    @cached_property
    def correct(self) -> Ints:
        return np.array([p.label == p.truth for p in self.predictions], dtype=np.intp)

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def interval(self) -> tuple[float, float]:
        return accuracy_interval(self.correct, self.groups)

    @cached_property
    def confusion(self) -> Ints:
        """A row for each true class, a column for each predicted one."""
        matrix = np.zeros((len(self.classes),) * 2, dtype=np.intp)
        truths, labels = [p.truth for p in self.predictions], [p.label for p in self.predictions]
        np.add.at(matrix, (codes(truths, self.classes), codes(labels, self.classes)), 1)
        return matrix

    @property
    def chance(self) -> float:
        """What always naming the largest class would score."""
        return float(self.confusion.sum(axis=1).max() / len(self.predictions))

    @property
    def coverage(self) -> float:
        return float(np.mean([p.truth in p.set for p in self.predictions]))

    @property
    def set_size(self) -> float:
        return float(np.mean([len(p.set) for p in self.predictions]))


def validate(
    recipe: Recipe, data: Dataset, scheme: Scheme, job: Job, significance: float = DEFAULT_SIGNIFICANCE
) -> Validation:
    check_significance(significance)
    training, classes = training_set(data)
    # The folds have a seed of their own, so that every recipe is scored on the same ones.
    folds, method, notes = _column_folds(data, training, scheme) if scheme.column else _cross_folds(training)
    unseen = {c for fold in folds for c in np.setdiff1d(training.labels[fold.test], training.labels[fold.train])}
    if unseen:
        notes.append(
            f"{listed(classes[c] for c in sorted(unseen))} had nothing left to train on when held out, and so "
            "counted as wrong there. Measure more independent samples of them."
        )
    found: dict[int, Prediction] = {}
    for fold, outcome in zip(folds, held_out_outcomes(recipe, training, folds, job), strict=True):
        experience = Experience.of(data.take(fold.train))
        answers = predictions(data.take(fold.test), outcome, classes, significance, experience)
        found.update(zip(fold.test.tolist(), answers, strict=True))
    rows = np.array(sorted(found))
    ordered = [found[row] for row in rows]
    return Validation(recipe, data, classes, rows, training.groups[rows], ordered, significance, method, notes)


def _cross_folds(training: TrainingSet) -> tuple[list[Split], str, list[str]]:
    if len(uncalibrated_classes(training)) == training.classes:
        raise CannotValidate(
            "Accuracy cannot be measured, because each class has only one sample or one group: holding it out "
            "leaves nothing to learn that class from. Measure a second, independent sample of each class."
        )
    folds, by_day = make_folds(training, FOLDS, seed=0)
    grouped = len(np.unique(training.groups)) < len(training)
    unit = "whole days" if by_day else "whole groups" if grouped else "whole samples"
    notes = []
    if not by_day:
        cause = "not every class was measured on separate days" if (training.days >= 0).any() else "they are unknown"
        notes.append(f"Days were not held out, because {cause}. On a new day the accuracy may be lower.")
    return folds, f"{len(folds)}-fold cross-validation, holding out {unit}", notes


def _column_folds(data: Dataset, training: TrainingSet, scheme: Scheme) -> tuple[list[Split], str, list[str]]:
    cells = data.required_column(scheme.column)
    values = sorted(set(cells) - {""})
    method = f"each of the {len(values)} values of '{scheme.column}' held out in turn"
    if scheme.test:
        wanted = [value for value in values if value.casefold() == tidy(scheme.test[1]).casefold()]
        if not wanted:
            raise EnoseError(f"No sample has {'='.join(scheme.test)}. The values are: {listed(values, 12)}.")
        values, method = wanted, f"tested on {scheme.column} = {wanted[0]}, trained on the rest"
    folds, dropped, column = [], 0, np.array(cells)
    for value in values:
        test = column == value
        related = np.isin(training.groups, training.groups[test])
        dropped += int((related & ~test).sum())
        if related.all():
            raise EnoseError(f"Holding out {scheme.column} = {value}, with its groups, leaves nothing to train on.")
        folds.append(Split(np.flatnonzero(~related), np.flatnonzero(test), value))
    notes = []
    if dropped:
        notes.append(f"To keep groups whole, {counted(dropped, 'sample')} in all were kept out of training folds.")
    if not scheme.test and (blank := cells.count("")):
        notes.append(f"{counted(blank, 'sample')} with no '{scheme.column}' only trained, and were not scored.")
    if any(np.intersect1d(training.days[f.train], training.days[f.test]).max(initial=-1) >= 0 for f in folds):
        notes.append("Test and training samples share days. On a new day the accuracy may be lower.")
    return folds, method, notes
