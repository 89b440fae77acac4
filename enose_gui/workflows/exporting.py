"""Takes sessions, features and predictions out, as CSV or Excel."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from enose_drivers.errors import EnoseError
from enose_gui.analysis.extraction import extract
from enose_gui.analysis.prediction import Prediction
from enose_gui.analysis.signature import Signature
from enose_gui.formats import exported
from enose_gui.formats.writing import write_table
from enose_gui.jobs import Job
from enose_gui.storage.session_file import read_session
from enose_gui.storage.study import Entry, Study
from enose_gui.workflows.training import RecipeChoice, Source, load_recipe, sessions_in

Kind = Literal["csv", "xlsx"]
TABLE_SUFFIXES = (".csv", ".xlsx")


def _entries(source: Source, job: Job) -> list[Entry]:
    listing = sessions_in(source, job)
    if not listing or not listing.entries:
        raise EnoseError("There are no sessions to export.")
    return listing.entries


def export_sessions(source: Source, folder: Path | str, kind: Kind = "csv", *, job: Job | None = None) -> Path:
    """A table for each session, and a sheet that lists them. Gives the sheet."""
    job, folder = job or Job(), Path(folder)
    entries, sheet = _entries(source, job), folder / f"sheet.{kind}"
    if sheet.exists() and not any(exported.recognises(path, []) for path in folder.glob("*.json")):
        raise EnoseError(f"{folder} has a {sheet.name} of its own, which would be replaced. Choose another folder.")
    Study(folder).prepare_for_writing()
    names = job.map(partial(_export_one, folder, kind), [entry.path for entry in entries], "Exporting")
    extras = list(dict.fromkeys(name for entry in entries for name in entry.info.details.extra))
    fields = ("label", "group", "role", "notes", "operator", "temperature_c", "humidity_pct")
    rows = [
        (
            name,
            str(info.day or ""),
            *(getattr(info.details, f) for f in fields),
            *(info.details.extra.get(x, "") for x in extras),
        )
        for name, info in zip(names, (entry.info for entry in entries), strict=True)
    ]
    write_table(sheet, ("file", "day", *fields, *extras), rows)
    return sheet


def _export_one(folder: Path, kind: Kind, path: Path) -> str:
    exported.write(read_session(path), target := folder / f"{path.stem}.{kind}")
    return target.name


def features(source: Source, recipe: RecipeChoice = "lda", *, job: Job | None = None) -> dict[str, Any]:
    """Columns by name, as `pandas.DataFrame` takes them.

    Replays, excluded and cut-short sessions are not in it, nor those measured differently from most.
    """
    job, settings = job or Job(), load_recipe(recipe, source).features
    entries = [e for e in _entries(source, job) if e.info.origin != "replayed" and not e.info.details.excluded]
    if not entries:
        raise EnoseError("Every session is a replay or is excluded.")
    signatures = [Signature.of(entry.info, settings) for entry in entries]
    counts = Counter(map(repr, signatures))
    usual = max(reversed(signatures), key=lambda signature: counts[repr(signature)])
    data = extract(entries, settings, usual, "most sessions", job)
    data = data.take([place for place, row in enumerate(data.rows) if not row.problem])
    roles = {entry.path: entry.info.details.role for entry in entries}
    return {
        "id": [row.path.stem if row.path else "" for row in data.rows],
        # A blank or a reference gets no label here, or it would train.
        "label": [
            label * (roles[row.path] == "sample")
            for label, row in zip(data.column("label"), data.rows, strict=True)
            if row.path
        ],
        **{name: data.column(name) for name in ("group", "day")},
        "origin": ["simulated" if data.simulated else "real"] * len(data),
        **dict(zip(data.names, data.values.T, strict=True)),
    }


def export_features(source: Source, path: Path | str, recipe: RecipeChoice = "lda", *, job: Job | None = None) -> None:
    columns = features(source, recipe, job=job)
    cells = (column if isinstance(column, list) else column.tolist() for column in columns.values())
    write_table(_table_path(path), list(columns), list(zip(*cells, strict=True)))


def export_predictions(predictions: Sequence[Prediction], path: Path | str) -> None:
    fields = (
        "source",
        "truth",
        "label",
        "answer",
        "confidence",
        "credibility",
        "novelty",
        "reason",
        "in_training",
        "simulated",
    )
    rows = [(*(getattr(p, name) for name in fields), " | ".join(p.set), *p.p_values.values()) for p in predictions]
    write_table(_table_path(path), (*fields, "set", *(f"p {name}" for name in predictions[0].p_values)), rows)


def _table_path(path: Path | str) -> Path:
    if Path(path).suffix.lower() not in TABLE_SUFFIXES:
        raise EnoseError(f"Give {path} a name that ends in .csv or .xlsx.")
    return Path(path)
