"""The arithmetic of PCA, LDA and kernel discriminant analysis. `labels` run from 0 with none missing."""

from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.discriminant import Scatter, best_shrinkage
from enose_gui.analysis.stages import Chain, Kernel, Linear, Stage

_MOST_ANCHORS = 1500
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Projection:
    """`shares` are each axis's share of the variance: of all of it for PCA, of that between classes otherwise."""

    stage: Stage
    shares: Floats


def _span(centred: Floats) -> tuple[Floats, Floats]:
    """The principal axes that hold any variance, largest first, and their sums of squares."""
    wide = centred.shape[1] > len(centred)
    squares, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    order = np.flatnonzero(squares > _NEGLIGIBLE * squares[-1])[::-1]
    if not len(order) or squares[-1] <= 0:
        return np.zeros((centred.shape[1], 1)), np.ones(1)
    axes = centred.T @ vectors[:, order] / np.sqrt(squares[order]) if wide else vectors[:, order]
    return axes, squares[order]


def _linear(axes: Floats, centre: Floats) -> Linear:
    """An eigenvector's sign is arbitrary. Fixing it keeps maps from flipping between fits."""
    signed = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return Linear(signed, -centre @ signed)


def principal(values: Floats, share: float, components: int | None = None) -> Projection:
    centre = values.mean(axis=0)
    axes, squares = _span(values - centre)
    shares = squares / squares.sum()
    count = components or int(np.searchsorted(np.cumsum(shares), share - 1e-12)) + 1
    return Projection(_linear(axes[:, :count], centre), shares[:count])


def fisher(values: Floats, labels: Ints, shrinkage: float | None = None) -> Projection:
    """The axes that maximise between-class over (shrunk) within-class scatter."""
    scatter = Scatter(values, labels)
    whiten = scatter.shrunk(shrinkage or best_shrinkage(scatter)) ** -0.5
    axes, squares = _span(scatter.means * whiten * np.sqrt(scatter.counts)[:, None])
    return Projection(_linear(scatter.axes * whiten @ axes, scatter.centre), squares / squares.sum())


def kernel_fisher(values: Floats, labels: Ints, c: float, d: int, shrinkage: float | None = None) -> Projection:
    """Fisher's discriminant in the feature space of K(x, y) = (x.y / features + c)^d."""
    anchors = values[np.sort(np.random.default_rng(0).permutation(len(values))[:_MOST_ANCHORS])]
    kernel = Kernel("poly", anchors, 1 / values.shape[1], float(c), d)
    sizes, vectors = np.linalg.eigh(kernel(anchors))
    kept = sizes > 1e-13 * sizes[-1]
    basis = vectors[:, kept] / np.sqrt(sizes[kept])  # orthonormal in the feature space
    found = fisher(kernel(values) @ basis, labels, shrinkage)
    assert isinstance(found.stage, Linear)
    return Projection(Chain((kernel, Linear(basis @ found.stage.weights, found.stage.offsets))), found.shares)


def scatter_difference(values: Floats, labels: Ints, c: float, d: int) -> Projection:
    """The leading eigenvectors of Sb - k Sw, where k is the mean of (x.y / features + c)^d over pairs of samples."""
    centre, classes = values.mean(axis=0), int(labels.max()) + 1
    basis, _ = _span(values - centre)
    inside = (values - centre) @ basis
    means = np.array([inside[labels == label].mean(axis=0) for label in range(classes)])
    residuals, spread = inside - means[labels], means - means.mean(axis=0)
    some = values[np.random.default_rng(0).permutation(len(values))[:_MOST_ANCHORS]]
    kernel = Kernel("poly", some, 1 / values.shape[1], float(c), d)(some)
    k = (kernel.sum() - kernel.trace()) / max(1, len(some) * (len(some) - 1))
    axes = np.linalg.eigh(spread.T @ spread - k * residuals.T @ residuals)[1][:, ::-1][:, : max(1, classes - 1)]
    between = ((spread @ axes) ** 2).sum(axis=0)
    return Projection(_linear(basis @ axes, centre), between / (between.sum() or 1))
