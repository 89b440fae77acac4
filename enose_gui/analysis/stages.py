"""Fitted steps as plain arrays. They predict with numpy alone, so a model file needs no pickle.

Each stage maps a matrix with a row a sample to another. A classifier's gives a log-score a class.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.packing import storable

IMPOSSIBLE = -1e30  # the log-score of a class that a fit never saw
_CELLS_AT_ONCE = 2**19


class Stage(Protocol):
    def __call__(self, values: Floats, /) -> Floats: ...


def log_sum_exp(values: Floats, axis: int = -1) -> Floats:
    top = values.max(axis=axis, keepdims=True)
    return top + np.log(np.exp(values - top).sum(axis=axis, keepdims=True))


def squared_distances(rows: Floats, others: Floats) -> Floats:
    squares = np.einsum("ij,ij->i", rows, rows)[:, None] + np.einsum("ij,ij->i", others, others, dtype=np.float64)
    return np.maximum(squares - 2 * rows @ others.T, 0)


@storable
@dataclass(frozen=True)
class Chain:
    stages: tuple[Stage, ...]

    def __call__(self, values: Floats) -> Floats:
        for stage in self.stages:
            values = stage(values)
        return values


@storable
@dataclass(frozen=True)
class Scale:
    """Picks columns, fills their gaps and standardises them. With `knee`, large values count by their logarithm."""

    columns: Ints
    fill: Floats
    knee: Floats | None
    centre: Floats
    spread: Floats

    def __call__(self, values: Floats) -> Floats:
        values = values[:, self.columns]
        values = np.where(np.isfinite(values), values, self.fill)
        return ((values if self.knee is None else np.arcsinh(values / self.knee)) - self.centre) / self.spread


@storable
@dataclass(frozen=True)
class Pick:
    """Each row of `columns` makes one row of the result from every sample, as for a session's time points."""

    columns: Ints

    def __call__(self, values: Floats) -> Floats:
        return values[:, self.columns].reshape(-1, self.columns.shape[1])


@storable
@dataclass(frozen=True)
class Pairs:
    """A - B and A / B for pairs of columns. The ratio is A B / (B^2 + floor^2), which is finite at B = 0."""

    first: Ints
    second: Ints
    floor: Floats

    def __call__(self, values: Floats) -> Floats:
        a, b = values[:, self.first], values[:, self.second]
        return np.hstack([a - b, a * b / (b * b + self.floor**2)])


@storable
@dataclass(frozen=True)
class Vote:
    """Each of a session's time points votes for one class. Their mean probability only breaks ties."""

    points: int

    def __call__(self, scores: Floats) -> Floats:
        ballots = np.eye(scores.shape[1])[scores.argmax(axis=1)] + np.exp(scores - log_sum_exp(scores)) / self.points
        return np.log(ballots.reshape(-1, self.points, scores.shape[1]).sum(axis=1) + 0.01)


@storable
@dataclass(frozen=True)
class Activation:
    kind: str

    def __call__(self, values: Floats) -> Floats:
        if self.kind == "logistic":
            return 0.5 + 0.5 * np.tanh(values / 2)
        return np.tanh(values) if self.kind == "tanh" else np.maximum(values, 0) if self.kind == "relu" else values


@storable
@dataclass(frozen=True)
class Distances:
    """Minus half the squared Mahalanobis distance to each class."""

    means: Floats
    factors: Floats

    def __call__(self, values: Floats) -> Floats:
        pairs = zip(self.means, self.factors, strict=True)
        return np.column_stack([(((values - mean) @ factor) ** 2).sum(axis=1) for mean, factor in pairs]) / -2


@storable
@dataclass(frozen=True)
class Linear:
    weights: Floats
    offsets: Floats

    def __call__(self, values: Floats) -> Floats:
        return values @ self.weights + self.offsets


@storable
@dataclass(frozen=True)
class Kernel:
    """Each sample's kernel value with each anchor."""

    kind: str
    anchors: Floats
    gamma: float
    offset: float = 0.0
    degree: int = 1

    def __call__(self, values: Floats) -> Floats:
        if self.kind == "rbf":
            return np.exp(-self.gamma * squared_distances(values, self.anchors))
        products = self.gamma * (values @ self.anchors.T) + self.offset
        return np.tanh(products) if self.kind == "sigmoid" else products**self.degree


@storable
@dataclass(frozen=True)
class PairwiseMachine:
    """A one-against-one SVM on kernel values; the support vectors of class c are `bounds[c]:bounds[c + 1]`.

    The margins d are coupled as p(c) = 1 / (1 + sum over j of exp(-2 d(c, j))), after Price et al. (1994).
    """

    coefficients: Floats
    intercepts: Floats
    bounds: Ints

    def margins(self, kernel: Floats) -> Floats:
        """samples x classes x classes; positive where the first class beats the second."""
        classes = len(self.bounds) - 1
        sums = np.zeros((len(kernel), classes, classes))
        for own in range(classes):
            vectors = slice(self.bounds[own], self.bounds[own + 1])
            sums[:, own, np.arange(classes) != own] = kernel[:, vectors] @ self.coefficients[:, vectors].T
        upper = np.triu(sums + sums.transpose(0, 2, 1) + self.intercepts, 1)
        return upper - upper.transpose(0, 2, 1)

    def __call__(self, kernel: Floats) -> Floats:
        return -log_sum_exp(-2 * self.margins(kernel))[..., 0]


@storable
@dataclass(frozen=True)
class Trees:
    """The sum over trees of the leaf that each sample reaches.

    A child below zero is a leaf: row -1 - child of `leaves`.
    """

    roots: NDArray[np.int32]
    features: NDArray[np.int32]
    thresholds: Floats
    children: NDArray[np.int32]  # nodes x 2
    leaves: Floats

    def __post_init__(self) -> None:
        # Children that only point forward end every walk, whoever wrote the file.
        if ((self.children >= 0) & (self.children <= np.arange(len(self.children))[:, None])).any():
            raise ValueError("a tree has a loop")

    def __call__(self, values: Floats) -> Floats:
        step = max(1, _CELLS_AT_ONCE * 8 // (len(self.roots) * max(8, self.leaves.shape[1])))
        single = values.astype(np.float32)  # as scikit-learn compares them
        return np.concatenate([self._walk(single[start : start + step]) for start in range(0, len(values), step)])

    def _walk(self, values: NDArray[Any]) -> Floats:
        rows, trees = len(values), len(self.roots)
        flat, children = values.ravel(), self.children.ravel()
        reached = np.repeat(self.roots, rows)
        active = np.flatnonzero(reached >= 0)
        nodes, starts = reached[active], active % rows * values.shape[1]
        while len(active):
            nodes = children[2 * nodes + (flat[starts + self.features[nodes]] > self.thresholds[nodes])]
            reached[active] = nodes
            inner = nodes >= 0
            active, nodes, starts = active[inner], nodes[inner], starts[inner]
        return self.leaves[-1 - reached].reshape(trees, rows, -1).sum(axis=0, dtype=np.float64)


@storable
@dataclass(frozen=True)
class Log:
    """From votes or shares to log-scores. `floor` keeps a class with none comparable."""

    floor: float

    def __call__(self, values: Floats) -> Floats:
        return np.log(values + self.floor)


@storable
@dataclass(frozen=True)
class Widen:
    """Log-probabilities over all the model's classes, from a fit that saw only `seen`."""

    seen: Ints
    classes: int

    def __call__(self, scores: Floats) -> Floats:
        wide = np.full((len(scores), self.classes), IMPOSSIBLE)
        wide[:, self.seen] = scores - log_sum_exp(scores)
        return wide
