"""What the commands share: their common options, their output and their progress bar."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from engine.base.progress import Progress, Report

KnowledgeBaseArgument = Annotated[
    str, typer.Argument(metavar="KB", help="A knowledge base, or the name of an example: car, switchgear.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The seed of everything random.")]
SheetOption = Annotated[str, typer.Option(help="The workbook's sheet to read.", show_default="the first")]
EncodingOption = Annotated[
    str, typer.Option(help="The table's text encoding.", show_default="UTF-8, UTF-16 or Windows-1252")
]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1, default=str, allow_nan=False))


def note(text: str) -> None:
    """Says something beside the result, where it cannot spoil `--json`."""
    print(text, file=sys.stderr)


def names(text: str) -> list[str]:
    """The items of a comma-separated option."""
    return [name.strip() for name in text.split(",") if name.strip()]


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line for each stage and each fifth of it."""
    if not sys.stderr.isatty():
        said: set[tuple[str, int]] = set()

        def log(report: Report) -> None:
            fifth = 5 * report.done // report.total if report.total else 0
            if (report.what, fifth) not in said:
                said.add((report.what, fifth))
                note(f"{report.what}: {20 * fifth} %" if fifth else report.what)

        yield Progress(log)
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield Progress(lambda r: bar.update(task, description=r.what, completed=r.done, total=r.total or 1))
