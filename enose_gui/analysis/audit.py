"""Looks for reasons why an accuracy may not be about the smell."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np

from enose_gui.analysis import confounds
from enose_gui.analysis.conformal import uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, TrainingSet, codes, training_set
from enose_gui.analysis.fitting import held_out_outcomes
from enose_gui.analysis.folds import Split, spread_of_classes
from enose_gui.analysis.intervals import wilson
from enose_gui.analysis.probes import probes
from enose_gui.analysis.recipe import AUTO, Method, Recipe
from enose_gui.analysis.schemes import CannotValidate, Scheme, plan_folds
from enose_gui.analysis.verdict import Audit, Check, clean_verdict, confounded_verdict
from enose_gui.jobs import Job
from enose_gui.messages import counted, listed

_ENOUGH_SHUFFLED = 100  # test samples
_Refit = tuple[float, float, str]  # accuracy, chance and finding


def run_audit(recipe: Recipe, data: Dataset, scheme: Scheme, job: Job, accuracy: float | None = None) -> Audit:
    """`accuracy` is the recipe's under this scheme, where that is already known."""
    training, classes = training_set(data)
    light = replace(data, values=data.values[:, :0])  # the probes see no features
    checks = job.map(partial(probes, light), [replace(training, values=light.values)], "Auditing")[0]
    checks += [_duplicates(training), _lone_classes(training, classes)]
    checks += [
        _refitted("shuffled labels", partial(_on_shuffled_labels, recipe, data, training, scheme, job)),
        _refitted("train early, test late", partial(_on_late_samples, recipe, data, training, job)),
    ]
    flagged = [check for check in checks if check.flagged]
    if not flagged:
        return Audit(False, clean_verdict(checks, len(np.unique(training.groups))), tuple(checks))
    without = None
    if (relative := _without_levels(recipe, data)) is not None:
        without = accuracy if relative == recipe else None
        with suppress(CannotValidate):
            without = without or _score(relative, training, plan_folds(data, training, scheme).folds, job)[0]
    return Audit(True, confounded_verdict(flagged, without), tuple(checks), without)


def _without_levels(recipe: Recipe, data: Dataset) -> Recipe | None:
    """None for a feature table, which does not say which of its columns are levels."""
    if data.signature is None:
        return None
    if recipe.classifier.name == AUTO:
        return msgspec.structs.replace(recipe, classifier=Method(AUTO, {"levels": False}))
    return recipe if recipe.features.signal == "response" and "curves" not in recipe.features.names else None


def _score(recipe: Recipe, training: TrainingSet, folds: list[Split], job: Job) -> tuple[float, float]:
    """The accuracy, and that of always naming the largest class."""
    guesses = np.concatenate([o.rankings[:, 0] for o in held_out_outcomes(recipe, training, folds, job, "Auditing")])
    truth = training.labels[np.concatenate([fold.test for fold in folds])]
    return float((guesses == truth).mean()), float(np.bincount(truth).max() / len(truth))


def _on_shuffled_labels(recipe: Recipe, data: Dataset, training: TrainingSet, scheme: Scheme, job: Job) -> _Refit:
    """Only as many folds as it takes to show a leak."""
    folds = plan_folds(data, training, scheme).folds
    folds = folds[: 1 + np.searchsorted(np.cumsum([len(fold.test) for fold in folds]), _ENOUGH_SHUFFLED)]
    shuffled = replace(training, labels=confounds.shuffled_labels(training.labels, training.groups)[0])
    accuracy, chance = _score(recipe, shuffled, folds, job)
    tested = np.concatenate([fold.test for fold in folds])
    is_high = wilson(accuracy, len(np.unique(training.groups[tested])))[0] > chance
    finding = "Above chance, which is luck or a leak" if is_high else "No better than chance, as it should be"
    return accuracy, chance, f"{finding}, on {counted(len(tested), 'sample')}."


def _on_late_samples(recipe: Recipe, data: Dataset, training: TrainingSet, job: Job) -> _Refit:
    folds = plan_folds(data, training, Scheme(kind="early-late")).folds
    late = training.labels[folds[0].test]
    if not np.ptp(late):
        raise CannotValidate("The late samples are all of one class.")
    note = f"What a later day may score, from the last {len(late)} samples."
    if unseen := int((~np.isin(late, training.labels[folds[0].train])).sum()):
        if unseen > len(late) / 2:
            raise CannotValidate("Most late samples are of classes that were not measured early.")
        note += f" {unseen} are of classes not measured early."
    return *_score(recipe, training, folds, job), note


def _refitted(name: str, refit: Callable[[], _Refit]) -> Check:
    try:
        accuracy, chance, note = refit()
    except CannotValidate as error:
        return Check(name, note=str(error))
    return Check(name, accuracy, chance, note=note)


def _duplicates(training: TrainingSet) -> Check:
    same = codes([hash(row.tobytes()) for row in training.values])
    copies = len(set(zip(same.tolist(), training.groups.tolist(), strict=True))) - len(set(same.tolist()))
    # A table of a few coarse features repeats rows by chance.
    flagged = copies > 0 and training.values.shape[1] >= 5
    return Check(
        "duplicates", flagged=flagged, note=f"{counted(copies, 'sample')} repeated exactly" if copies else "None."
    )


def _lone_classes(training: TrainingSet, classes: list[str]) -> Check:
    notes = []
    if len(alone := uncalibrated_classes(training)):
        notes.append(f"One group: {listed(classes[c] for c in alone)}.")
    if (training.days >= 0).all() and len(alone := np.flatnonzero(spread_of_classes(training, training.days) == 1)):
        notes.append(f"One day: {listed(classes[c] for c in alone)}.")
    return Check("classes with one group or one day", note=" ".join(notes) or "None known.")
