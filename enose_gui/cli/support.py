"""The commands that take results out, and the self-check."""

from pathlib import Path
from typing import Literal

import click

from enose_gui.cli.common import PATH, json_option, print_json, tell_left_out, terminal_job


@click.command()
@click.argument("study", type=PATH, required=False)
@click.option("--rig", help="A rig file, a built-in name or serial:PORT. Default: the study's rig.")
@click.option("--test-outputs", is_flag=True, help="Switch each output for a second.")
@click.option("-o", "--output", type=PATH, help="Where to write the report. Default: the log folder.")
@json_option
def doctor(study: Path | None, rig: str | None, test_outputs: bool, output: Path | None, as_json: bool) -> None:
    """Check the PC and the rig, and write a report to send in."""
    from enose_drivers.errors import EnoseError
    from enose_drivers.rig import Rig
    from enose_gui.storage.study import Study
    from enose_gui.workflows.doctor import Check, examine, write_report
    from enose_gui.workflows.sources import load_rig

    opened, chosen, problems = Study(study) if study else None, None, []
    try:
        chosen = load_rig(rig) if rig else opened.remembered(Rig) if opened else None
    except EnoseError as error:
        problems.append(Check("fail", "Rig", str(error)))
    checks = [
        c for c in examine(chosen, opened, test_outputs, terminal_job()) if c.name != "Rig" or not problems
    ] + problems
    report = write_report(checks, output)
    failed = [check for check in checks if check.level == "fail"]
    if as_json:
        print_json({"ok": not failed, "report": report, "checks": list(map(vars, checks))})
    else:
        click.echo("\n".join([*map(str, checks), f"The report is in {report}."]))
    if failed:
        raise click.ClickException(f"{failed[0].name}: {failed[0].text}")


@click.command()
@click.argument("source", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, help="A folder for sessions; else a .csv or .xlsx file.")
@click.option(
    "--what",
    type=click.Choice(["sessions", "features", "predictions", "answers"]),
    help="Default: by the other options.",
)
@click.option("--format", "kind", type=click.Choice(["csv", "xlsx"]), default="csv", help="Of exported sessions.")
@click.option("--recipe", default="lda", show_default=True, help="Whose features.")
@click.option("--model", type=PATH, help="Whose predictions.")
@json_option
def export(
    source: Path,
    output: Path,
    what: str | None,
    kind: Literal["csv", "xlsx"],
    recipe: str,
    model: Path | None,
    as_json: bool,
) -> None:
    """Write sessions, features, predictions or the operator's answers as CSV or Excel."""
    from enose_gui.storage.study import Study
    from enose_gui.workflows import classifying, exporting, operating

    what = what or (
        "predictions" if model else "features" if output.suffix.lower() in exporting.TABLE_SUFFIXES else "sessions"
    )
    if output.resolve() == source.resolve():
        raise click.UsageError("The output must not be the source itself.")
    if what == "sessions":
        damaged: dict[str, str] = {}
        output = exporting.export_sessions(source, output, kind, job=terminal_job(), left_out=damaged)
        tell_left_out(damaged)
    elif what == "answers":
        operating.export_answers(Study(source), output)
    elif what == "features":
        tell_left_out(exporting.export_features(source, output, recipe, job=terminal_job()))
    elif model:
        result = classifying.classify(model, source, job=terminal_job())
        exporting.export_predictions(result.predictions, output)
        tell_left_out(result.data.left_out)
    else:
        raise click.UsageError("Predictions need a --model.")
    if as_json:
        print_json({"path": output.resolve(), "what": what})
    else:
        click.echo(f"Exported the {what}: {output}")


COMMANDS = (export, doctor)
