"""Fits the views. They use no labels, so one fit serves all of a training set's conformal members."""

from dataclasses import dataclass, replace

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.auto.stages import TAPS, Convolutions, CurveView, Join, Likeness, Part, Proportions, Ranks
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.features import columns_of
from enose_gui.analysis.recipe import CURVES, Features
from enose_gui.analysis.scaling import fit_scale, usable_columns
from enose_gui.analysis.stages import Chain, Scale, Stage

_FILTERS, _THRESHOLDS, _DILATIONS = 84, 6, 7
_QUANTILES = 33
_ROWS_AT_ONCE = 500
# Name, kind, segments, and whether it sees a sensor's absolute level.
_CURVE_VIEWS = (
    ("sensor levels", "level", 12, True),
    ("mean sensor levels", "level", 3, True),
    ("level, spread and noise", "summary", 0, True),
    ("response curves", "response", 12, False),
    ("the pattern across sensors", "pattern", 8, False),
)
_FILTER_VIEWS = (("filtered levels", "linear", True), ("filtered responses", "response", False))


@dataclass(frozen=True)
class View:
    """Its columns in the front's result: standardised features and their ranks, or else likeness to the anchors."""

    name: str
    plain: Part
    ranks: Part | None
    stage: Stage  # makes the standardised features by itself


@dataclass(frozen=True)
class Front:
    stage: Stage
    views: list[View]
    anchors: Ints
    values: Floats  # of the training set


def fit_front(data: TrainingSet, features: Features, anchors: Ints, levels: bool, seed: int) -> Front:
    stages, views, blocks, width = [], [], [], 0
    for name, stage, kind in _sources(data, features, anchors, levels, seed):
        values = np.vstack(
            [stage(data.values[start : start + _ROWS_AT_ONCE]) for start in range(0, len(data), _ROWS_AT_ONCE)]
        )
        if kind == "counts":
            spread = values.std(axis=0, dtype=np.float64)
            precision = np.where(spread > 0, 1 / np.maximum(spread, 1) ** 2, 0) / values.shape[1]
            last: Stage = Likeness(values[anchors].astype(np.uint8), values.mean(axis=0, dtype=np.float64), precision)
            views.append(View(name, Part(width, width + len(anchors)), None, stage))
        else:
            scale = fit_scale(replace(data, values=values), kind)
            if not (count := len(scale.columns)):
                continue
            # Ties are spread a little, since interpolation needs rising steps.
            quantiles = np.quantile(scale(values), np.linspace(0, 1, _QUANTILES), axis=0).T + 1e-6 * np.arange(
                _QUANTILES
            )
            last = Chain((scale, Join((Chain(()), Ranks(quantiles)))))
            views.append(
                View(name, Part(width, width + count), Part(width + count, width + 2 * count), Chain((stage, scale)))
            )
        stages.append(Chain((stage, last)))
        blocks += [
            np.vstack([last(values[start : start + _ROWS_AT_ONCE]) for start in range(0, len(data), _ROWS_AT_ONCE)])
        ]
        width += blocks[-1].shape[1]
    return Front(Join((Part(0, 0), *stages)), views, anchors, np.hstack([data.values[:, :0], *blocks]))


def _filled(data: TrainingSet, columns: Ints) -> Scale:
    return Scale(columns, np.nanmedian(data.values[:, columns], axis=0), None, np.zeros(1), np.ones(1))


def _sources(
    data: TrainingSet, features: Features, anchors: Ints, levels: bool, seed: int
) -> list[tuple[str, Stage, str]]:
    """Each view's name, the stage that makes it, and how it is then scaled."""
    usable = usable_columns(data)
    grid = columns_of(features, data.sensors).get(CURVES) if data.sensors else None
    others = usable if grid is None else np.setdiff1d(usable, grid)
    found: list[tuple[str, Stage, str]] = []
    if len(others):
        plain = _filled(data, others)
        found.append(("the features' logarithms", plain, "log"))
    if len(others) and grid is None:
        found.append(("the features", plain, "standard"))
        shares = Chain((plain, Proportions(np.maximum(np.abs(plain(data.values)).mean(axis=0), 1e-100))))
        found += [("the features' proportions", shares, "standard"), ("the proportions' logarithms", shares, "log")]
    if grid is not None:
        grid = grid[np.isin(grid[:, :2], usable).all(axis=1)]
        grid = grid[:, np.isin(grid, usable).all(axis=0)]
        found += _curve_sources(data, grid, anchors, levels, seed) if grid.size else []
    return found


def _curve_sources(
    data: TrainingSet, grid: Ints, anchors: Ints, levels: bool, seed: int
) -> list[tuple[str, Stage, str]]:
    fill, sensors = _filled(data, grid.ravel()), len(grid)
    sample = fill(data.values[anchors])
    size = np.abs(sample).reshape(len(sample), sensors, -1)
    knee = np.maximum(np.quantile(size[:, :, ::4], 0.1, axis=(0, 2)), 0.01 * size.mean(axis=(0, 2))) / 2 + 1e-100
    logs = CurveView("level", knee, knee)(sample).reshape(len(sample), sensors, -1)
    floor = 0.01 * np.median(logs.std(axis=2), axis=0) + 1e-9
    found: list[tuple[str, Stage, str]] = [
        (name, Chain((fill, CurveView(kind, knee, floor, segments))), "standard")
        for name, kind, segments, absolute in _CURVE_VIEWS
        if levels or not absolute
    ]
    rng = np.random.default_rng(seed)
    for name, kind, absolute in _FILTER_VIEWS:
        if levels or not absolute:
            view = CurveView(kind, size.mean(axis=(0, 2)) + 1e-100 if kind == "linear" else knee, floor)
            found.append((name, Chain((fill, view, _fit_filters(view(sample), sensors, rng))), "counts"))
    return found


def _fit_filters(curves: Floats, sensors: int, rng: np.random.Generator) -> Convolutions:
    points = curves.shape[1] // sensors
    dilations = np.geomspace(1, max(1, (points - 1) / (TAPS - 1)), _DILATIONS).round().astype(np.intp)
    shape = (_DILATIONS, _FILTERS)
    # Three taps of 2 and six of -1, on a few of the sensors.
    taps = np.where(rng.random((*shape, TAPS)).argsort(axis=2) < 3, 2, -1)
    used = rng.random((*shape, sensors)).argsort(axis=2) < (min(sensors, TAPS) + 1) ** rng.random((*shape, 1)) // 1
    weights = (used[..., None] * taps[:, :, None, :]).reshape(*shape, -1).astype(np.float32)
    filters = Convolutions(dilations, weights, np.empty((_DILATIONS, _THRESHOLDS, _FILTERS), np.float32))
    for which in range(_DILATIONS):
        outputs = filters.filtered(curves[rng.integers(len(curves), size=24)], which)
        draws = rng.integers((24, points), size=(_THRESHOLDS, _FILTERS, 2))
        # A little above the drawn value, so that rounding cannot decide whether a point passes.
        filters.thresholds[which] = (
            outputs[draws[..., 0], np.arange(_FILTERS), draws[..., 1]] + 1e-5 * np.abs(outputs).mean()
        )
    return filters
