"""How sensors change over time, and moving a model's training data to where they are now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.features import columns_of
from enose_gui.analysis.prediction import Prediction
from enose_gui.analysis.recipe import CURVES, Features

NO_PROMISE = "Under drift, the stated confidence is not promised."
_FEWEST_FOR_A_TREND = 4
_ODD = 0.1
_TREND_P = 0.002
_RESPONSE_POWER = {"variance": 2}


def drift_warning(days: Sequence[str], predictions: Sequence[Prediction]) -> str:
    """About the newest day's new sessions. It is kept apart from the answers, which never depend on each other."""
    by_day = defaultdict(list)
    for day, prediction in zip(days, predictions, strict=True):
        if not prediction.in_training and prediction.answer != "invalid":
            by_day[day].append(prediction)
    day, latest = max(by_day.items(), default=("", []), key=lambda item: item[0])
    advice = f"{NO_PROMISE} Add one labelled sample of each class, or measure the reference sample, and recalibrate."
    drifted = [prediction.drift for prediction in latest if prediction.drift]
    if 2 * len(drifted) > len(latest):
        return f"The sensors have drifted: {drifted[-1]}. {advice}"
    odd, count = sum(prediction.novelty <= _ODD for prediction in latest), len(latest)
    # Chernoff's bound on that many odd samples among ones like the training set.
    if count >= _FEWEST_FOR_A_TREND and odd > _ODD * count and _tail_bound(odd / count, count) < _TREND_P:
        when = f" of {day}" if day else ""
        return f"{odd} of the {count} samples{when} are unusual for this model, as after drift. {advice}"
    return ""


def _tail_bound(share: float, count: int) -> float:
    rest = (1 - share) * np.log((1 - share) / (1 - _ODD)) if share < 1 else 0.0
    return float(np.exp(-count * (share * np.log(share / _ODD) + rest)))


def moved(data: Dataset, features: Features, gain: Floats, level: Floats) -> Dataset:
    """The data as it would be with each sensor's response x `gain`, and its baseline x `level`."""
    values = data.values.copy()
    for name, columns in columns_of(features, len(gain)).items():
        if name == CURVES:
            baseline = values[:, columns[:, :1]]
            values[:, columns] = level[:, None] * (baseline + gain[:, None] * (values[:, columns] - baseline))
        else:
            values[:, columns] *= gain[:, None] ** _RESPONSE_POWER.get(name, 1)
    rows = [replace(row, baseline=tuple((level * row.baseline).tolist()) if row.baseline else ()) for row in data.rows]
    return replace(data, rows=rows, values=values, peaks=data.peaks * gain)
