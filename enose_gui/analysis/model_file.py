"""The model file: a zip of JSON and plain arrays. It holds no pickle, and opening it runs nothing from it."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.fitting import Fitted, fit
from enose_gui.analysis.maps import make_map
from enose_gui.analysis.model import Model, ModelCard
from enose_gui.analysis.packing import pack, unpack
from enose_gui.jobs import Job
from enose_gui.storage.atomic import check_output, replacing
from enose_gui.storage.study import Study

SUFFIX = ".enose"
FORMAT = "enose-model"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 4 * 2**30
_PROBES = 8
_UNUSABLE = (KeyError, ValueError, TypeError, IndexError, AttributeError, EOFError, RecursionError, MemoryError)


def check_model_target(path: Path) -> None:
    """Makes its folder. Of existing files, only a model may be replaced."""
    if not path.parent.is_dir():
        Study(path.parent).prepare_for_writing()
    try:
        is_model = path.suffix == SUFFIX or bool(read_card(path))
    except EnoseError:
        is_model = False
    check_output(path, is_model)


def save_model(model: Model, path: Path | str) -> None:
    check_model_target(Path(path))
    arrays: list[NDArray[Any]] = []
    probes = _probe_inputs(model.training.values)
    content = {
        "training": {f.name: pack(getattr(model.training, f.name), arrays) for f in fields(model.training)},
        "peaks": pack(model.peaks, arrays),
        "probes": pack((probes, model.fitted(model.card.recipe, probes).p_values), arrays),
        "state": pack((model.fitted, model.map, model.looks), arrays),
    }
    with replacing(Path(path)) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        archive.writestr("format.json", json.dumps({"format": FORMAT, "format_version": FORMAT_VERSION}))
        archive.writestr("card.json", msgspec.json.encode(model.card))
        archive.writestr("content.json", json.dumps(content))
        for number, array in enumerate(arrays):
            with archive.open(f"arrays/{number}.npy", "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def read_card(path: Path) -> ModelCard:
    with _opened(path) as archive:
        return msgspec.json.decode(archive.read("card.json"), type=ModelCard)


def load_model(path: Path | str, job: Job | None = None) -> Model:
    """If the fitted state no longer gives the probes' answers, it is fitted again from the training features."""
    path = Path(path)
    card = read_card(path)
    with _opened(path) as archive:

        @cache
        def array(number: int) -> NDArray[Any]:
            with archive.open(f"arrays/{number}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)

        content = json.loads(archive.read("content.json"))
        training = TrainingSet(**{name: unpack(item, array) for name, item in content["training"].items()})
        peaks, (probes, expected) = unpack(content["peaks"], array), unpack(content["probes"], array)
        if training.values.shape != (len(training), len(card.features)) or training.classes != len(card.classes):
            raise ValueError("its parts do not match")

        def answers_as_before(fitted: Fitted) -> bool:
            return np.allclose(fitted(card.recipe, probes).p_values, expected, atol=1e-9, rtol=0)

        try:
            fitted, sample_map, looks = unpack(content["state"], array)
            if answers_as_before(fitted):
                return Model(card, training, peaks, fitted, sample_map, looks=looks)
        except _UNUSABLE:
            pass
        found = fit(card.recipe, training, job or Job())
        fitted = found.fitted
        warning = (
            f"{path.name} had to be fitted again from its training features, and its answers moved. "
            "Validate it again before you rely on it."
        )
        sample_map = make_map(card.recipe, found.view, training)
        return Model(card, training, peaks, fitted, sample_map, "" if answers_as_before(fitted) else warning)


def _probe_inputs(values: Floats) -> Floats:
    """Blends of training samples, which fall between classes, where a changed fit shows."""
    rows = np.linspace(0, len(values) - 1, _PROBES).astype(int)
    return 0.6 * values[rows] + 0.4 * values[np.roll(rows, 3)]


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not path.is_file():
        raise EnoseError(f"There is no model file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise EnoseError(f"{path.name} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB, the limit.")
            stamp = json.loads(archive.read("format.json"))
            if stamp["format"] != FORMAT:
                raise ValueError("it has another format")
            if stamp["format_version"] > FORMAT_VERSION:
                raise EnoseError(f"{path.name} was saved by a newer release of E-nose. Update to open it.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, OSError, msgspec.DecodeError, *_UNUSABLE) as error:
        raise EnoseError(f"{path.name} is damaged or is not a model file ({error}). Train it again.") from error
