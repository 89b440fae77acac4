"""The arithmetic of shrunk LDA, with exact leave-one-out scores from a single decomposition."""

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.dataset import Ints
from enose_gui.analysis.stages import Linear, squared_distances

SHRINKAGES = (1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5)
TEMPERATURES = 4.0 ** np.arange(0, 8)


class Scatter:
    """Samples and class means on the principal axes of the within-class scatter. No label may be missing."""

    def __init__(self, values: Floats, labels: Ints) -> None:
        self.labels = labels
        self.counts = np.bincount(labels)
        self.centre = values.mean(axis=0)
        centred = values - self.centre
        width = values.shape[1]
        # With more features than samples, all happens in the span of the samples.
        basis = np.linalg.qr(centred.T)[0] if width > len(values) else None
        if basis is not None:
            centred = centred @ basis
        means = np.eye(len(self.counts))[labels].T @ centred / self.counts[:, None]
        residuals = centred - means[labels]
        variances, axes = np.linalg.eigh(residuals.T @ residuals / len(values))
        self.variances = np.maximum(variances, 0)
        self.mean_variance = max(self.variances.sum(), 1e-9 * centred.var(axis=0).sum(), 1e-300) / width
        self.axes = axes if basis is None else basis @ axes
        self.samples, self.means = centred @ axes, means @ axes

    def shrunk(self, shrinkage: float) -> Floats:
        return (1 - shrinkage) * self.variances + shrinkage * self.mean_variance

    def discriminant(self, shrinkage: float) -> Linear:
        directions = self.means / self.shrunk(shrinkage)
        weights = self.axes @ directions.T
        offsets = np.log(self.counts / self.counts.sum()) - (directions * self.means).sum(axis=1) / 2
        return Linear(weights, offsets - self.centre @ weights)

    def left_out_scores(self, shrinkage: float) -> Floats:
        """Each sample's log-scores with itself taken out of its class mean and of the scatter (Sherman-Morrison)."""
        rows, whiten = np.arange(len(self.labels)), self.shrunk(shrinkage) ** -0.5
        samples, means = self.samples * whiten, self.means * whiten
        residuals = samples - means[self.labels]
        inflation = (self.counts / np.maximum(self.counts - 1, 1))[self.labels]
        weight = (1 - shrinkage) * inflation / len(rows)
        distances = squared_distances(samples, means)
        along = (samples * residuals).sum(axis=1)[:, None] - residuals @ means.T
        leverage = weight * (residuals**2).sum(axis=1)
        distances += along**2 * (weight / np.maximum(1 - leverage, 1e-12))[:, None]
        distances[rows, self.labels] *= inflation**2
        return np.log(self.counts / len(rows)) - distances / 2


def brier_score(scores: Floats, labels: Ints, temperatures: Floats | float = 1.0) -> float:
    """At the temperature that suits the scores best."""
    by_class = np.ascontiguousarray(scores.T)  # sums over a short last axis are slow
    odds = np.exp((by_class - by_class.max(axis=0)) / np.reshape(temperatures, (-1, 1, 1)))
    chances = odds / odds.sum(axis=1, keepdims=True)
    chances[:, labels, np.arange(len(labels))] -= 1
    return float(np.einsum("tcr,tcr->t", chances, chances).min() / len(labels))


def best_shrinkage(scatter: Scatter) -> float:
    """The one under which samples that are left out are classified best; of equals, the strongest."""
    judged = scatter.counts[scatter.labels] > 1

    def loss(candidate: float) -> float:
        scores = scatter.left_out_scores(candidate)[judged]
        return brier_score(scores, scatter.labels[judged], TEMPERATURES)

    return min(SHRINKAGES[::-1], key=loss) if judged.any() else SHRINKAGES[-1]
