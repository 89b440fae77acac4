"""The commands that validate, train and classify."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from enose_gui.cli.common import (
    PATH,
    F,
    json_option,
    layout_from,
    layout_options,
    pair,
    print_json,
    print_table,
    tell,
    tell_left_out,
    terminal_job,
)

if TYPE_CHECKING:
    from enose_gui.analysis.validation import Validation

SIMULATED = "SIMULATED data: this says nothing about real sensors."

recipe_option = click.option("--recipe", help="A recipe file or a built-in name.")
mask_option = click.option("--mask", multiple=True, metavar="SENSOR", help="Leave a sensor out.")
significance_option = click.option(
    "--significance", type=float, default=0.1, show_default=True, help="The share of sets that may miss the truth."
)


def split_options(command: F) -> F:
    kinds = click.Choice(["strictest", "stratified", "grouped", "day", "early-late"])
    options = (
        click.option("--split", type=kinds, default="strictest", help="Default: whole days where possible."),
        click.option("--split-by", default="", metavar="COLUMN", help="Hold out each value of COLUMN in turn."),
        click.option(
            "--test",
            metavar="COLUMN=VALUE",
            callback=lambda _, __, text: pair(text, "--test", "COLUMN=VALUE") if text else None,
            help="Test on these samples, and train on the rest.",
        ),
        significance_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("source", type=PATH)
@recipe_option
@mask_option
@split_options
@click.option("--audit/--no-audit", default=True, help="Look for confounds too.")
@json_option
def evaluate(source: Path, recipe: str | None, mask: tuple[str, ...], as_json: bool, **split: Any) -> None:
    """Score a recipe on held-out samples of a study or a feature table."""
    from enose_gui.analysis.recipe import DEFAULT_RECIPE
    from enose_gui.messages import listed
    from enose_gui.report import tables
    from enose_gui.workflows import training

    whole = training.load_recipe(recipe or DEFAULT_RECIPE, source)
    result = training.evaluate(source, training.masking(whole, mask), job=terminal_job(), **split)
    if mask:
        split["audit"] = False
        unmasked = training.evaluate(source, whole, job=terminal_job(), **split)
        result.notes.append(tables.masking_cost(result, unmasked))
    tell_left_out(result.data.left_out)
    if as_json:
        print_json(_as_json(result) | {"predictions": list(map(vars, result.predictions))})
        return
    lines = [
        *[SIMULATED] * result.data.simulated,
        f"{result.accuracy:.1%}. {tables.score_in_words(result)}",
        tables.sets_in_words(result),
        f"{len(result.data.names)} features: {listed(result.data.names, 4)}.",
        *result.notes,
        *([result.audit.verdict] if result.audit else []),
    ]
    click.echo("\n".join(lines))
    for table in (tables.audit(result.audit), tables.per_class([result]), tables.per_gas([result])):
        if table.rows:
            click.echo()
            print_table(table.header, table.rows)


@click.command()
@click.argument("source", type=PATH)
@click.option("--recipe", "recipes", multiple=True, required=True, help="Give it once for each recipe.")
@split_options
@json_option
def compare(source: Path, recipes: tuple[str, ...], as_json: bool, **split: Any) -> None:
    """Score several recipes on the same folds."""
    from enose_gui.analysis.comparison import margin_p_values
    from enose_gui.report import tables
    from enose_gui.workflows import training

    chosen = [training.load_recipe(name, source) for name in dict.fromkeys(recipes)]
    results = [
        training.evaluate(source, recipe, audit=recipe is chosen[0], job=terminal_job(), **split) for recipe in chosen
    ]
    tell_left_out(results[0].data.left_out)
    if as_json:
        print_json(
            [_as_json(r) | {"p_against_leader": p} for r, p in zip(results, margin_p_values(results), strict=True)]
        )
        return
    table, verdict = tables.comparison(results), [results[0].audit.verdict] if results[0].audit else []
    print_table(table.header, table.rows)
    click.echo("\n".join([*[SIMULATED] * results[0].data.simulated, table.caption, *results[0].notes, *verdict]))


@click.command()
@click.argument("source", type=PATH)
@recipe_option
@json_option
def audit(source: Path, recipe: str | None, as_json: bool) -> None:
    """Look for reasons why an accuracy may not be about the smell."""
    import msgspec

    from enose_gui.analysis.recipe import DEFAULT_RECIPE
    from enose_gui.report import tables
    from enose_gui.workflows import training

    found = training.audit(source, recipe or DEFAULT_RECIPE, job=terminal_job())
    if as_json:
        print_json(msgspec.to_builtins(found))
    else:
        table = tables.audit(found)
        print_table(table.header, table.rows)
        click.echo(found.verdict)


def _as_json(result: "Validation") -> dict[str, Any]:
    import msgspec

    fields = "accuracy interval balanced_accuracy chance coverage set_size significance reliability per_class per_gas"
    return {name: getattr(result, name) for name in (*fields.split(), "method", "notes", "classes", "seconds")} | {
        "recipe": result.recipe.name,
        "simulated": result.data.simulated,
        "confusion": result.confusion.tolist(),
        "features": result.data.names,
        "left_out": result.data.left_out,
        "audit": msgspec.to_builtins(result.audit),
    }


@click.command()
@click.argument("source", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@recipe_option
@mask_option
@click.option("--thorough", is_flag=True, help="As the window does: also validate, audit and train early answers.")
@json_option
def train(source: Path, output: Path, recipe: str | None, mask: tuple[str, ...], thorough: bool, as_json: bool) -> None:
    """Train a model on a study or a feature table."""
    from msgspec.structs import asdict

    from enose_gui.analysis.model_file import check_model_target, save_model
    from enose_gui.analysis.recipe import DEFAULT_RECIPE
    from enose_gui.report.tables import choice_in_words
    from enose_gui.workflows import training
    from enose_gui.workflows.summaries import describe_model

    chosen, job = training.masking(training.load_recipe(recipe or DEFAULT_RECIPE, source), mask), terminal_job()
    check_model_target(output)
    data = training.training_data(source, chosen, job)
    model = training.train_on(data, chosen, job)
    save_model(model, output)
    if thorough:
        model = training.with_extras(training.with_score(model, training.evaluate(source, chosen, job=job)), job)
        save_model(model, output)
    tell_left_out(data.left_out)
    card = model.card
    if as_json:
        print_json(
            {name: getattr(card, name) for name in ("classes", "features", "highest_confidence", "notes")}
            | {"path": output.resolve(), "recipe": chosen.name, "samples": len(data)}
            | {"simulated": model.simulated, "left_out": data.left_out}
            | asdict(card.insights)
        )
    else:
        lines = [
            *[SIMULATED] * model.simulated,
            describe_model(card),
            choice_in_words(card.insights),
            f"Saved {output}.",
        ]
        click.echo("\n".join(filter(None, lines)))


@click.command()
@click.argument("model", type=PATH)
@click.argument("source", type=PATH)
@significance_option
@click.option("--result-sheet", "sheet", type=PATH, help="Write a one-page HTML sheet for a single sample.")
@layout_options
@json_option
def classify(model: Path, source: Path, sheet: Path | None, significance: float, as_json: bool, **layout: Any) -> None:
    """Name the samples of a study, a session, a recording or a feature table."""
    from enose_gui.analysis.model_file import load_model
    from enose_gui.storage.session_file import SUFFIX
    from enose_gui.storage.study import Study
    from enose_gui.workflows import classifying
    from enose_gui.workflows.staleness import why_out_of_date

    job = terminal_job()
    loaded = load_model(model, job)
    result = classifying.classify(loaded, source, significance, layout=layout_from(layout), job=job)
    study = Study(source if source.is_dir() else source.parent)
    has_study = source.is_dir() or source.suffix.lower() == SUFFIX
    stale = why_out_of_date(loaded.card, study.listing(job), study) if has_study else ""
    if sheet:
        from enose_gui.workflows.reporting import result_sheet

        if len(result.predictions) > 1:
            raise click.UsageError("A result sheet is for one sample. Give one session or recording.")
        result_sheet(loaded, model.name, result.predictions[0], result.data, sheet)
    for warning in filter(None, (loaded.warning, stale, result.warning)):
        tell(warning)
    tell_left_out(result.data.left_out)
    if as_json:
        print_json(list(map(vars, result.predictions)))
        return
    if loaded.simulated:
        click.echo(SIMULATED)
    rows = [
        (
            Path(str(p.source)).name,
            p.answer,
            " or ".join(p.set) if p.answer in ("single", "several") else "",
            *((f"{p.confidence:.1%}", f"{p.credibility:.1%}") if p.answer in ("single", "several") else ("", "")),
            p.reason or "in the training set" * p.in_training,
        )
        for p in result.predictions
    ]
    print_table(("source", "answer", "label", "confidence", "credibility", "note"), rows)


@click.command()
@click.argument("model", type=PATH)
@click.argument("source", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
def update(model: Path, source: Path, output: Path) -> None:
    """Recalibrate a model with the new labelled or reference samples of SOURCE."""
    from enose_gui.analysis.early import with_looks
    from enose_gui.analysis.model_file import check_model_target, load_model, save_model
    from enose_gui.workflows import recalibrating

    check_model_target(output)
    earlier, job = load_model(model), terminal_job()
    updated, what = recalibrating.recalibrate(earlier, source, job=job)
    save_model(with_looks(updated, job) if earlier.looks else updated, output)
    click.echo(f"{what} Saved {output}.")


COMMANDS = (evaluate, compare, audit, train, classify, update)
