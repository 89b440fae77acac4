"""Linear discriminant analysis that survives singular scatter."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from enose_drivers.device import Floats
from enose_gui.analysis.discriminant import fit_discriminant
from enose_gui.analysis.stages import log_sum_exp


class ShrunkLDA(ClassifierMixin, BaseEstimator):
    """LDA whose pooled covariance S is replaced by (1 - shrinkage) S + shrinkage x mean variance x I.

    With no `shrinkage`, it takes the one under which samples that are left out are classified best.
    """

    def __init__(self, shrinkage: float | None = None) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if self.shrinkage is not None and not 0 < self.shrinkage <= 1:
            raise ValueError("shrinkage must be above 0 and at most 1")
        self.classes_, labels = np.unique(y, return_inverse=True)
        fitted = fit_discriminant(X, labels, self.shrinkage)
        self.coef_, self.intercept_, self.shrinkage_ = fitted.weights.T, fitted.offsets, fitted.shrinkage
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        scores = validate_data(self, X, reset=False) @ self.coef_.T + self.intercept_
        return np.exp(scores - log_sum_exp(scores))

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
