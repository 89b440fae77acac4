"""Writes the study's report, one sample's result sheet, and the plan's list."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from enose_drivers.toml_files import to_toml
from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.features import resample
from enose_gui.analysis.model import Model
from enose_gui.analysis.prediction import Prediction
from enose_gui.analysis.recipe import DEFAULT_RECIPE
from enose_gui.analysis.schemes import Kind
from enose_gui.analysis.validation import Validation
from enose_gui.formats.writing import write_table
from enose_gui.jobs import Job
from enose_gui.plan import Plan
from enose_gui.protocol import Protocol
from enose_gui.report import tables
from enose_gui.report.documents import Picture, Section, page
from enose_gui.report.methods_text import methods_paragraph
from enose_gui.report.tables import TextTable
from enose_gui.storage.atomic import check_output, write_bytes
from enose_gui.storage.session_file import read_info
from enose_gui.storage.study import Study
from enose_gui.workflows import training
from enose_gui.workflows.exporting import export_predictions
from enose_gui.workflows.planning import bench_time
from enose_gui.workflows.previews import previews
from enose_gui.workflows.summaries import describe_model, explanation, headline

if TYPE_CHECKING:
    from matplotlib.figure import Figure

USUAL_RIVALS = ("lda", "svm", "kda")


def report(
    source: training.Source,
    folder: Path | str,
    recipe: training.RecipeChoice = DEFAULT_RECIPE,
    compare: Sequence[training.RecipeChoice] = USUAL_RIVALS,
    *,
    split: Kind = "strictest",
    title: str = "",
    job: Job | None = None,
) -> Path:
    """Writes report.html, with its figures as PDF and SVG and its tables as CSV beside it. Gives the page."""
    job, folder, chosen = job or Job(), Path(folder).resolve(), training.load_recipe(recipe, source)
    rivals = [own for own in (training.load_recipe(name, source) for name in compare) if own.name != chosen.name]
    validations = [training.evaluate(source, r, split=split, audit=r is chosen, job=job) for r in (chosen, *rivals)]
    model = training.train_on(validations[0].data, chosen, job)
    for part in ("figures", "tables"):
        Study(folder / part).prepare_for_writing()
    title = title or (Path(source).resolve().stem if isinstance(source, Path | str) else "Study")
    return job.map(partial(_write_report, folder, title, model, split), [validations], "Writing the report")[0]


def _write_report(folder: Path, title: str, model: Model, split: Kind, validations: list[Validation]) -> Path:
    from enose_gui.report import figures

    own, data = validations[0], validations[0].data
    assert own.audit

    def picture(name: str, figure: "Figure", caption: str) -> Picture:
        write_bytes(folder / "figures" / f"{name}.pdf", figures.as_bytes(figure, "pdf"))
        write_bytes(folder / "figures" / f"{name}.svg", svg := figures.as_bytes(figure, "svg"))
        return Picture(svg, caption)

    def table(name: str, made: TextTable) -> TextTable:
        if made.rows:
            marked = [(*row, "simulated") for row in made.rows] if data.simulated else made.rows
            write_table(
                folder / "tables" / f"{name}.csv", (*made.header, *["Data"] * data.simulated), marked, overwrite=True
            )
        return made

    table(
        "confusion",
        TextTable(
            ("True class", *own.classes), [(n, *r) for n, r in zip(own.classes, own.confusion.tolist(), strict=True)]
        ),
    )
    export_predictions(own.predictions, folder / "tables" / "predictions.csv", overwrite=True)
    write_bytes(folder / "recipe.toml", to_toml(own.recipe))
    left_out = TextTable(
        ("Sample", "Why it was left out"), [(Path(name).name, why) for name, why in data.left_out.items()]
    )
    example = read_info(path) if (path := data.rows[-1].path) else None
    held_out = (
        "Each point is placed by axes fitted without it." if model.map.axis_name != "PC" else "The axes use no labels."
    )
    with figures.styled():
        signals = [picture("radar", figures.radar(model), "Mean peak response of each class.")] if example else []
        signals.append(picture("map", figures.sample_map(model), f"The samples. {held_out}"))
        if example and (means := _class_curves(data)):
            signals.insert(
                0,
                picture(
                    "curves",
                    figures.curves(*means, data.simulated),
                    "Mean response of each class, from up to ten sessions.",
                ),
            )
        sections = [
            Section("", (tables.score_in_words(own), *own.notes, *model.card.notes)),
            Section("Signals", (), tuple(signals)),
            Section(
                "Accuracy",
                (),
                (
                    picture("confusion", figures.confusion(own), "Held-out samples."),
                    picture(
                        "comparison",
                        figures.comparison(validations),
                        "With 95% intervals. The dotted line is the largest class's share.",
                    ),
                ),
                (
                    table("comparison", tables.comparison(validations)),
                    table("classes", tables.per_class([own])),
                    table("gases", tables.per_gas([own])),
                ),
            ),
            Section(
                "Confidence",
                (tables.sets_in_words(own),),
                (
                    picture(
                        "conformal",
                        figures.conformal(validations),
                        "Exact sets, which may be empty. A valid error rate stays on or under the dotted line.",
                    ),
                ),
                (table("confidence", tables.reliability(validations)),),
            ),
            Section("Audit", (own.audit.verdict,), (), (table("audit", replace(tables.audit(own.audit), caption="")),)),
            Section(
                "Exclusions",
                ("" if left_out.rows else "No sample was left out.",),
                (),
                (table("exclusions", left_out),),
            ),
            Section(
                "Methods",
                (
                    methods_paragraph(model, own, example),
                    f"To rebuild the score: enose evaluate STUDY --recipe recipe.toml --split {split}",
                ),
                listing=to_toml(own.recipe).decode(),
            ),
        ]
    alarm = own.audit.verdict if own.audit.confounded else ""
    write_bytes(
        folder / "report.html",
        page(title, sections, data.simulated, headline=f"{own.accuracy:.1%} accuracy", alarm=alarm),
    )
    return folder / "report.html"


def _class_curves(data: Dataset) -> tuple[np.ndarray, bool, list[str], dict[str, np.ndarray]] | None:
    labels, by_class, first = data.column("label"), {}, None
    for name in sorted(set(labels), key=str.casefold):
        paths = [row.path for row, label in zip(data.rows, labels, strict=True) if label == name and row.path]
        found = list(previews(paths[:: max(1, len(paths) // 10)][:10], Job()).values())
        first = first or next(iter(found), None)
        if first and (alike := [preview for preview in found if preview.channels == first.channels]):
            by_class[name] = np.array([resample(preview.response, len(first.time)) for preview in alike])
    return (first.time, first.timed, list(first.channels), by_class) if first else None


def _write_page(path: Path, content: bytes) -> None:
    check_output(path, path.suffix.lower() in (".html", ".htm"))
    write_bytes(path, content)


def result_sheet(model: Model, model_name: str, prediction: Prediction, sample: Dataset, path: Path) -> None:
    """One page. `sample` holds that one row."""
    from enose_gui.report import figures

    with figures.styled():
        drawn = {"The sample among the trained ones.": figures.sample_map(model, model.map.project(sample.values)[0])}
        if model.card.signature:
            drawn["Peak responses, over the class means."] = figures.radar(model, sample.peaks[0])
        pictures = tuple(Picture(figures.as_bytes(figure, "svg"), caption) for caption, figure in drawn.items())
    ranked = sorted(prediction.p_values.items(), key=lambda item: -item[1])[:6]
    is_named = prediction.answer in ("single", "several")
    facts = (
        explanation(prediction),
        f"Confidence {prediction.confidence:.1%}; credibility {prediction.credibility:.1%}." * is_named,
        f"Measured {sample.rows[0].started.replace('T', ' ')}." * bool(sample.rows[0].started),
        f"Model {model_name}. {describe_model(model.card)}",
    )
    p_values = TextTable([name for name, _ in ranked], [[f"{p:.3f}" for _, p in ranked]], "The highest p-values.")
    name = f"Row {prediction.source}" if isinstance(prediction.source, int) else Path(prediction.source).name
    _write_page(
        path,
        page(name, [Section("", facts, pictures, (p_values,))], prediction.simulated, headline=headline(prediction)),
    )


def write_plan(plan: Plan, protocol: Protocol, title: str, path: Path) -> None:
    """A page to print, a day a section, or a table if the name ends in .csv or .xlsx."""
    if path.suffix.lower() in (".csv", ".xlsx"):
        write_table(
            path,
            ("vial", "day", "label", "group", "role"),
            [(v.number, v.day, v.label, v.group, v.role) for v in plan.vials],
        )
        return
    sections = [Section("", (f"{bench_time(plan.vials, protocol)}. Random order with seed {plan.seed}.",))]
    for day, vials in groupby(sorted(plan.vials, key=lambda vial: vial.day), lambda vial: vial.day):
        rows = [("☐", vial.number, vial.label, vial.group, vial.role, "") for vial in vials]
        sections.append(
            Section(f"Day {day}", tables=(TextTable(("Done", "Vial", "Label", "Group", "Role", "Notes"), rows),))
        )
    _write_page(path, page(f"Plan: {title}", sections, simulated=False))
