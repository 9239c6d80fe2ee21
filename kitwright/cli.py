"""The command line: gathers the commands, and turns errors into messages and exit statuses."""

import importlib
import io
import pkgutil
import sys

import typer

from engine.base.errors import InputError, KitwrightError
from kitwright import commands
from kitwright.commands.open import open_window
from kitwright.terminal import note

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"kitwright.commands.{module.name}").app)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Configure products, maintain their rules and study ratings. Without a command, opens the window."""
    if context.invoked_subcommand is None:
        open_window()


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # not the pipe's code page
    try:
        app(arguments, prog_name="kitwright")
    except KitwrightError as error:
        note(f"kitwright: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
