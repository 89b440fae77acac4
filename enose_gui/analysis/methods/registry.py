"""The methods that a recipe can name. A new one is an estimator and a way to freeze it, listed here.

Estimators are named, not imported, so that the window can list them without loading scikit-learn.
"""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from enose_drivers.errors import EnoseError
from enose_gui.analysis.methods import freezing
from enose_gui.analysis.recipe import Option
from enose_gui.analysis.stages import Stage

_OWN = "enose_gui.analysis.methods"


@dataclass(frozen=True)
class Entry:
    """`defaults` are the options that the recipe editor offers, with their usual values."""

    estimator: str
    freeze: Callable[[Any], Stage] = attrgetter("stage_")
    defaults: Mapping[str, Option] = field(default_factory=dict)
    axis_name: str = ""

    def build(self, options: Mapping[str, Option]) -> Any:
        module, _, name = self.estimator.rpartition(".")
        try:
            return getattr(importlib.import_module(module), name)(**{**self.defaults, **options})
        except ModuleNotFoundError as error:
            raise EnoseError(
                f'{module} is an optional extra. In the E-nose folder, install it with: pip install ".[{module}]"'
            ) from error


REDUCTIONS = {
    "pca": Entry(f"{_OWN}.reductions.SharePCA", defaults={"share": 0.95}, axis_name="PC"),
    "lda": Entry(f"{_OWN}.reductions.FisherLDA", axis_name="LD"),
    "pca-lda": Entry(f"{_OWN}.reductions.PCAThenLDA", defaults={"share": 0.99}, axis_name="LD"),
    "kda": Entry(f"{_OWN}.reductions.KernelDiscriminant", defaults={"c": 10, "d": 5}, axis_name="KD"),
    "kda-difference": Entry(f"{_OWN}.reductions.ScatterDifference", defaults={"c": 10, "d": 5}, axis_name="KD"),
}
CLASSIFIERS = {
    "auto": Entry(f"{_OWN}.classifiers.AutoClassifier"),
    "lda": Entry(f"{_OWN}.classifiers.ShrunkLDA"),
    "mahalanobis": Entry(f"{_OWN}.classifiers.Mahalanobis"),
    "svm": Entry("sklearn.svm.SVC", freezing.support_vector_machine, {"kernel": "rbf", "C": 1.0, "gamma": "scale"}),
    "neural-network": Entry(
        "sklearn.neural_network.MLPClassifier",
        freezing.network,
        {"hidden_layer_sizes": 32, "activation": "logistic", "solver": "lbfgs", "alpha": 0.01, "max_iter": 300},
    ),
    "random-forest": Entry("sklearn.ensemble.RandomForestClassifier", freezing.forest, {"n_estimators": 500}),
    "extra-trees": Entry("sklearn.ensemble.ExtraTreesClassifier", freezing.forest, {"n_estimators": 300}),
    "gradient-boosting": Entry(
        "sklearn.ensemble.GradientBoostingClassifier",
        freezing.gradient_boosting,
        {"n_estimators": 100, "max_features": "sqrt"},
    ),
    "xgboost": Entry("xgboost.XGBClassifier", freezing.xgboost, {"n_estimators": 100, "max_depth": 4, "n_jobs": 1}),
}
