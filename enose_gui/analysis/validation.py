"""Scores a recipe on samples that it never saw."""

import time
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Dataset, Ints, codes, training_set
from enose_gui.analysis.experience import Experience
from enose_gui.analysis.fitting import held_out_outcomes
from enose_gui.analysis.intervals import accuracy_interval
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Prediction, check_significance, predictions
from enose_gui.analysis.recipe import Recipe
from enose_gui.analysis.schemes import Scheme, plan_folds
from enose_gui.analysis.verdict import Audit
from enose_gui.jobs import Job
from enose_gui.messages import listed
from enose_gui.mixtures import components_of, per_gas

SIGNIFICANCES = np.linspace(0, 1, 101)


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
    seconds: float
    audit: Audit | None = None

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
    def per_class(self) -> dict[str, tuple[int, float | None, float | None]]:
        """Each class's number of test samples, its recall and its precision."""
        counts = zip(
            self.confusion.diagonal().tolist(), *(self.confusion.sum(axis=a).tolist() for a in (1, 0)), strict=True
        )
        return {
            name: (tested, right / tested if tested else None, right / named if named else None)
            for name, (right, tested, named) in zip(self.classes, counts, strict=True)
        }

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean([recall for _, recall, _ in self.per_class.values() if recall is not None]))

    @property
    def per_gas(self) -> dict[str, tuple[float, float]]:
        stated = dict(zip(self.data.column("label"), (row.components for row in self.data.rows), strict=True))
        components = {name: stated[name] or components_of(name) for name in self.classes}
        return per_gas([p.truth for p in self.predictions], [p.label for p in self.predictions], components)

    @cached_property
    def calibration(self) -> tuple[Floats, Floats]:
        """The error rate and the mean size of the exact sets, which may be empty, at each of SIGNIFICANCES."""
        p = np.array([list(prediction.p_values.values()) for prediction in self.predictions])
        own = p[np.arange(len(p)), codes([prediction.truth for prediction in self.predictions], self.classes)]
        inside = p.size - np.searchsorted(np.sort(p, axis=None), SIGNIFICANCES, "right")
        return (own[:, None] <= SIGNIFICANCES).mean(axis=0), inside / len(p)

    @property
    def reliability(self) -> dict[str, tuple[float, float]]:
        """The mean and standard deviation of confidence and of credibility."""
        figures = {name: [getattr(p, name) for p in self.predictions] for name in ("confidence", "credibility")}
        return {name: (float(np.mean(values)), float(np.std(values))) for name, values in figures.items()}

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
    plan, start = plan_folds(data, training, scheme), time.perf_counter()
    folds, notes = plan.folds, plan.notes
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
    return Validation(
        recipe,
        data,
        classes,
        rows,
        training.groups[rows],
        ordered,
        significance,
        plan.method,
        notes,
        time.perf_counter() - start,
    )
