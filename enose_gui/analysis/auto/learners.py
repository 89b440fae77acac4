"""The learners that `auto` tries on each view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.auto.views import Front, View
from enose_gui.analysis.dataset import Ints, TrainingSet
from enose_gui.analysis.discriminant import Scatter, best_shrinkage
from enose_gui.analysis.folds import Split
from enose_gui.analysis.stages import Chain, Kernel, Linear, Stage, squared_distances

_FIRM_SHRINKAGE = 0.1
_RIDGES = 10.0 ** np.arange(-4, 2)
_RIDGE_SCORE_SCALE = 30  # brings outputs from 0 to 1 near the range of log-scores


@dataclass(frozen=True)
class Candidate:
    """`fits` has a stage for each conformal member."""

    name: str
    fits: list[Stage]


def candidates(front: Front, data: TrainingSet, splits: Sequence[Split]) -> Iterator[Candidate]:
    for view in front.views:
        yield from _on_features(front, view, data, splits) if view.ranks else [_on_likeness(front, view, data, splits)]


def _anchors_of(front: Front, split: Split) -> Ints:
    return np.flatnonzero(np.isin(front.anchors, split.train))


def _on_features(front: Front, view: View, data: TrainingSet, splits: Sequence[Split]) -> Iterator[Candidate]:
    assert view.ranks
    values, ranks = view.plain(front.values), view.ranks(front.values)
    scatters = [Scatter(values[split.train], data.labels[split.train]) for split in splits]
    shrinkage = best_shrinkage(scatters[0])
    for name, amount in {"LDA": shrinkage, "firm LDA": _FIRM_SHRINKAGE}.items():
        yield Candidate(f"{name} on {view.name}", [Chain((view.plain, s.discriminant(amount))) for s in scatters])
    on_ranks = (Scatter(ranks[s.train], data.labels[s.train]).discriminant(_FIRM_SHRINKAGE / 2) for s in splits)
    yield Candidate(f"LDA on ranks of {view.name}", [Chain((view.ranks, fit)) for fit in on_ranks])

    ridge, whitened = _Ridge(data), []
    for scatter, split in zip(scatters, splits, strict=True):
        turn = (scatter.axes * scatter.shrunk(min(max(shrinkage, 1e-4) * 10, 0.5)) ** -0.5).astype(np.float32)
        rows = front.anchors[_anchors_of(front, split)]
        kernel = _radial((values[rows] @ turn).astype(np.float32))
        head = ridge.fit(kernel(values[rows] @ turn), rows)
        whitened.append(Chain((view.plain, Linear(turn, np.zeros(1)), kernel, head)))
    yield Candidate(f"a whitened kernel on {view.name}", list(whitened))

    kernel = _radial(ranks[front.anchors].astype(np.float32))
    heads = _shared_kernel_heads(front, kernel(ranks[front.anchors]), data, splits)
    yield Candidate(f"a kernel on ranks of {view.name}", [Chain((view.ranks, kernel, head)) for head in heads])


def _on_likeness(front: Front, view: View, data: TrainingSet, splits: Sequence[Split]) -> Candidate:
    heads = _shared_kernel_heads(front, view.plain(front.values)[front.anchors], data, splits)
    return Candidate(f"ridge on {view.name}", [Chain((view.plain, head)) for head in heads])


def _radial(anchors: Floats) -> Kernel:
    some = anchors[:: 1 + len(anchors) // 200].astype(np.float64)
    distances = squared_distances(some, some)
    return Kernel("rbf", anchors, 1 / max(float(np.median(distances[np.triu_indices(len(some), 1)])), 1e-12))


def _shared_kernel_heads(front: Front, kernel: Floats, data: TrainingSet, splits: Sequence[Split]) -> list[Linear]:
    """Anchors that a member may not train on get no weight."""
    ridge, heads = _Ridge(data), []
    for split in splits:
        own = _anchors_of(front, split)
        fit = ridge.fit(kernel[np.ix_(own, own)], front.anchors[own])
        weights = np.zeros((len(kernel), data.classes))
        weights[own] = fit.weights
        heads.append(Linear(weights, fit.offsets))
    return heads


class _Ridge:
    """Kernel ridge regression on the classes. The first fit picks the penalty by leave-one-out; the rest reuse it."""

    def __init__(self, data: TrainingSet) -> None:
        self._targets = np.eye(data.classes)[data.labels]
        self._penalty = 0.0

    def fit(self, kernel: Floats, rows: Ints) -> Linear:
        mean = self._targets[rows].mean(axis=0)
        targets, kernel = self._targets[rows] - mean, (kernel + kernel.T) / 2
        if not self._penalty:
            sizes, axes = np.linalg.eigh(kernel)
            sizes, turned, squares = np.maximum(sizes, 0), axes.T @ targets, axes**2

            def left_out_error(penalty: float) -> float:
                inverse = 1 / (sizes + penalty)
                return float(((axes @ (turned * inverse[:, None]) / (squares @ inverse)[:, None]) ** 2).sum())

            self._penalty = min(max(sizes.mean(), 1e-9) * _RIDGES, key=left_out_error)
        weights = np.linalg.solve(kernel + self._penalty * np.eye(len(kernel)), targets)
        return Linear(_RIDGE_SCORE_SCALE * weights, _RIDGE_SCORE_SCALE * mean)
