"""What the commands share: their common options, their output and their progress bar."""

import json
import shlex
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import typer

from engine.base.errors import Ambiguous, InputError
from engine.base.progress import Progress, Report
from engine.base.writing import running_command
from engine.tables.options import TableOptions
from engine.text.wording import listed

KnowledgeBaseArgument = Annotated[
    str,
    typer.Argument(
        metavar="KB", help="A knowledge base, or the name of an example: car, switchgear, blind, substation."
    ),
]
BoundOption = Annotated[
    int, typer.Option(help="The most instances, where a COOM or UVL model allows any number.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The seed of everything random.")]
SheetOption = Annotated[
    str, typer.Option(help="The workbook's sheet to read.", show_default="the one that fits")
]
EncodingOption = Annotated[
    str, typer.Option(help="The table's text encoding.", show_default="UTF-8, UTF-16 or Windows-1252")
]
HeaderRowOption = Annotated[
    int | None, typer.Option(min=0, metavar="LINE", help="The line of the table's header; 0 if it has none.")
]
DecimalMarkOption = Annotated[
    Literal[".", ","] | None, typer.Option(help="What settles a number such as 1.250 in the table.")
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=VARIABLE", help="Which variable a column holds; COLUMN= leaves it out."),
]


def _guard_outputs(context: typer.Context, force: bool) -> bool:
    context.with_resource(running_command(context.info_name or "", force))
    return force


ForceOption = Annotated[
    bool,
    typer.Option("--force", callback=_guard_outputs, help="Replace a file that this command did not write."),
]
"""Every command that writes a file has this option, which also puts the guard on its outputs."""

_OPTIONS = {
    "sheet": "--sheet",
    "decimal_mark": "--decimal-mark",
    "on_request": "--on-request",
    **{role: f"--{role}-column" for role in ("part", "price", "currency", "name", "value", "unit")},
}


def table_options(
    sheet: str,
    encoding: str,
    header_row: int | None,
    decimal_mark: str | None,
    columns: list[str] | None = None,
) -> TableOptions:
    """`columns` are the values of a `ColumnOption`."""
    if unclear := next((text for text in columns or () if "=" not in text), None):
        raise InputError(f'"{unclear}" does not say what a column holds', mend="Write it as COLUMN=VARIABLE.")
    roles = dict(text.rpartition("=")[::2] for text in columns or ())
    return TableOptions(sheet, encoding, header_row, decimal_mark or "", roles)


def with_option_to_pass(question: Ambiguous, options: Collection[str]) -> Ambiguous:
    """The question, with the one among a command's `options` that answers it."""
    option = _OPTIONS.get(question.setting, "")
    if option in options:
        answers = [f"{option} {shlex.quote(candidate)}" for candidate in question.candidates]
    else:
        answers = [f"--column {shlex.quote(f'{name}={question.setting}')}" for name in question.candidates]
    if option in options or "--column" in options:
        question.mend = f"Pass {listed(answers, 12, 'or')}."
    return question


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


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
