"""E-nose's own classifiers, as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from enose_drivers.device import Floats
from enose_gui.analysis.auto.fitting import fit_auto
from enose_gui.analysis.auto.stages import Blend
from enose_gui.analysis.conformal import calibration_splits
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.discriminant import Scatter, best_shrinkage
from enose_gui.analysis.recipe import AUTO, Method, Recipe
from enose_gui.analysis.stages import Chain, Distances, Linear, Stage, log_sum_exp


class StagedClassifier(ClassifierMixin, BaseEstimator):
    """What it learns is a stage, `stage_`, that gives log-scores."""

    def _learn(self, values: Floats, labels: Ints) -> Stage:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.stage_ = self._learn(X, labels)
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        scores = self.stage_(validate_data(self, X, dtype=np.float64, reset=False))
        return np.exp(scores - log_sum_exp(scores))

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


class ShrunkLDA(StagedClassifier):
    """LDA whose pooled covariance S is replaced by (1 - shrinkage) S + shrinkage x mean variance x I.

    With no `shrinkage`, it takes the one under which samples that are left out are classified best.
    """

    def __init__(self, shrinkage: float | None = None) -> None:
        self.shrinkage = shrinkage

    def _learn(self, values: Floats, labels: Ints) -> Stage:
        if self.shrinkage is not None and not 0 < self.shrinkage <= 1:
            raise ValueError("shrinkage must be above 0 and at most 1")
        scatter = Scatter(values, labels)
        return scatter.discriminant(self.shrinkage or best_shrinkage(scatter))


class Mahalanobis(StagedClassifier):
    """Names the class whose mean is nearest by that class's own covariance.

    Each covariance borrows as many samples' worth of the pooled one as there are dimensions, so that
    a small class still has an inverse.
    """

    def _learn(self, values: Floats, labels: Ints) -> Stage:
        scatter = Scatter(values, labels)
        whiten = scatter.shrunk(1e-6) ** -0.5
        samples, means, width = scatter.samples * whiten, scatter.means * whiten, len(whiten)
        factors = []
        for label, mean in enumerate(means):
            residuals = samples[labels == label] - mean
            covariance = (residuals.T @ residuals + width * np.eye(width)) / (len(residuals) + width)
            factors.append(np.linalg.cholesky(np.linalg.inv(covariance)))
        axes = scatter.axes * whiten
        return Chain((Linear(axes, -scatter.centre @ axes), Distances(means, np.array(factors))))


class AutoClassifier(StagedClassifier):
    """The `auto` recipe's blend for a plain matrix of features."""

    def _learn(self, values: Floats, labels: Ints) -> Stage:
        data = TrainingSet(values, labels, np.arange(len(labels)), np.full(len(labels), -1), int(labels.max()) + 1)
        recipe = Recipe(AUTO, Method(AUTO))
        found = fit_auto(recipe, data, calibration_splits(recipe.conformal, data, 0))
        even = np.ones(len(found.predictors))
        return Chain((found.front.stage, Blend(tuple(found.predictors), even, even / len(even))))
