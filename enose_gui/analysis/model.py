"""A trained recipe."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui import __version__
from enose_gui.analysis.conformal import highest_confidence, uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, TrainingSet, training_set
from enose_gui.analysis.fitting import Fitted, fit
from enose_gui.analysis.maps import Map, principal_map
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Experience, Prediction, predictions
from enose_gui.analysis.recipe import Recipe
from enose_gui.analysis.scaling import usable_columns
from enose_gui.analysis.signature import Signature
from enose_gui.jobs import Job
from enose_gui.messages import counted, listed
from enose_gui.protocol import Protocol
from enose_gui.session import now


class Score(msgspec.Struct, frozen=True):
    accuracy: float
    interval: tuple[float, float]
    method: str
    notes: tuple[str, ...] = ()


class ModelCard(msgspec.Struct, frozen=True, kw_only=True):
    """All about a model that is not an array. A model of a feature table has no `signature`."""

    recipe: Recipe
    classes: tuple[str, ...]
    features: tuple[str, ...]
    signature: Signature | None
    protocol: Protocol | None = None
    session_ids: tuple[str, ...]
    experience: Experience
    highest_confidence: float
    score: Score | None = None
    notes: tuple[str, ...] = ()
    created: dt.datetime
    release: str


@dataclass(frozen=True)
class Model:
    """`warning` is set if the model had to be fitted again on loading, and its answers moved."""

    card: ModelCard
    training: TrainingSet
    peaks: Floats
    fitted: Fitted
    map: Map
    warning: str = ""

    @property
    def simulated(self) -> bool:
        return bool(self.card.signature and self.card.signature.simulated)

    @cached_property
    def map_points(self) -> Floats:
        return self.map.project(self.training.values)

    def predict(self, data: Dataset, significance: float = DEFAULT_SIGNIFICANCE) -> list[Prediction]:
        card = self.card
        outcome = self.fitted(card.recipe, data.values)
        return predictions(data, outcome, card.classes, significance, card.experience, set(card.session_ids))


def train_model(recipe: Recipe, data: Dataset, job: Job, protocol: Protocol | None = None) -> Model:
    training, classes = training_set(data)
    fitted = fit(recipe, training, job)
    if not len(fitted.needed):
        raise EnoseError("No feature is usable: each is missing or is the same in every sample. Check the sensors.")
    ceiling = highest_confidence(recipe.conformal, fitted.calibrations)
    card = ModelCard(
        recipe=recipe,
        classes=tuple(classes),
        features=data.names,
        signature=data.signature,
        protocol=protocol,
        session_ids=tuple(row.id for row in data.rows),
        experience=Experience.of(data),
        highest_confidence=ceiling,
        notes=tuple(_notes(data, training, classes, ceiling)),
        created=now(),
        release=__version__,
    )
    return Model(card, training, data.peaks, fitted, principal_map(training, recipe.preprocessing.scaling))


def _notes(data: Dataset, training: TrainingSet, classes: list[str], ceiling: float) -> list[str]:
    notes = []
    if ceiling < 0.95:
        notes.append(f"With only {counted(len(data), 'sample')}, confidence can reach at most {ceiling:.0%}.")
    if (alone := uncalibrated_classes(training)).size:
        notes.append(f"Confidence is not calibrated for {listed(classes[c] for c in alone)}: only one sample or group.")
    usable = usable_columns(training)
    if (dropped := np.setdiff1d(np.arange(len(data.names)), usable)).size:
        notes.append(f"Not used, because they are often missing: {listed((data.names[c] for c in dropped), 4)}.")
    if patchy := int(np.isnan(data.values[:, usable]).any(axis=1).sum()):
        notes.append(f"In {counted(patchy, 'sample')}, a dead sensor or a missing value was given the usual value.")
    return notes
