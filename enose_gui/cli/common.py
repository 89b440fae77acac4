"""Options and output that the commands share."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from enose_gui.formats.layout import Layout
    from enose_gui.jobs import Job

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)
_MOST_LISTED = 10

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def layout_options(command: F) -> F:
    options = (
        click.option(
            "--columns",
            help="A role for each column: gas, time, index, temperature, humidity, label, phase, cycle or other.",
        ),
        click.option("--transposed", is_flag=True, default=None, help="The sensors are in rows."),
        click.option("--rate", "rate_hz", type=float, help="Rows a second, for files without time."),
        click.option("--time-unit", help="The time column's unit: s, ms, us, min or h."),
        click.option("--unit", help="The unit of the gas readings."),
        click.option(
            "--decimal", type=click.Choice([".", ","]), help="The decimal mark, where a file reads both ways."
        ),
        click.option("--cycles", help="Where a log splits: auto, none, label, or a number of rows."),
        click.option("--label-from", help="auto, folder, name, column, worksheet or none."),
        click.option("--layout", "layout_file", type=PATH, help="A layout file, such as a study's layout.toml."),
        click.option("--exposure-start", type=int, help="The exposure's first row, from 0."),
        click.option("--exposure-end", type=int, help="The first row after the exposure."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def layout_from(options: dict[str, Any]) -> "Layout":
    import msgspec

    from enose_drivers.toml_files import read_toml, validated
    from enose_gui.formats.layout import Layout

    given = {name: value for name, value in options.items() if value is not None}
    if "columns" in given:
        given["columns"] = given["columns"].replace(",", " ").casefold().split()
    if given.get("cycles", "").isdigit():
        given["cycles"] = int(given["cycles"])
    from_file = msgspec.to_builtins(read_toml(given.pop("layout_file"), Layout)) if "layout_file" in given else {}
    return validated(from_file | given, Layout, "An option")


def pair(text: str, option: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals and value):
        raise click.UsageError(f"{option} takes {form}, not '{text}'.")
    return name.strip(), value.strip()


def tell(message: str) -> None:
    click.echo(("\r\033[K" if sys.stderr.isatty() else "") + message, err=True)


def tell_left_out(left_out: Mapping[str, str]) -> None:
    for name, reason in list(left_out.items())[:_MOST_LISTED]:
        tell(f"Left out {name}: {reason}.")
    if len(left_out) > _MOST_LISTED:
        tell(f"Left out {len(left_out) - _MOST_LISTED} more.")


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\033[K{text}", err=True, nl=False)


def terminal_job() -> "Job":
    from enose_gui.jobs import Job

    return Job(lambda stage, fraction: show_progress(f"{stage} {fraction:.0%}" if fraction < 1 else ""))


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, default=str, allow_nan=False))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    # Control characters in a label must not reach the terminal.
    cells = [["".join(c if c.isprintable() else " " for c in str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))
