"""Copies what a fitted scikit-learn estimator learned into plain arrays."""

import json
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from enose_drivers.device import Floats
from enose_gui.analysis.stages import Activation, Chain, Kernel, Linear, Log, PairwiseMachine, Stage, Trees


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


def network(fitted: Any) -> Stage:
    layers = [Linear(weights, offsets) for weights, offsets in zip(fitted.coefs_, fitted.intercepts_, strict=True)]
    hidden = [stage for layer in layers[:-1] for stage in (layer, Activation(fitted.activation))]
    return Chain((*hidden, layers[-1], _as_scores(np.zeros(fitted.n_outputs_))))


def gradient_boosting(booster: Any) -> Stage:
    outputs = np.eye(booster.estimators_.shape[1]) * booster.learning_rate
    trees = [(member.tree_, outputs[c]) for stage in booster.estimators_ for c, member in enumerate(stage)]
    summed = joined_trees([tree for tree, _ in trees], [tree.value[:, 0] * output for tree, output in trees])
    origin = np.zeros((1, booster.n_features_in_))
    return Chain((summed, _as_scores(booster.decision_function(origin).ravel() - summed(origin)[0])))


def xgboost(booster: Any) -> Stage:
    model = json.loads(booster.get_booster().save_raw("json"))["learner"]["gradient_booster"]["model"]
    outputs, trees, values = np.eye(max(model["tree_info"]) + 1), [], []
    for tree, output in zip(model["trees"], model["tree_info"], strict=True):
        conditions = np.array(tree["split_conditions"], dtype=np.float32)  # a leaf's is its value
        trees.append(
            SimpleNamespace(
                children_left=np.array(tree["left_children"]),
                children_right=np.array(tree["right_children"]),
                feature=np.array(tree["split_indices"]),
                threshold=np.nextafter(conditions, -np.inf),  # it tests <, where scikit-learn tests <=
            )
        )
        values.append(conditions[:, None] * outputs[output])
    summed, origin = joined_trees(trees, values), np.zeros((1, booster.n_features_in_))
    return Chain((summed, _as_scores(booster.predict(origin, output_margin=True).ravel() - summed(origin)[0])))


def _as_scores(offsets: Floats) -> Linear:
    """A two-class fit has a single output, the log-odds of the second class."""
    weights = np.eye(len(offsets)) if len(offsets) > 1 else np.array([[0.0, 1.0]])
    return Linear(weights, offsets @ weights)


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
    exact = np.concatenate([tree.threshold for tree in trees])[inner]
    single = exact.astype(np.float32)  # rounded down below, it splits single-precision inputs just the same
    return Trees(
        number[starts],
        np.concatenate([tree.feature for tree in trees])[inner].astype(np.int32),
        np.where(single > exact, np.nextafter(single, -np.inf), single),
        number[children],
        values[first],
    )
