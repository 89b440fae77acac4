"""Validates and trains recipes on a study, some sessions or a feature table."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import to_toml
from enose_gui import catalogue
from enose_gui.analysis.audit import run_audit
from enose_gui.analysis.dataset import Dataset, from_table
from enose_gui.analysis.early import with_looks
from enose_gui.analysis.extraction import for_training
from enose_gui.analysis.features import check_features
from enose_gui.analysis.importance import sensor_importance
from enose_gui.analysis.model import Model, Score, train_model
from enose_gui.analysis.model_file import SUFFIX as MODEL_SUFFIX
from enose_gui.analysis.model_file import save_model
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE
from enose_gui.analysis.recipe import DEFAULT_RECIPE, Recipe
from enose_gui.analysis.schemes import Kind, Scheme
from enose_gui.analysis.validation import Validation, validate
from enose_gui.analysis.verdict import Audit
from enose_gui.formats.feature_table import read_feature_table
from enose_gui.jobs import Job
from enose_gui.messages import listed
from enose_gui.protocol import EXPOSURE, Protocol
from enose_gui.session import now
from enose_gui.storage.atomic import write_bytes
from enose_gui.storage.session_file import SUFFIX, read_info
from enose_gui.storage.study import Entry, Listing, Study
from enose_gui.workflows.studies import as_study, list_sessions

Source = Path | str | Study | Sequence[Entry]
RecipeChoice = Recipe | str | Path


def own_recipes(study: Study) -> dict[str, Path]:
    return {path.stem: path for path in sorted((study.folder / "recipes").glob("*.toml"))}


def keep_recipe(study: Study, recipe: Recipe) -> str:
    """Saves it with the study, and gives the name that it then goes by."""
    name = _file_stem(recipe.name)
    if name.casefold() in catalogue.built_in(Recipe):
        raise EnoseError(f"'{name}' is a built-in recipe. Give yours another name.")
    check_features(recipe.features)
    Study(study.folder / "recipes").prepare_for_writing()
    write_bytes(study.folder / "recipes" / f"{name}.toml", to_toml(recipe))
    return name


def load_recipe(recipe: RecipeChoice, source: Source) -> Recipe:
    """A built-in name, a file, or the name of one that is kept with the study."""
    if isinstance(recipe, str) and isinstance(source, Path | str | Study):
        recipe = own_recipes(as_study(source)).get(recipe, recipe)
    return catalogue.load(Recipe, recipe)


def masking(recipe: Recipe, sensors: Sequence[str]) -> Recipe:
    """The recipe without those sensors. The sessions keep their readings."""
    features = msgspec.structs.replace(recipe.features, masked=tuple(sensors))
    return (
        msgspec.structs.replace(recipe, name=f"{recipe.name} without {listed(sensors, 2)}", features=features)
        if sensors
        else recipe
    )


def _file_stem(name: str) -> str:
    stem = "".join(character if character.isalnum() else "-" for character in name)[:40]
    return f"{stem}-" if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem) else stem  # Windows reserves these


def sessions_in(source: Source, job: Job) -> Listing | None:
    """None if the source is some other kind of file."""
    if not isinstance(source, Path | str | Study):
        return Listing(list(source), {})
    if isinstance(source, Study) or Path(source).is_dir():
        return list_sessions(source, job)
    path = Path(source).resolve()
    if not path.exists():
        raise EnoseError(f"There is no study or file {path}.")
    return Listing([Entry(path, read_info(path))], {}) if path.suffix.lower() == SUFFIX else None


def training_data(source: Source, recipe: Recipe, job: Job, split_column: str = "") -> Dataset:
    listing = sessions_in(source, job)
    if listing:
        data = for_training(listing.entries, recipe.reads, job)
        damaged = {str(path): reason.rstrip(".") for path, reason in listing.damaged.items()}
        return replace(data, left_out=data.left_out | damaged)
    if recipe.features.masked:
        raise EnoseError("Only sessions have sensors to mask. In a feature table, delete the sensor's columns instead.")
    data = from_table(read_feature_table(Path(str(source)), [split_column] if split_column else []))
    labels = data.required_column("label", "Head the column of classes 'label'.")
    reasons = [
        "it has no values" if row.missing == 1 else "" if label else "it has no label"
        for row, label in zip(data.rows, labels, strict=True)
    ]
    left_out = {f"row {row}": reason for row, reason in enumerate(reasons) if reason}
    return replace(data.take([row for row, reason in enumerate(reasons) if not reason]), left_out=left_out)


def evaluate(
    source: Source,
    recipe: RecipeChoice = DEFAULT_RECIPE,
    *,
    split: Kind = "strictest",
    split_by: str = "",
    test: tuple[str, str] | None = None,
    significance: float = DEFAULT_SIGNIFICANCE,
    audit: bool = True,
    job: Job | None = None,
) -> Validation:
    """Cross-validate, or hold out each value of `split_by`, or test on the rows where `test` = (column, value)."""
    job, recipe, scheme = job or Job(), load_recipe(recipe, source), Scheme(split_by, test, split)
    result = validate(recipe, training_data(source, recipe, job, scheme.column), scheme, job, significance)
    return audited(result, scheme, job) if audit else result


def audited(result: Validation, scheme: Scheme, job: Job) -> Validation:
    return replace(result, audit=run_audit(result.recipe, result.data, scheme, job, result.accuracy))


def audit(source: Source, recipe: RecipeChoice = DEFAULT_RECIPE, *, job: Job | None = None) -> Audit:
    job, recipe = job or Job(), load_recipe(recipe, source)
    return run_audit(recipe, training_data(source, recipe, job), Scheme(), job)


def train(source: Source, recipe: RecipeChoice = DEFAULT_RECIPE, *, job: Job | None = None) -> Model:
    job, recipe = job or Job(), load_recipe(recipe, source)
    return train_on(training_data(source, recipe, job), recipe, job)


def train_on(data: Dataset, recipe: Recipe, job: Job) -> Model:
    newest = data.rows[-1].path if data.rows else None
    protocol, limit_s = read_info(newest).protocol if newest else None, recipe.features.exposure_s
    if protocol and limit_s and any(p.name.casefold() == EXPOSURE and p.duration_s > limit_s for p in protocol.phases):
        protocol = protocol.with_durations({EXPOSURE: limit_s})
    return train_model(recipe, data, job, protocol)


def with_score(model: Model, validation: Validation) -> Model:
    score = Score(validation.accuracy, validation.interval, validation.method, tuple(validation.notes))
    if found := validation.audit:
        score = msgspec.structs.replace(score, confounded=found.confounded, verdict=found.verdict)
    return replace(model, card=msgspec.structs.replace(model.card, score=score))


def with_extras(model: Model, job: Job) -> Model:
    """Adds the sensors' importance and the early answers, which a model can be used without."""
    (importance,) = job.map(sensor_importance, [model], "Weighing sensors")
    insights = msgspec.structs.replace(model.card.insights, importance=importance)
    return with_looks(replace(model, card=msgspec.structs.replace(model.card, insights=insights)), job)


def for_shorter_exposure(model: Model, share: float) -> tuple[Recipe, Protocol]:
    """A recipe that reads only that share of the exposure, so that old and new sessions train together."""
    recipe, protocol = model.card.recipe, model.card.protocol
    exposure = next((p for p in protocol.phases if p.name.casefold() == EXPOSURE), None) if protocol else None
    if not (protocol and exposure):
        raise EnoseError(
            "These sessions were not measured with a protocol that has an exposure, so none can be shortened."
        )
    seconds = float(max(1, round(share * min(exposure.duration_s, recipe.features.exposure_s or exposure.duration_s))))
    features = msgspec.structs.replace(recipe.features, phases=(EXPOSURE,), exposure_s=seconds)
    shorter = msgspec.structs.replace(protocol.with_durations({EXPOSURE: seconds}), name=f"{seconds:g} s of exposure")
    return msgspec.structs.replace(recipe, name=f"first-{seconds:g}-s", features=features), shorter


def save_in_study(model: Model, study: Study) -> Path:
    name = _file_stem(model.card.recipe.name)
    stem, copy = f"{now():%Y-%m-%d_%H%M%S}_{name}", 1
    path = study.models_folder / f"{stem}{MODEL_SUFFIX}"
    while path.exists():
        copy += 1
        path = study.models_folder / f"{stem}_{copy}{MODEL_SUFFIX}"
    save_model(model, path)
    return path


def models_in(study: Study) -> list[Path]:
    """Newest first."""
    return sorted(study.models_folder.glob(f"*{MODEL_SUFFIX}"), key=lambda path: path.stat().st_mtime, reverse=True)
