"""Samples as rows of features, from sessions or from a feature table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.signature import Signature
from enose_gui.labels import Spellings, normal_name
from enose_gui.messages import listed
from enose_gui.tabular import FeatureTable

Ints = NDArray[np.intp]


@dataclass(frozen=True)
class Row:
    """`metadata` holds label, group, day and any other column that the data can be split by."""

    source: str | int
    metadata: dict[str, str]
    id: str = ""
    path: Path | None = None
    problem: str = ""
    faults: dict[str, str] = field(default_factory=dict)
    flat: tuple[str, ...] = ()
    no_response: bool = False
    failed: tuple[str, ...] = ()  # the sensors that failed the quality check
    started: str = ""
    components: dict[str, str] = field(default_factory=dict)
    baseline: tuple[float, ...] = ()
    climate: tuple[float, ...] = ()
    missing: float = 0.0
    length: int = 0

    @property
    def label(self) -> str:
        return self.metadata.get("label", "")


@dataclass(frozen=True)
class Dataset:
    """A feature table has no `signature`, and no columns in `peaks`."""

    rows: list[Row]
    names: tuple[str, ...]
    values: Floats
    peaks: Floats
    signature: Signature | None = None
    left_out: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def simulated(self) -> bool:
        """An exported feature table says so in its column `origin`."""
        if self.signature:
            return self.signature.simulated
        return any(row.metadata.get("origin") == "simulated" for row in self.rows)

    @property
    def identities(self) -> list[str | bytes]:
        """A table's row has no id, and is known by its values."""
        return [row.id or values.tobytes() for row, values in zip(self.rows, self.values, strict=True)]

    def take(self, indices: Sequence[int] | Ints) -> "Dataset":
        index = np.asarray(indices, dtype=np.intp)
        return replace(self, rows=[self.rows[i] for i in index], values=self.values[index], peaks=self.peaks[index])

    def column(self, name: str) -> list[str]:
        """Each row's value, in one spelling."""
        spell, key = Spellings(), normal_name(name)
        return [spell(row.metadata.get(key, "")) for row in self.rows]

    def required_column(self, name: str, advice: str = "") -> list[str]:
        values = self.column(name)
        if not any(values):
            present = dict.fromkeys(key for row in self.rows for key, value in row.metadata.items() if value)
            raise EnoseError(
                f"No sample has a value for '{name}'. The data has: {listed(present, 12)}. {advice}".strip()
            )
        return values


def from_table(table: FeatureTable, names: Sequence[str] = ()) -> Dataset:
    """With `names`, the features are those, in that order."""
    columns = list(range(len(table.names)))
    if names and tuple(names) != table.names:
        position = {normal_name(name): column for column, name in enumerate(table.names)}
        if missing := [name for name in names if normal_name(name) not in position]:
            raise EnoseError(f"The table lacks features that the model needs: {listed(missing)}.")
        columns = [position[normal_name(name)] for name in names]
    values = table.values[:, columns]
    values[np.isinf(values)] = np.nan
    rows = [
        Row(row, {key: cells[row] for key, cells in table.metadata.items()}, missing=missing)
        for row, missing in enumerate(np.isnan(values).mean(axis=1).tolist())
    ]
    return Dataset(rows, tuple(names or table.names), values, np.empty((len(rows), 0)))


@dataclass(frozen=True)
class TrainingSet:
    """What a fitted step may see. `labels` index the classes; `days` rise with time, and -1 is unknown."""

    values: Floats
    labels: Ints
    groups: Ints
    days: Ints
    classes: int
    sensors: int = 0  # none in a feature table

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "TrainingSet":
        return replace(
            self, values=self.values[rows], labels=self.labels[rows], groups=self.groups[rows], days=self.days[rows]
        )


def training_set(data: Dataset) -> tuple[TrainingSet, list[str]]:
    """The set and its class names. A row with no group is a group of its own."""
    labels = data.column("label")
    classes = sorted(set(labels), key=str.casefold)
    if len(classes) < 2:
        found = f"all {len(data)} usable samples are '{classes[0]}'" if classes else "no labelled sample is usable"
        reasons = "".join(f" Left out: {name}: {why}." for name, why in list(data.left_out.items())[:3])
        more = f" And {len(data.left_out) - 3} more." if len(data.left_out) > 3 else ""
        raise EnoseError(f"Training needs at least two classes, but {found}.{reasons}{more}")
    groups = [group or row for row, group in enumerate(data.column("group"))]
    cells = data.column("day")
    in_order = sorted(set(cells), key=lambda day: [part.zfill(20) for part in re.split(r"(\d+)", day)])
    days = np.where([bool(day) for day in cells], codes(cells, in_order), -1)
    sensors = data.peaks.shape[1]
    return TrainingSet(data.values, codes(labels, classes), codes(groups), days, len(classes), sensors), classes


def codes(values: Sequence[object], known: Sequence[object] = ()) -> Ints:
    number = {value: index for index, value in enumerate(dict.fromkeys([*known, *values]))}
    return np.array([number[value] for value in values], dtype=np.intp)
