"""The command line: gathers the commands, and turns errors into messages and exit statuses."""

import io
import os
import sys

import typer

from engine.base.errors import Ambiguous, InputError, KitwrightError
from engine.base.logbook import unexpected
from kitwright.commands import (
    check,
    convert,
    evaluate,
    finish,
    launcher,
    office,
    open,
    prices,
    publish,
    quote,
    study,
    suggest,
    train,
    why,
)
from kitwright.terminal import note, with_option_to_pass

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110},
)
for module in (
    open,
    suggest,
    why,
    finish,
    quote,
    office,
    check,
    prices,
    convert,
    publish,
    train,
    evaluate,
    study,
    launcher,
):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Configure products, maintain their rules and study ratings. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        open.open_window()


def _options_of(command: str) -> list[str]:
    parameters = typer.main.get_group(app).commands[command].params
    return [option for parameter in parameters for option in parameter.opts]


def main(arguments: list[str] | None = None) -> None:
    # The matrices here are small: more BLAS threads only spin, on cores that the folds and the window need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # not the pipe's code page
    try:
        app(arguments, prog_name="kitwright")
    except Ambiguous as question:
        note(f"kitwright: {with_option_to_pass(question, _options_of((arguments or sys.argv[1:])[0]))}")
        sys.exit(2)
    except KitwrightError as error:
        note(f"kitwright: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except Exception as error:
        note(f"kitwright: {unexpected(error)}")
        sys.exit(3)
