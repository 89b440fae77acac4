"""The commands that validate, train and classify."""

from pathlib import Path
from typing import Any

import click

from enose_gui.cli.common import (
    PATH,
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

SIMULATED = "SIMULATED data: this says nothing about real sensors."

recipe_option = click.option("--recipe", help="A recipe file or a built-in name.")
significance_option = click.option(
    "--significance", type=float, default=0.1, show_default=True, help="The share of sets that may miss the truth."
)


@click.command()
@click.argument("source", type=PATH)
@recipe_option
@click.option("--split-by", default="", metavar="COLUMN", help="Hold out each value of COLUMN in turn.")
@click.option("--test", metavar="COLUMN=VALUE", help="Test on these samples, and train on the rest.")
@significance_option
@json_option
def evaluate(
    source: Path, recipe: str | None, split_by: str, test: str | None, significance: float, as_json: bool
) -> None:
    """Score a recipe on held-out samples of a study or a feature table."""
    from enose_gui.analysis.recipe import DEFAULT_RECIPE
    from enose_gui.messages import listed
    from enose_gui.workflows import training

    result = training.evaluate(
        source,
        recipe or DEFAULT_RECIPE,
        split_by=split_by,
        test=pair(test, "--test", "COLUMN=VALUE") if test else None,
        significance=significance,
        job=terminal_job(),
    )
    data = result.data
    simulated = bool(data.signature and data.signature.simulated)
    tell_left_out(data.left_out)
    if as_json:
        fields = (
            "accuracy",
            "interval",
            "chance",
            "coverage",
            "set_size",
            "significance",
            "method",
            "notes",
            "classes",
        )
        print_json(
            {name: getattr(result, name) for name in fields}
            | {"recipe": result.recipe.name, "simulated": simulated, "confusion": result.confusion.tolist()}
            | {"features": data.names, "left_out": data.left_out, "predictions": list(map(vars, result.predictions))}
        )
        return
    low, high = result.interval
    lines = [
        *[SIMULATED] * simulated,
        f"Accuracy {result.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}) on {len(result.predictions)} "
        f"samples. Always naming the largest class gives {result.chance:.1%}.",
        f"Recipe {result.recipe.name}; {result.method}.",
        f"Sets at {1 - significance:.0%} held the truth {result.coverage:.1%} of the time, "
        f"with {result.set_size:.2f} labels on average.",
        f"{len(data.names)} features: {listed(data.names, 4)}.",
        *result.notes,
    ]
    click.echo("\n".join(lines) + "\n")
    counts = zip(result.classes, result.confusion.diagonal(), result.confusion.sum(axis=1), strict=True)
    print_table(("class", "right", "tested"), list(counts))


@click.command()
@click.argument("source", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@recipe_option
@json_option
def train(source: Path, output: Path, recipe: str | None, as_json: bool) -> None:
    """Train a model on a study or a feature table."""
    from enose_gui import catalogue
    from enose_gui.analysis.model_file import save_model
    from enose_gui.analysis.recipe import DEFAULT_RECIPE, Recipe
    from enose_gui.workflows import training

    chosen, job = catalogue.load(Recipe, recipe or DEFAULT_RECIPE), terminal_job()
    training.check_model_target(output)
    data = training.training_data(source, chosen, job)
    model = training.train_on(data, chosen, job)
    save_model(model, output)
    tell_left_out(data.left_out)
    card = model.card
    if as_json:
        print_json(
            {name: getattr(card, name) for name in ("classes", "features", "highest_confidence", "notes")}
            | {"path": output.resolve(), "recipe": chosen.name, "samples": len(data)}
            | {"simulated": model.simulated, "left_out": data.left_out}
        )
    else:
        done = f"Trained {chosen.name} on {len(data)} samples of {len(card.classes)} classes. Saved {output}."
        click.echo("\n".join([*[SIMULATED] * model.simulated, done, *card.notes]))


@click.command()
@click.argument("model", type=PATH)
@click.argument("source", type=PATH)
@significance_option
@layout_options
@json_option
def classify(model: Path, source: Path, significance: float, as_json: bool, **layout: Any) -> None:
    """Name the samples of a study, a session, a recording or a feature table."""
    from enose_gui.analysis.model_file import load_model
    from enose_gui.workflows import classifying

    job = terminal_job()
    loaded = load_model(model, job)
    result = classifying.classify(loaded, source, significance, layout=layout_from(layout), job=job)
    if loaded.warning:
        tell(loaded.warning)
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


COMMANDS = (evaluate, train, classify)
