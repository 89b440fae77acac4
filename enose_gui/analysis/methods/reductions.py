"""The papers' reductions as scikit-learn transformers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from enose_drivers.device import Floats
from enose_gui.analysis import projections
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.projections import Projection
from enose_gui.analysis.stages import Chain


class _Reduction(TransformerMixin, BaseEstimator):
    """After `fit`, `explained_variance_ratio_` is each axis's share of the variance."""

    def _project(self, values: Floats, labels: Ints) -> Projection:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        return self._keep(self._project(X, np.unique(y, return_inverse=True)[1]))

    def _keep(self, projection: Projection) -> Self:
        self.stage_, self.explained_variance_ratio_ = projection.stage, projection.shares
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.stage_(validate_data(self, X, dtype=np.float64, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = not isinstance(self, SharePCA)
        return tags


def _check_share(share: float) -> None:
    if not 0 < share <= 1:
        raise ValueError("share must be above 0 and at most 1")


class SharePCA(_Reduction):
    """The fewest principal components that hold `share` of the variance, or else a number of `components`."""

    def __init__(self, share: float = 0.95, components: int | None = None) -> None:
        self.share, self.components = share, components

    def fit(self, X: Any, y: Any = None) -> Self:
        _check_share(self.share)
        return self._keep(projections.principal(validate_data(self, X, dtype=np.float64), self.share, self.components))


class FisherLDA(_Reduction):
    """Fisher's linear discriminant. With no `shrinkage`, leave-one-out picks it."""

    def __init__(self, shrinkage: float | None = None) -> None:
        self.shrinkage = shrinkage

    def _project(self, values: Floats, labels: Ints) -> Projection:
        return projections.fisher(values, labels, self.shrinkage)


class PCAThenLDA(_Reduction):
    def __init__(self, share: float = 0.99) -> None:
        self.share = share

    def _project(self, values: Floats, labels: Ints) -> Projection:
        _check_share(self.share)
        first = projections.principal(values, self.share).stage
        second = projections.fisher(first(values), labels)
        return Projection(Chain((first, second.stage)), second.shares)


class KernelDiscriminant(_Reduction):
    """The textbook kernel Fisher discriminant, with the kernel (x.y / features + c)^d."""

    def __init__(self, c: float = 10, d: int = 5, shrinkage: float | None = None) -> None:
        self.c, self.d, self.shrinkage = c, d, shrinkage

    def _project(self, values: Floats, labels: Ints) -> Projection:
        _check_kernel(self.c, self.d)
        return projections.kernel_fisher(values, labels, self.c, int(self.d), self.shrinkage)


class ScatterDifference(_Reduction):
    """Equations 6 to 9 of the kernel discriminant paper, with K(x) read as the kernel's mean over pairs of samples."""

    def __init__(self, c: float = 10, d: int = 5) -> None:
        self.c, self.d = c, d

    def _project(self, values: Floats, labels: Ints) -> Projection:
        _check_kernel(self.c, self.d)
        return projections.scatter_difference(values, labels, self.c, int(self.d))


def _check_kernel(c: float, d: int) -> None:
    if c < 0 or d not in range(1, 31):
        raise ValueError("c must be 0 or more, and d a whole number from 1 to 30")
