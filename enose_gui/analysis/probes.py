"""Which things other than the smell the audit tries to tell the label from."""

from dataclasses import dataclass

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis import confounds
from enose_gui.analysis.dataset import Dataset, Ints, TrainingSet, codes
from enose_gui.analysis.folds import independent_units
from enose_gui.analysis.schemes import FOLDS
from enose_gui.analysis.verdict import Check, alarm_limit

_MOST_PROBED = 800


def probes(data: Dataset, training: TrainingSet) -> list[Check]:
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
