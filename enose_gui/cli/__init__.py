"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import difflib
import sys
from pathlib import Path

import click

from enose_gui import __version__
from enose_gui.cli import acquire, analyse, support
from enose_gui.cli import study as study_commands


class _Commands(click.Group):
    """`enose STUDY` opens the window, so a word that is no command is a folder."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word in self.commands or word.startswith("-"):
            return super().resolve_command(ctx, args)
        close = difflib.get_close_matches(word, self.commands, 1, 0.75)
        if len(args) > 1 or (close and not Path(word).is_dir()):
            raise click.UsageError(f"There is no command '{word}'." + (f" Did you mean '{close[0]}'?" if close else ""))
        return window.name, window, args


@click.command()
@click.argument("study", required=False, type=click.Path(path_type=Path))
def window(study: Path | None, model: Path | None = None) -> None:
    from enose_gui.desktop import why_no_window

    if reason := why_no_window():
        raise click.ClickException(reason)
    from enose_gui.ui.app import run

    sys.exit(run(study, model))


@click.command()
@click.argument("study", type=click.Path(path_type=Path))
@click.argument("model", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.pass_context
def operate(context: click.Context, study: Path, model: Path) -> None:
    """Open the operator view: one model, one button."""
    context.invoke(window, study=study, model=model)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[STUDY | COMMAND ...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="enose")
@click.pass_context
def enose(context: click.Context) -> None:
    """Measure, label, train and classify with an electronic nose.

    With no command, opens the window, on the folder STUDY if one is given.
    """
    if context.invoked_subcommand is None:
        context.invoke(window)


for _command in (*acquire.COMMANDS, *analyse.COMMANDS, *study_commands.COMMANDS, *support.COMMANDS, operate):
    enose.add_command(_command)


def main() -> None:
    from enose_gui.folders import start_logging
    from enose_gui.workers import POOL

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot carry every label
    try:
        start_logging()
        enose.main(prog_name="enose", standalone_mode=False)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Cancelled.", 130)
    except BrokenPipeError:
        sys.exit(1)
    except Exception as error:
        from enose_gui.messages import explain

        _fail(explain(error), 1)
    finally:
        POOL.stop()  # or the exit would wait for fits that nobody wants any more


def _fail(message: str, code: int) -> None:
    click.echo(message, err=True)
    sys.exit(code)
