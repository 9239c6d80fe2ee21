"""The command line: gathers the commands, and turns errors into messages and exit statuses."""

import io
import os
import sys

import typer

from engine.base.errors import InputError, KitwrightError
from engine.base.logbook import unexpected
from kitwright.commands import (
    check,
    convert,
    evaluate,
    finish,
    launcher,
    open,
    quote,
    study,
    suggest,
    train,
    why,
)
from kitwright.terminal import note

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110},
)
for module in (open, suggest, why, finish, quote, check, convert, train, evaluate, study, launcher):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Configure products, maintain their rules and study ratings. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        open.open_window()


def main(arguments: list[str] | None = None) -> None:
    # The matrices here are small: more BLAS threads only spin, on cores that the folds and the window need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # not the pipe's code page
    try:
        app(arguments, prog_name="kitwright")
    except KitwrightError as error:
        note(f"kitwright: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except Exception as error:
        note(f"kitwright: {unexpected(error)}")
        sys.exit(3)
