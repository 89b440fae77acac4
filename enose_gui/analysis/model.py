"""A trained recipe."""

import datetime as dt
import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui import __version__
from enose_gui.analysis.conformal import highest_confidence, uncalibrated_classes
from enose_gui.analysis.dataset import Dataset, Row, TrainingSet, training_set
from enose_gui.analysis.experience import Experience
from enose_gui.analysis.fitting import Fitted, Member, fit
from enose_gui.analysis.maps import Map, make_map
from enose_gui.analysis.packing import storable
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Prediction, predictions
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
    confounded: bool = False
    verdict: str = ""


class Reference(msgspec.Struct, frozen=True):
    """The reference sample's response and the baselines when the model was last calibrated."""

    peaks: tuple[float, ...]
    baseline: tuple[float, ...]


class Sample(msgspec.Struct, frozen=True, array_like=True):
    """One training sample, as it was when the model was trained."""

    id: str
    label: str
    group: str
    day: str
    baseline: tuple[float | None, ...] = ()


class Insights(msgspec.Struct, frozen=True):
    """What the fits did, over all conformal members. `screened_out` is the share of its fits that dropped a sample."""

    importance: dict[str, float] = {}
    screened_out: dict[str, float] = {}
    tried: dict[str, float] = {}
    chosen: dict[str, float] = {}


class ModelCard(msgspec.Struct, frozen=True, kw_only=True):
    """All about a model that is not an array. A model of a feature table has no `signature`."""

    recipe: Recipe
    classes: tuple[str, ...]
    features: tuple[str, ...]
    signature: Signature | None
    simulated_table: bool = False
    protocol: Protocol | None = None
    samples: tuple[Sample, ...]
    insights: Insights = Insights()
    experience: Experience
    highest_confidence: float
    score: Score | None = None
    earlier_score: Score | None = None  # of the model that this one was updated from
    reference: Reference | None = None
    notes: tuple[str, ...] = ()
    created: dt.datetime
    release: str

    @property
    def session_ids(self) -> set[str]:
        return {sample.id for sample in self.samples}


@storable
@dataclass(frozen=True)
class Look:
    """A fit that has seen only this share of the exposure."""

    share: float
    fitted: Fitted


@dataclass(frozen=True)
class Model:
    """`warning` is set if the model had to be fitted again on loading, and its answers moved."""

    card: ModelCard
    training: TrainingSet
    peaks: Floats
    fitted: Fitted
    map: Map
    warning: str = ""
    looks: tuple[Look, ...] = ()

    @property
    def simulated(self) -> bool:
        return self.card.signature.simulated if self.card.signature else self.card.simulated_table

    def training_data(self) -> Dataset:
        card = self.card
        rows = [
            Row(
                s.id or place,
                {"label": s.label, "group": s.group, "day": s.day, "origin": "simulated" * self.simulated},
                s.id,
                flat=card.experience.flat,
                baseline=tuple(math.nan if value is None else value for value in s.baseline),
            )
            for place, s in enumerate(card.samples)
        ]
        return Dataset(rows, card.features, self.training.values, self.peaks, card.signature)

    def predict(self, data: Dataset, significance: float = DEFAULT_SIGNIFICANCE) -> list[Prediction]:
        card = self.card
        outcome = self.fitted(card.recipe, data.values)
        trained = card.session_ids if card.signature else set(self.training_data().identities)
        return predictions(data, outcome, card.classes, significance, card.experience, trained)


def train_model(recipe: Recipe, data: Dataset, job: Job, protocol: Protocol | None = None) -> Model:
    training, classes = training_set(data)
    found = fit(recipe, training, job)
    fitted, members = found.fitted, found.members
    if not len(fitted.needed):
        raise EnoseError("No feature is usable: each is missing or is the same in every sample. Check the sensors.")
    ceiling = highest_confidence(recipe.conformal, fitted.calibrations, len(classes))
    card = ModelCard(
        recipe=recipe,
        classes=tuple(classes),
        features=data.names,
        signature=data.signature,
        simulated_table=data.simulated and not data.signature,
        protocol=protocol,
        samples=tuple(
            map(
                Sample,
                [row.id for row in data.rows],
                *map(data.column, ("label", "group", "day")),
                [row.baseline for row in data.rows],
            )
        ),
        insights=_insights(data, members),
        experience=Experience.of(data),
        highest_confidence=ceiling,
        notes=tuple(_notes(data, training, classes, ceiling)),
        created=now(),
        release=__version__,
    )
    return Model(
        card,
        training,
        data.peaks,
        fitted,
        job.map(partial(make_map, recipe, found.view), [training], "Drawing the map")[0],
    )


def _insights(data: Dataset, members: list[Member]) -> Insights:
    def mean_of(tables: list[dict[str, float]]) -> dict[str, float]:
        keys = dict.fromkeys(key for table in tables for key in table)
        return {key: sum(table.get(key, 0.0) for table in tables) / len(tables) for key in keys}

    dropped = Counter(row for m in members for row in set(m.split.train[m.learned.dropped].tolist()))
    offered = Counter(row for m in members for row in set(m.split.train.tolist()))
    return Insights(
        {},
        {str(data.rows[row].source): count / offered[row] for row, count in sorted(dropped.items())},
        mean_of([m.learned.tried for m in members if m.learned.tried]),
        mean_of([m.learned.chosen for m in members]),
    )


def _notes(data: Dataset, training: TrainingSet, classes: list[str], ceiling: float) -> list[str]:
    notes = []
    if ceiling < 0.95:
        limit = f"confidence can reach at most {ceiling:.0%}" if ceiling else "no class can ever be ruled out"
        notes.append(f"With only {counted(len(data), 'sample')}, {limit}.")
    if (alone := uncalibrated_classes(training)).size:
        notes.append(f"Confidence is not calibrated for {listed(classes[c] for c in alone)}: only one sample or group.")
    usable = usable_columns(training)
    ever_there = np.flatnonzero(np.isfinite(data.values).any(axis=0))
    dead = [name for name in data.rows[0].faults if all(name in row.faults for row in data.rows)]
    if dead:
        notes.append(f"Not used, because they never gave readings: {listed(dead)}.")
    if (dropped := np.setdiff1d(ever_there, usable)).size:
        notes.append(f"Not used, because they are often missing: {listed((data.names[c] for c in dropped), 4)}.")
    if patchy := int(np.isnan(data.values[:, usable]).any(axis=1).sum()):
        notes.append(f"In {counted(patchy, 'sample')}, a dead sensor or a missing value was given the usual value.")
    return notes
