"""How much a model leans on each sensor."""

import numpy as np

from enose_gui.analysis.conformal import calibration_splits
from enose_gui.analysis.features import sensor_columns
from enose_gui.analysis.model import Model

_MOST_ROWS = 40  # for each conformal member


def sensor_importance(model: Model) -> dict[str, float]:
    """The accuracy lost on the members' held-out samples when a sensor's features are swapped for another sample's."""
    recipe, data, fitted, signature = model.card.recipe, model.training, model.fitted, model.card.signature
    rng, lost = np.random.default_rng(0), []
    for predict, split in zip(fitted.predictors, calibration_splits(recipe.conformal, data, recipe.seed), strict=True):
        rows = rng.permutation(split.test)[:_MOST_ROWS]
        if signature and len(rows):
            others, right = data.values[rng.choice(split.train, len(rows))], []
            for columns in (np.empty(0, dtype=np.intp), *sensor_columns(recipe.reads, data.sensors)):
                swapped = data.values[rows]
                swapped[:, columns] = others[:, columns]
                right.append(predict(fitted.front(swapped)).argmax(axis=1) == data.labels[rows])
            lost.append(right[0].astype(float) - right[1:])
    return (
        dict(zip(signature.channel_names, np.hstack(lost).mean(axis=1).tolist(), strict=True))
        if signature and lost
        else {}
    )
