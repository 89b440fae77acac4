"""Takes sessions, features and predictions out, as CSV or Excel."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from enose_drivers.errors import EnoseError
from enose_gui.analysis.extraction import extract, why_set_aside
from enose_gui.analysis.prediction import Prediction
from enose_gui.analysis.signature import THE_REST, Signature, usual_signature
from enose_gui.formats import exported
from enose_gui.formats.sheet import is_sheet, read_sheet
from enose_gui.formats.writing import write_table
from enose_gui.jobs import Job
from enose_gui.messages import listed
from enose_gui.response.curves import why_not_whole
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


def export_sessions(
    source: Source,
    folder: Path | str,
    kind: Kind = "csv",
    *,
    job: Job | None = None,
    left_out: dict[str, str] | None = None,
) -> Path:
    """A table for each session, and a sheet that lists them. Gives the sheet.

    A damaged session is entered in `left_out`. Without that, it is an error once the others are written.
    """
    job, folder = job or Job(), Path(folder)
    if folder.suffix.lower() in TABLE_SUFFIXES and not folder.is_dir():
        raise EnoseError(f"Sessions go into a folder, a table each, but {folder.name} is the name of a table.")
    entries, sheet = _entries(source, job), folder / f"sheet.{kind}"
    if sheet.exists() and not _is_from_an_export(sheet):
        raise EnoseError(f"{folder} has a {sheet.name} of its own, which would be replaced. Choose another folder.")
    Study(folder).prepare_for_writing()
    problems = job.map(partial(_export_one, folder, kind), [entry.path for entry in entries], "Exporting")
    damaged = {entry.address: why for entry, why in zip(entries, problems, strict=True) if why}
    entries = [entry for entry in entries if entry.address not in damaged]
    names = [_table_name(entry.path, kind) for entry in entries]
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
    write_table(sheet, ("file", "day", *fields, *extras), rows, overwrite=True)
    if left_out is not None:
        left_out.update(damaged)
    elif damaged:
        raise EnoseError(f"The other sessions are in {folder}, but {listed(damaged.values(), 3)}.")
    return sheet


def _is_from_an_export(sheet: Path) -> bool:
    rows = read_sheet(sheet) if is_sheet(sheet) else []
    present = [row.path for row in rows if row.path.exists()]
    return bool(present) and all(exported.recognises(path, []) for path in present)


def _table_name(session: Path, kind: Kind) -> str:
    return f"{session.stem}.{kind}"


def _export_one(folder: Path, kind: Kind, path: Path) -> str:
    """Gives why the session cannot be read, or ""."""
    try:
        session = read_session(path)
    except EnoseError as error:
        return str(error).rstrip(".")
    exported.write(session, folder / _table_name(path, kind))
    return ""


def features(source: Source, recipe: RecipeChoice = "lda", *, job: Job | None = None) -> dict[str, Any]:
    """Columns by name, as `pandas.DataFrame` takes them.

    Replays, excluded and cut-short sessions are not in it, nor those measured differently from most.
    """
    return _features(source, recipe, job or Job())[0]


def _features(source: Source, recipe: RecipeChoice, job: Job) -> tuple[dict[str, Any], dict[str, str]]:
    settings, found = load_recipe(recipe, source).features, _entries(source, job)
    left_out = {
        e.address: why for e in found if (why := why_set_aside(e.info) or why_not_whole(e.info, settings.phases))
    }
    entries = [entry for entry in found if entry.address not in left_out]
    if not entries:
        raise EnoseError("No session has features to export. {}: {}.".format(*next(iter(left_out.items()))))
    usual = usual_signature(Signature.of(entry.info, settings) for entry in entries)
    data = extract(entries, settings, usual, THE_REST, job)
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
    }, left_out | data.left_out


def export_features(
    source: Source, path: Path | str, recipe: RecipeChoice = "lda", *, overwrite: bool = False, job: Job | None = None
) -> dict[str, str]:
    """Gives the sessions that were left out, and why."""
    columns, left_out = _features(source, recipe, job or Job())
    cells = (column if isinstance(column, list) else column.tolist() for column in columns.values())
    write_table(_table_path(path), list(columns), list(zip(*cells, strict=True)), overwrite)
    return left_out


def export_predictions(predictions: Sequence[Prediction], path: Path | str, *, overwrite: bool = False) -> None:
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
    write_table(
        _table_path(path), (*fields, "set", *(f"p {name}" for name in predictions[0].p_values)), rows, overwrite
    )


def _table_path(path: Path | str) -> Path:
    if Path(path).suffix.lower() not in TABLE_SUFFIXES:
        raise EnoseError(f"Give {path} a name that ends in .csv or .xlsx.")
    return Path(path)
