"""Answers from the first part of the exposure, and what a shorter exposure or fewer sensors would cost."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Dataset, Ints, TrainingSet, training_set
from enose_gui.analysis.discriminant import TEMPERATURES, Scatter, brier_score
from enose_gui.analysis.features import EXPOSURE_POINTS, columns_of, resample, sensor_columns
from enose_gui.analysis.fitting import fit, held_out_outcomes
from enose_gui.analysis.folds import Split
from enose_gui.analysis.intervals import accuracy_interval
from enose_gui.analysis.model import Look, Model
from enose_gui.analysis.recipe import AUTO, CURVES, Recipe
from enose_gui.analysis.schemes import Scheme, plan_folds
from enose_gui.jobs import Job

LOOKS = (0.25, 0.5, 0.75)
SHARES = (0.1, *LOOKS, 1.0)
_ACCEPTABLE_LOSS = 0.02


def can_look_early(recipe: Recipe, sensors: int) -> bool:
    return sensors > 0 and recipe.classifier.name == AUTO and CURVES in recipe.features.names


def _early_columns(recipe: Recipe, sensors: int, share: float) -> Ints:
    return columns_of(recipe.reads, sensors)[CURVES][:, : 1 + round(share * EXPOSURE_POINTS)]


def _only(data: TrainingSet, columns: Ints) -> TrainingSet:
    """A fit ignores columns that are missing everywhere."""
    values = np.full_like(data.values, np.nan)
    values[:, columns] = data.values[:, columns]
    return replace(data, values=values)


def with_looks(model: Model, job: Job) -> Model:
    recipe, data = model.card.recipe, model.training
    if not can_look_early(recipe, data.sensors):
        return model
    return replace(model, looks=tuple(job.map(partial(_fit_look, recipe, data), LOOKS, "Training early answers")))


def _fit_look(recipe: Recipe, data: TrainingSet, share: float) -> Look:
    return Look(share, fit(recipe, _only(data, _early_columns(recipe, data.sensors, share)), Job()).fitted)


def early_row(model: Model, look: Look, baseline: Floats, exposure: Floats) -> Floats:
    """From the sensors' baselines (a column) and their levels over the look's share of the exposure."""
    columns = _early_columns(model.card.recipe, model.training.sensors, look.share)
    row = np.full((1, len(model.card.features)), np.nan)
    row[0, columns] = np.hstack([baseline, resample(exposure, columns.shape[1] - 1)])
    return row


@dataclass(frozen=True)
class Point:
    x: float
    accuracy: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class TradeOffs:
    """Accuracy by the share of the exposure that is used (with no recovery), and by the number of sensors."""

    by_exposure: list[Point]
    by_sensors: list[Point]
    best_sensors: list[str]

    @property
    def enough_exposure(self) -> float:
        """The least share from which on all are within two points of the whole exposure."""
        floor = self.by_exposure[-1].accuracy - _ACCEPTABLE_LOSS
        failing = [place for place, point in enumerate(self.by_exposure) if point.accuracy < floor]
        return self.by_exposure[max(failing, default=-1) + 1].x


def trade_offs(recipe: Recipe, data: Dataset, scheme: Scheme, job: Job) -> TradeOffs:
    """Sensors are picked inside each training fold."""
    training = training_set(data)[0]
    folds, sensors = plan_folds(data, training, scheme).folds, training.sensors
    counts = sorted({min(count, sensors) for count in (1, 2, 4, 8, sensors)})
    everyone = np.arange(len(training))
    rankings = job.map(
        partial(_best_sensors, recipe, training), [f.train for f in folds] + [everyone], "Ranking sensors"
    )
    tasks = [(_early_columns(recipe, sensors, share), fold) for share in SHARES for fold in folds]
    own = sensor_columns(recipe.reads, sensors)
    tasks += [
        (own if n == sensors else own[order[:n]], fold)
        for n in counts
        for fold, order in zip(folds, rankings, strict=False)
    ]
    results = iter(job.map(partial(_right_with, recipe, training), tasks, "Trying less time and fewer sensors"))
    groups = training.groups[np.concatenate([fold.test for fold in folds])]

    def point(x: float) -> Point:
        right = np.concatenate([next(results) for _ in folds])
        return Point(x, float(right.mean()), accuracy_interval(right, groups))

    names = data.signature.channel_names if data.signature else []
    return TradeOffs(list(map(point, SHARES)), list(map(point, counts)), [names[sensor] for sensor in rankings[-1]])


def _right_with(recipe: Recipe, data: TrainingSet, task: tuple[Ints, Split]) -> Ints:
    columns, fold = task
    (outcome,) = held_out_outcomes(recipe, _only(data, columns), [fold], Job())
    return (outcome.rankings[:, 0] == data.labels[fold.test]).astype(np.intp)


def _best_sensors(recipe: Recipe, data: TrainingSet, rows: Ints) -> list[int]:
    """Up to eight, each the one that most helps a quick LDA on those before it."""
    curves = np.nan_to_num(data.values[rows][:, _early_columns(recipe, data.sensors, 1.0)])
    logs = np.arcsinh(curves / (0.1 * np.abs(curves).mean(axis=(0, 2), keepdims=True) + 1e-100))
    brief = np.dstack([logs[:, :, :1], resample(logs.reshape(-1, logs.shape[2]), 3).reshape(*logs.shape[:2], 3)])
    brief = (brief - brief.mean(axis=0)) / (brief.std(axis=0) + 1e-12)
    labels, chosen = np.unique(data.labels[rows], return_inverse=True)[1], list[int]()

    def loss(sensor: int) -> float:
        scores = Scatter(brief[:, [*chosen, sensor]].reshape(len(rows), -1), labels).left_out_scores(1e-3)
        return brier_score(scores, labels, TEMPERATURES[:2])

    while len(chosen) < min(8, data.sensors):
        chosen.append(min((sensor for sensor in range(data.sensors) if sensor not in chosen), key=loss))
    return chosen
