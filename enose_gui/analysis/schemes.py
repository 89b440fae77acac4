"""The ways to split a study for validation. None divides a group."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from enose_drivers.errors import EnoseError
from enose_gui.analysis.conformal import uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, TrainingSet
from enose_gui.analysis.folds import Split, make_folds
from enose_gui.labels import tidy
from enose_gui.messages import counted, listed

Kind = Literal["strictest", "stratified", "grouped", "day", "early-late"]
KINDS = get_args(Kind)
FOLDS = 5
_PAPER_FOLDS = 10
_EARLY_SHARE = 2 / 3
_SHARED_DAYS = "On a new day the accuracy may be lower."


class CannotValidate(EnoseError):
    """The data can train a model, but leaves nothing fair to test it on."""


@dataclass(frozen=True)
class Scheme:
    """Splits of a `kind`, unless each value of `split_by` is held out in turn, or only the rows of `test`."""

    split_by: str = ""
    test: tuple[str, str] | None = None
    kind: Kind = "strictest"

    def __post_init__(self) -> None:
        if bool(self.split_by) + bool(self.test) + (self.kind != "strictest") > 1:
            raise EnoseError("Give only one of a kind of split, a column to split by and a test value.")
        if self.kind not in KINDS:
            raise EnoseError(f"There is no split '{self.kind}'. The splits are: {', '.join(KINDS)}.")

    @property
    def column(self) -> str:
        return self.test[0] if self.test else self.split_by


@dataclass(frozen=True)
class Plan:
    folds: list[Split]
    method: str
    notes: list[str]


def plan_folds(data: Dataset, training: TrainingSet, scheme: Scheme) -> Plan:
    """The folds depend on no recipe, so that every recipe is scored on the same ones."""
    if scheme.column or scheme.kind == "day":
        return _by_column(data, training, scheme.column or "day", scheme.test[1] if scheme.test else None)
    if scheme.kind == "early-late":
        return _early_and_late(data, training)
    if len(uncalibrated_classes(training)) == training.classes:
        raise CannotValidate(
            "Accuracy cannot be measured, because each class has only one sample or one group: holding it out "
            "leaves nothing to learn that class from. Measure a second, independent sample of each class."
        )
    grouped = len(np.unique(training.groups)) < len(training)
    if scheme.kind == "grouped" and not grouped:
        raise CannotValidate("No two samples share a group, so there are no groups to hold out.")
    if scheme.kind == "strictest":
        folds, by_day = make_folds(training, FOLDS, seed=0)
        cause = "not every class was measured on separate days" if (training.days >= 0).any() else "they are unknown"
        note = f"Days were not held out, because {cause}. {_SHARED_DAYS}"
    else:
        count = _PAPER_FOLDS if scheme.kind == "stratified" else 3 * _PAPER_FOLDS
        folds, by_day = make_folds(replace(training, days=np.full(len(training), -1)), count, seed=0)
        note = f"Days were not held out. {_SHARED_DAYS}"
    unit = "days" if by_day else "groups" if grouped else "samples"
    return Plan(folds, f"{len(folds)}-fold cross-validation, holding out whole {unit}", [] if by_day else [note])


def _early_and_late(data: Dataset, training: TrainingSet) -> Plan:
    days = np.unique(training.days[training.days >= 0])
    if len(days) > 1:
        shares = np.array([(training.days <= day).mean() for day in days[:-1]])
        late = training.days > days[np.abs(shares - _EARLY_SHARE).argmin()]
    elif all(row.started for row in data.rows):
        late = np.argsort(np.argsort([row.started for row in data.rows], kind="stable")) >= _EARLY_SHARE * len(data)
    else:
        raise CannotValidate("The order of the measurements is not known: they have no times, and not two days.")
    method = f"training on the earliest {(~late).sum()} samples and testing on the latest {late.sum()}"
    return _holding_out(training, {"the latest samples": late}, method)


def _by_column(data: Dataset, training: TrainingSet, name: str, only: str | None) -> Plan:
    cells = data.required_column(name)
    values = sorted(set(cells) - {""})
    method = f"holding out each of the {len(values)} values of '{name}' in turn"
    if only is not None:
        wanted = [value for value in values if value.casefold() == tidy(only).casefold()]
        if not wanted:
            raise EnoseError(f"No sample has {name}={only}. The values are: {listed(values, 12)}.")
        values, method = wanted, f"testing on {name} = {wanted[0]} and training on the rest"
    column = np.array(cells)
    plan = _holding_out(training, {f"{name} = {value}": column == value for value in values}, method)
    if only is None and (blank := cells.count("")):
        plan.notes.append(f"{counted(blank, 'sample')} with no '{name}' only trained, and were not scored.")
    return plan


def _holding_out(training: TrainingSet, tests: dict[str, NDArray[np.bool_]], method: str) -> Plan:
    folds, dropped = [], 0
    for name, test in tests.items():
        related = np.isin(training.groups, training.groups[test])
        dropped += int((related & ~test).sum())
        if related.all() or not test.any():
            raise CannotValidate(f"Holding out {name}, with their groups, leaves nothing to train on.")
        folds.append(Split(np.flatnonzero(~related), np.flatnonzero(test), name))
    notes = []
    if dropped:
        notes.append(f"To keep groups whole, {counted(dropped, 'sample')} in all were kept out of training folds.")
    if any(np.intersect1d(training.days[f.train], training.days[f.test]).max(initial=-1) >= 0 for f in folds):
        notes.append(f"Test and training samples share days. {_SHARED_DAYS}")
    return Plan(folds, method, notes)
