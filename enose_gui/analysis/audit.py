"""Looks for reasons why an accuracy may not be about the smell."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis import confounds
from enose_gui.analysis.conformal import uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, Ints, TrainingSet, codes, training_set
from enose_gui.analysis.fitting import held_out_outcomes
from enose_gui.analysis.folds import Split, independent_units, spread_of_classes
from enose_gui.analysis.intervals import wilson
from enose_gui.analysis.recipe import AUTO, Method, Recipe
from enose_gui.analysis.schemes import FOLDS, CannotValidate, Scheme, plan_folds
from enose_gui.jobs import Job
from enose_gui.messages import counted, listed

FALSE_ALARMS = 0.05
_MOST_PROBED = 800
_ENOUGH_SHUFFLED = 100  # test samples
_FEWEST_TO_TELL = 16  # below this, even a fully blocked order often passes as luck
_WORRYING_GAIN = 0.25  # over chance
_RANDOMISE = "Measure every class again on one day in random order, and test this model on those."
_ADVICE = {
    "missing values": "Find why some classes have gaps, and measure them again like the rest.",
    "run length": "Measure every class with one protocol.",
    "duplicates": "Delete the copies, or give each pair one group.",
}
_Refit = tuple[float, float, str]  # accuracy, chance and finding


class Check(msgspec.Struct, frozen=True):
    """Without a `p_value`, `note` is the finding or says why the data cannot support the check."""

    name: str
    accuracy: float | None = None
    chance: float | None = None
    p_value: float | None = None
    flagged: bool = False
    note: str = ""


class Audit(msgspec.Struct, frozen=True):
    """`without_levels` is the accuracy when absolute sensor levels are not used; given only if confounded."""

    confounded: bool
    verdict: str
    checks: tuple[Check, ...]
    without_levels: float | None = None


def run_audit(recipe: Recipe, data: Dataset, scheme: Scheme, job: Job, accuracy: float | None = None) -> Audit:
    """`accuracy` is the recipe's under this scheme, where that is already known."""
    training, classes = training_set(data)
    light = replace(data, values=data.values[:, :0])  # the probes see no features
    checks = job.map(partial(_probes, light), [replace(training, values=light.values)], "Auditing")[0]
    checks += [_duplicates(training), _lone_classes(training, classes)]
    checks += [
        _refitted("shuffled labels", partial(_on_shuffled_labels, recipe, data, training, scheme, job)),
        _refitted("train early, test late", partial(_on_late_samples, recipe, data, training, job)),
    ]
    flagged = [check for check in checks if check.flagged]
    if not flagged:
        return Audit(False, _clean_verdict(checks, len(np.unique(training.groups))), tuple(checks))
    without = None
    if (relative := _without_levels(recipe, data)) is not None:
        without = accuracy if relative == recipe else None
        with suppress(CannotValidate):
            without = without or _score(relative, training, plan_folds(data, training, scheme).folds, job)[0]
    return Audit(True, _confounded_verdict(flagged, without), tuple(checks), without)


def alarm_limit(checks: Iterable[Check]) -> float:
    """The p-value under which one of these checks is flagged."""
    return FALSE_ALARMS / max(1, sum(check.p_value is not None for check in checks))


def _clean_verdict(checks: list[Check], independent: int) -> str:
    doubtful = [
        _finding(check)
        for check in checks
        if (check.p_value or 1) < FALSE_ALARMS and (check.accuracy or 0) > (check.chance or 0) + _WORRYING_GAIN
    ]
    if doubtful:
        return f"Doubtful: no confound is proven, but {listed(doubtful, 3)}. {_RANDOMISE}"
    if independent < _FEWEST_TO_TELL:
        return f"Too few independent samples ({independent}) to rule out a confound. Measure more, in random order."
    if all(check.p_value is None for check in checks):
        return "Confounds could not be looked for: the data has no days, order, baselines or climate. Record those."
    unsupported = [check.name for check in checks[:4] if check.p_value is None]
    return "No confound was found." + (f" Not checked: {listed(unsupported)}." if unsupported else "")


def _finding(check: Check) -> str:
    if check.accuracy is None:
        return check.note
    return f"{check.name} gives {check.accuracy:.0%} (chance {check.chance:.0%})"


def _confounded_verdict(flagged: list[Check], without: float | None) -> str:
    findings = map(_finding, sorted(flagged, key=lambda check: -(check.accuracy or 1)))
    advice = " ".join(dict.fromkeys(_ADVICE.get(check.name, _RANDOMISE) for check in flagged))
    score = "" if without is None else f" Without absolute sensor levels the accuracy is {without:.1%}."
    return f"Confounded: the label can be told without the smell: {listed(findings, 3)}.{score} {advice}"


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


def _probes(data: Dataset, training: TrainingSet) -> list[Check]:
    """The chance of any false alarm among them is held to FALSE_ALARMS."""
    rows = np.sort(np.random.default_rng(0).permutation(len(data))[:_MOST_PROBED])
    starts = [row.started for row in data.rows]
    places = (
        np.argsort(np.argsort(starts, kind="stable")) if all(starts) and len(set(starts)) > len(starts) / 2 else None
    )
    # Measured quantities are held out as the validation holds out, or they could not explain its score.
    strict = independent_units(training, FOLDS, 0)[0]
    evidence = _Evidence(training.labels[rows], training.groups[rows], rows)
    found = [
        evidence.measured(
            "the baseline alone", [row.baseline for row in data.rows], strict, "No baseline was recorded."
        ),
        evidence.by_time(data, training, places),
        evidence.measured(
            "temperature and humidity", [row.climate for row in data.rows], strict, "They were not recorded."
        ),
        _previous_sample(training, places),
        evidence.measured("missing values", _missing(data), strict, "They do not vary."),
        evidence.measured("run length", [(row.length,) for row in data.rows], strict, "It does not vary."),
    ]
    limit = alarm_limit(found)
    return [
        msgspec.structs.replace(c, flagged=c.p_value <= limit and (c.accuracy or 0) > (c.chance or 0))
        if c.p_value
        else c
        for c in found
    ]


def _missing(data: Dataset) -> list[tuple[float, ...]]:
    return [(row.missing, float(row.missing > 0)) for row in data.rows]


@dataclass(frozen=True)
class _Evidence:
    """The probed `rows`, with their labels and groups."""

    labels: Ints
    groups: Ints
    rows: Ints

    def measured(self, name: str, values: list[tuple[float, ...]], units: Ints, otherwise: str) -> Check:
        width = max(map(len, values))
        matrix = np.array([values[row] or (np.nan,) * width for row in self.rows]).reshape(len(self.rows), width)
        matrix = matrix[:, np.isfinite(matrix).mean(axis=0) >= 0.5]
        known = np.isfinite(matrix).all(axis=1)
        if matrix.size and known.sum() < 4:
            return Check(name, note="There are too few samples.")
        if not matrix.size or not np.ptp(matrix[known], axis=0).any():
            return Check(name, note=otherwise)
        labels, units = self.labels[known], units[self.rows][known]
        is_pure = len(set(zip(units.tolist(), labels.tolist(), strict=True))) == len(set(units.tolist()))
        shuffles = confounds.shuffled_labels(labels, units if is_pure else self.groups[known])
        return _checked(name, confounds.measured_kernel(matrix[known]), labels, units, shuffles)

    def by_time(self, data: Dataset, training: TrainingSet, places: Ints | None) -> Check:
        days = training.days if (training.days >= 0).any() else codes(data.column("batch"))
        kernels = [confounds.order_kernel(places[self.rows])] if places is not None else []
        kernels += [confounds.category_kernel(days[self.rows])] if np.ptp(days) else []
        if not kernels:
            return Check("day or run order", note="Neither is known.")
        shuffles = confounds.shuffled_labels(self.labels, self.groups)
        return _checked("day or run order", np.sum(kernels, axis=0), self.labels, self.groups, shuffles)


def _previous_sample(training: TrainingSet, places: Ints | None) -> Check:
    if places is None:
        return Check("the previous sample", note="The order is not known.")
    run = training.take(np.argsort(places))
    # Shuffled within each day, so that a plan that is balanced by day raises no alarm.
    shuffles = confounds.shuffled_labels(run.labels, run.groups, run.days)
    if (shuffles == run.labels).all():
        return Check("the previous sample", note="Each day has one class, so it cannot be told from the day.")
    found = confounds.sequence_probe(run.labels, shuffles)
    return Check("the previous sample", found.accuracy, found.chance, found.p_value)


def _checked(name: str, kernel: Floats, labels: Ints, units: Ints, shuffles: Ints) -> Check:
    found = confounds.probe(kernel, labels, units, shuffles)
    return Check(name, found.accuracy, found.chance, found.p_value)
