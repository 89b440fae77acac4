"""The commands that put sessions into a study, and list them."""

from pathlib import Path
from typing import Any, Literal

import click

from enose_gui.cli.common import (
    PATH,
    json_option,
    layout_from,
    layout_options,
    pair,
    print_json,
    print_table,
    show_progress,
    tell,
    terminal_job,
)


@click.command()
@click.argument("study", type=PATH)
@click.option("--rig", help="A rig file, a built-in name, serial:PORT or replay:FILE. Default: the study's rig.")
@click.option("--protocol", help="A protocol file or a built-in name. Default: the study's protocol.")
@click.option("--label", default="")
@click.option("--group", default="", help="Shared by sessions that are not independent, such as one bottle's.")
@click.option("--notes", default="")
@click.option("--operator", default="")
@click.option("--phase", "phases", multiple=True, metavar="NAME=SECONDS", help="Change a phase's duration.")
@click.option("--speed", type=float, default=1.0, help="For the simulator and replays. 0 is flat out.")
@click.option("--repeat", "repeats", type=click.IntRange(1, 10_000), default=1, help="Cycles in a row.")
@click.option("--role", type=click.Choice(["sample", "blank", "reference"]), default="sample")
@click.option("--next", "planned", is_flag=True, help="Measure the plan's next vial.")
@click.option("--sample", default="", help="What the simulator smells. Default: the label.")
@json_option
def measure(
    study: Path,
    rig: str | None,
    protocol: str | None,
    phases: tuple[str, ...],
    speed: float,
    repeats: int,
    sample: str,
    planned: bool,
    as_json: bool,
    **details: Any,
) -> None:
    """Run one cycle and save it in STUDY."""
    from enose_gui.cli.watching import terminal_watcher
    from enose_gui.session import Details
    from enose_gui.storage.study import Study
    from enose_gui.workflows import bench_checks, measuring, planning
    from enose_gui.workflows.studies import list_sessions

    try:
        durations = {name: float(value) for name, value in (pair(p, "--phase", "NAME=SECONDS") for p in phases)}
    except ValueError:
        raise click.UsageError("--phase takes NAME=SECONDS, such as wash=60.") from None
    said = Details(**details)
    if planned:
        if said.label:
            raise click.UsageError("--next takes its label from the plan. Give --next or --label, not both.")
        vial = planning.next_vial(Study(study), list_sessions(study, tell=tell))
        said = vial.details(said)
        tell(f"Day {vial.day}, vial {vial.number}: {vial.label}")
    paths = measuring.measure(
        study,
        rig,
        protocol,
        details=said,
        phases=durations,
        speed=speed,
        repeats=repeats,
        sample=sample,
        watcher=terminal_watcher(),
    )
    show_progress("")
    checks = [bench_checks.after_cycle(Study(study), path, terminal_job()) for path in paths]
    if as_json:
        print_json({"path": paths[-1], "paths": paths, "quality": checks[-1][0], "findings": checks[-1][1]})
    else:
        click.echo("\n".join(f"Saved {path}\n{text}" for path, (_, text) in zip(paths, checks, strict=True)))


@click.command()
@click.argument("study", type=PATH)
@click.option("--classes", type=click.IntRange(1), default=4, show_default=True)
@click.option("--per-class", type=click.IntRange(1), help="Default: 10, or 6 for mixtures.")
@click.option("--mixtures", is_flag=True, help="30 mixtures of two gases, on 8 sensors.")
@click.option("--order", type=click.Choice(["random", "blocked"]), default="random")
@click.option("--seed", type=click.IntRange(0), default=0)
@click.option("--protocol", default="default", help="A protocol file or a built-in name.")
@json_option
def simulate(
    study: Path,
    classes: int,
    per_class: int | None,
    mixtures: bool,
    order: Literal["random", "blocked"],
    seed: int,
    protocol: str,
    as_json: bool,
) -> None:
    """Fill STUDY with simulated sessions, spread over days."""
    from enose_gui.workflows import simulating

    if mixtures:
        paths = simulating.simulate_mixtures(study, per_class or 6, seed, terminal_job())
    else:
        paths = simulating.simulate(study, classes, per_class or 10, order, seed, protocol=protocol, job=terminal_job())
    if as_json:
        print_json({"paths": paths})
    else:
        click.echo(f"Simulated {len(paths)} sessions in {study}.")


@click.command("import")
@click.argument("study", type=PATH)
@click.argument("paths", nargs=-1, type=PATH)
@click.option("--sheet", type=PATH, help="A table with a row a recording: file, label, group, day and more.")
@click.option("--label", help="One label for all. Default: the name of each file's folder.")
@layout_options
@json_option
def import_(
    study: Path, paths: tuple[Path, ...], sheet: Path | None, label: str | None, as_json: bool, **layout: Any
) -> None:
    """Import other programs' recordings into STUDY."""
    from enose_gui.messages import counted
    from enose_gui.storage.study import Study
    from enose_gui.workflows.importing import find_recordings, import_recordings

    if not paths and not sheet:
        raise click.UsageError("Name the files or folders to import, or a --sheet.")
    rows = find_recordings(paths, sheet, label, layout_from(layout))
    summary = import_recordings(Study(study), rows, terminal_job())
    if as_json:
        failed = [{"source": path, "reason": reason} for path, reason in summary.failed.items()]
        print_json({"added": summary.added, "already_there": summary.already_there, "failed": failed})
    elif summary.added or summary.already_there:
        click.echo(summary.describe())
    if summary.failed:
        reasons = "".join(f"\n  {reason}" for reason in summary.failed.values())
        raise click.ClickException(f"{len(summary.failed)} of {counted(len(rows), 'file')} not imported:{reasons}")


@click.command("list")
@click.argument("study", type=PATH)
@json_option
def list_(study: Path, as_json: bool) -> None:
    """List the sessions of STUDY, after recovering any interrupted one."""
    from enose_gui.workflows.studies import list_sessions

    listing = list_sessions(study, terminal_job(), tell)
    for reason in listing.damaged.values():
        tell(f"Skipped: {reason}")
    rows = [
        {
            "path": entry.path,
            "label": entry.info.details.label,
            "source": entry.source,
            "status": entry.info.status,
            "samples": entry.info.samples,
            "channels": [channel.name for channel in entry.info.rig.gas_channels],
            "quality": entry.info.quality_level,
            "role": entry.info.details.role,
            "origin": entry.info.origin,
            "simulated": entry.info.simulated,
            "group": entry.info.details.group,
            "day": entry.info.day,
            "rate_hz": entry.info.rate_hz,
            "excluded": entry.info.details.excluded,
        }
        for entry in listing.entries
    ]
    if as_json:
        print_json(rows)
    else:
        shown = ("label", "group", "day", "origin", "status", "quality", "samples")
        names = (entry.path.name for entry in listing.entries)
        print_table(
            ("file", *shown),
            [(name, *(row[key] or "" for key in shown)) for name, row in zip(names, rows, strict=True)],
        )


COMMANDS = (measure, simulate, import_, list_)
