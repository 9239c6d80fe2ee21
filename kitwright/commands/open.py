"""`kitwright open`: the window."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("open")
def open_window(
    file: Annotated[
        Path | None, typer.Argument(help="A knowledge base, a configuration, an order table or a study.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="The recommender to use with it.")] = None,
) -> None:
    """Open the window."""
    from gui.app import run

    raise typer.Exit(run(file, model))
