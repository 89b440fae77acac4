"""The commands that carry a whole study: its plan, its report, and replaced sensors."""

from pathlib import Path
from typing import Any

import click

from enose_gui.cli.common import PATH, json_option, pair, print_json, print_table, terminal_job


@click.command()
@click.argument("study", type=PATH)
@click.option("--class", "classes", multiple=True, metavar="LABEL=COUNT")
@click.option("--sheet", type=PATH, help="A table of samples: label, and optionally group and count.")
@click.option("--per-day", type=click.IntRange(1), default=20, show_default=True, help="Samples a day.")
@click.option("--blanks", type=click.IntRange(0), default=1, show_default=True, help="Blanks a day.")
@click.option(
    "--reference", default="Reference", show_default=True, help='The sample that starts each day; "" for none.'
)
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--replace", is_flag=True, help="Replace a plan that the study already has.")
@click.option("-o", "--output", type=PATH, help="Write the list: .html to print, .csv or .xlsx.")
@json_option
def plan(
    study: Path,
    classes: tuple[str, ...],
    sheet: Path | None,
    replace: bool,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Plan the order of a study's vials, or show what remains. Follow it with `measure --next`."""
    from msgspec.structs import asdict

    from enose_gui import catalogue
    from enose_gui.plan import Plan
    from enose_gui.protocol import Protocol
    from enose_gui.storage.study import Study
    from enose_gui.workflows import planning, reporting

    opened, counts = Study(study), dict(pair(text, "--class", "LABEL=COUNT") for text in classes)
    made = opened.remembered(Plan)
    if len(counts) < len(classes):
        raise click.UsageError("A label is given twice in --class. Give each once, with its whole count.")
    if not all(count.isdecimal() for count in counts.values()):
        raise click.UsageError("--class takes LABEL=COUNT, such as Mint=50.")
    if classes or sheet:
        if made and not replace:
            raise click.UsageError("This study already has a plan. Give --replace to make a new one.")
        samples = planning.samples_from_sheet(sheet) if sheet else []
        samples += (
            planning.samples_from_counts({label: int(count) for label, count in counts.items()}) if counts else []
        )
        opened.prepare_for_writing()
        opened.remember(made := planning.plan_for(opened.listing(), samples, **options))
    if made is None:
        raise click.UsageError("This study has no plan. Give --class LABEL=COUNT for each class, or a --sheet.")
    protocol = opened.remembered(Protocol) or catalogue.load(Protocol, "default")
    remaining = made.remaining(entry.info for entry in opened.listing().entries)
    if output:
        reporting.write_plan(made, protocol, opened.folder.name, output)
    if as_json:
        print_json(list(map(asdict, remaining)))
    else:
        print_table(
            ("vial", "day", "label", "group", "role"), [(v.number, v.day, v.label, v.group, v.role) for v in remaining]
        )
        click.echo(f"To do: {planning.bench_time(remaining, protocol)}.")


@click.command()
@click.argument("study", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FOLDER")
@click.option("--recipe", default="auto", show_default=True, help="A recipe file or a built-in name.")
@click.option("--compare", multiple=True, help="Another recipe to show beside it. Default: lda, svm and kda.")
@json_option
def report(study: Path, output: Path, recipe: str, compare: tuple[str, ...], as_json: bool) -> None:
    """Write the study's report, with its figures and tables."""
    from enose_gui.workflows import reporting

    path = reporting.report(study, output, recipe, compare or reporting.USUAL_RIVALS, job=terminal_job())
    if as_json:
        print_json({"path": path})
    else:
        click.echo(f"Wrote {path}")


@click.command("replace-sensor")
@click.argument("study", type=PATH)
@click.argument("sensor")
def replace_sensor(study: Path, sensor: str) -> None:
    """Record that SENSOR was replaced, which marks older models as out of date."""
    from enose_gui.storage.study import Study
    from enose_gui.workflows.staleness import record_replacement

    click.echo(record_replacement(Study(study), sensor))


COMMANDS = (plan, report, replace_sensor)
