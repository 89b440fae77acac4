"""Copies what a fitted scikit-learn estimator learned into plain arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.stages import Chain, Kernel, Linear, Log, PairwiseMachine, Stage, Trees


def linear_classifier(estimator: Any) -> Stage:
    return Linear(estimator.coef_.T, estimator.intercept_)


def support_vector_machine(machine: Any) -> Stage:
    if machine.kernel == "linear":
        kernel = Kernel("poly", machine.support_vectors_, 1.0)
    else:
        kernel = Kernel(machine.kernel, machine.support_vectors_, machine._gamma, machine.coef0, machine.degree)
    classes = len(machine.classes_)
    sign = -1 if classes == 2 else 1  # scikit-learn flips the two-class case
    intercepts = np.zeros((classes, classes))
    intercepts[np.triu_indices(classes, 1)] = sign * machine.intercept_
    bounds = np.concatenate([[0], np.cumsum(machine.n_support_)])
    return Chain((kernel, PairwiseMachine(sign * machine.dual_coef_, intercepts, bounds)))


def forest(ensemble: Any) -> Stage:
    trees = [member.tree_ for member in ensemble.estimators_]
    return Chain((joined_trees(trees, [tree.value[:, 0, :] for tree in trees]), Log(0.5)))


def joined_trees(trees: Sequence[Any], node_values: Sequence[Floats]) -> Trees:
    """`trees` have scikit-learn's arrays; `node_values` are nodes x outputs for each."""
    sizes = [len(tree.feature) for tree in trees]
    starts = np.cumsum([0, *sizes[:-1]])
    children = np.concatenate([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
    inner = children[:, 0] >= 0
    children = (children + np.repeat(starts, sizes)[:, None])[inner]
    values = np.concatenate([v[tree.children_left < 0] for tree, v in zip(trees, node_values, strict=True)])
    # Most leaves of a grown tree are pure, so few of them differ.
    as_bytes = np.ascontiguousarray(values).view(np.dtype((np.void, values.itemsize * values.shape[1]))).ravel()
    _, first, leaf_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    number = np.empty(len(inner), dtype=np.int32)
    number[inner], number[~inner] = np.arange(inner.sum()), -1 - leaf_of
    return Trees(
        number[starts],
        np.concatenate([tree.feature for tree in trees])[inner].astype(np.int32),
        np.concatenate([tree.threshold for tree in trees])[inner],
        number[children],
        values[first],
    )
