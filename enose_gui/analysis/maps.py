"""A flat picture of the samples."""

import dataclasses
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from enose_drivers.device import Floats
from enose_gui.analysis import projections
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.folds import Split, make_folds
from enose_gui.analysis.methods.learner import fit_method
from enose_gui.analysis.methods.registry import REDUCTIONS
from enose_gui.analysis.packing import storable
from enose_gui.analysis.preparation import prepare
from enose_gui.analysis.recipe import Method, Recipe
from enose_gui.analysis.stages import Chain, Linear, Stage

_FOLDS = 5
_MOST_FITTED = 1500  # samples; a picture needs no more


@storable
@dataclass(frozen=True)
class Map:
    """`points` are the training samples. On axes that use labels, each is placed by a fit that held it out."""

    project: Stage
    points: Floats
    shares: Floats
    axis_name: str


def make_map(recipe: Recipe, view: Stage | None, data: TrainingSet) -> Map:
    """The recipe's own reduction, or discriminant axes for a discriminant classifier, or else principal ones."""
    if view:
        found = make_map(
            Recipe("", Method("lda")), None, dataclasses.replace(data, values=view(data.values), sensors=0)
        )
        return dataclasses.replace(found, project=Chain((view, found.project)))
    recipe = replace(recipe, preprocessing=replace(recipe.preprocessing, vote=False, pairs=False))
    wants_labels = recipe.reduction.name != "pca" if recipe.reduction else recipe.classifier.name == "lda"
    folds = make_folds(data, _FOLDS, 0)[0] if wants_labels and data.classes > 2 else []
    supervised = len(folds) > 1 and all(len(np.unique(data.labels[fold.train])) > 2 for fold in folds)
    stage, shares, axis_name = _axes(recipe, data, supervised)
    width = stage(data.values[:1]).shape[1]
    project = Chain((stage, Linear(np.eye(width, 2), np.zeros(2))))
    points = project(data.values)
    if supervised:
        points = _held_out(recipe, data, folds, points)
    return Map(project, points, np.append(shares, [0, 0])[:2], axis_name)


def _axes(recipe: Recipe, data: TrainingSet, supervised: bool) -> tuple[Stage, Floats, str]:
    some = data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:_MOST_FITTED]))
    stages, values, labels = prepare(recipe, some)
    labels = np.unique(labels, return_inverse=True)[1]
    if not values.shape[1]:
        return Chain(tuple(stages)), np.zeros(2), "PC"
    if supervised and recipe.reduction:
        stage, estimator = fit_method(REDUCTIONS, recipe.reduction, values, labels, recipe.seed)
        return Chain((*stages, stage)), estimator.explained_variance_ratio_, REDUCTIONS[recipe.reduction.name].axis_name
    found = projections.fisher(values, labels) if supervised else projections.principal(values, 1.0, 2)
    return Chain((*stages, found.stage)), found.shares, "LD" if supervised else "PC"


def _held_out(recipe: Recipe, data: TrainingSet, folds: list[Split], reference: Floats) -> Floats:
    """Each fold has axes of its own. They are laid over the reference by the training classes' means."""
    points = np.empty_like(reference)
    for fold in folds:
        own = _axes(recipe, data.take(fold.train), True)[0](data.values)
        members = [fold.train[data.labels[fold.train] == label] for label in np.unique(data.labels[fold.train])]
        means, targets = (np.array([side[rows].mean(axis=0) for rows in members]) for side in (own, reference))
        turn = np.linalg.lstsq(means - means.mean(axis=0), targets - targets.mean(axis=0), rcond=1e-6)[0]
        points[fold.test] = (own[fold.test] - means.mean(axis=0)) @ turn + targets.mean(axis=0)
    return points
