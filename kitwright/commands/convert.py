"""`kitwright convert`: between formats, and from an order table to a starter knowledge base."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base import limits
from engine.base.errors import InputError
from engine.tables.options import TableOptions
from engine.text.wording import listed
from kitwright.terminal import (
    BoundOption,
    DecimalMarkOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    SheetOption,
    counted,
    names,
    table_options,
)

if TYPE_CHECKING:
    from engine.knowledge.knowledge_base import KnowledgeBase

app = typer.Typer()


@app.command()
def convert(
    source: Annotated[
        str, typer.Argument(metavar="IN", help="A knowledge base, an example's name, or a table of orders.")
    ],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The .toml, .uvl or .dimacs file to write.")],
    columns: Annotated[
        str,
        typer.Option(help="The order table's columns to take, comma-separated.", show_default="its options"),
    ] = "",
    bound: BoundOption = limits.USUAL_BOUND,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    force: ForceOption = False,
) -> None:
    """Convert a knowledge base, or make a starter one from a table of orders."""
    from engine.formats.files import knowledge_base_path, load_knowledge_base, save_knowledge_base
    from engine.tables.rows import TABLE_SUFFIXES

    path = knowledge_base_path(source)

    account: list[str] = []
    options = table_options(sheet, encoding, header_row, decimal_mark)
    if path.suffix.lower() in TABLE_SUFFIXES:
        kb, account = _starter(path, names(columns), options)
    elif columns or options.stated:
        raise InputError("--columns, --sheet and the like are for tables of orders", file=path)
    else:
        kb = load_knowledge_base(path, bound)
        account = [
            *kb.notes,
            *["The components are written out, with a variable for each instance."] * bool(kb.components),
        ]
    save_knowledge_base(kb, target)
    if lost := _not_held(kb, target.suffix.lower()):
        account.append(f"This format has no place for {listed(lost, 20)}.")
    parts = {"variable": kb.variables, "rule": kb.rules, "table": kb.tables}
    print(*account, f"Wrote {target}: {', '.join(counted(len(v), k) for k, v in parts.items())}.", sep="\n")


def _starter(path: Path, columns: list[str], options: TableOptions) -> tuple["KnowledgeBase", list[str]]:
    from engine.formats.starter.building import OPTION, StarterTable, described, spelling_notes
    from engine.tables.importing import read_table

    kind = StarterTable(only_given=bool(columns))
    starter = read_table(kind, path, replace(options, roles=dict.fromkeys(columns, OPTION))).taken()
    kb, left = starter.kb, starter.left_out
    account = [
        *starter.sheet.notes(),
        f"Read {counted(len(starter.sheet), 'order')}.",
        f"Took {counted(len(kb.variables), 'column')}:",
        *(f"  {name}: {described(variable)}" for name, variable in kb.variables.items()),
        *spelling_notes(kb),
    ]
    if left:
        account.append(f"Left out {counted(len(left), 'column')} (--columns names the ones to take):")
        account += [f"  {column}: {reason}" for column, reason in left.items()]
    return kb, account


def _not_held(kb: "KnowledgeBase", suffix: str) -> list[str]:
    variables = kb.variables.values()
    beyond_uvl = {
        "standards": kb.defaults,
        "units": any(variable.unit for variable in variables),
        "pictures": kb.pictures,
        "test cases": kb.cases,
    }
    beyond_dimacs = {
        "prices": kb.is_priced,
        "labels": any(variable.label for variable in variables),
        "what is hidden from customers": any(map(kb.is_hidden, variables)),
    }
    beyond = {} if suffix == ".toml" else beyond_uvl if suffix == ".uvl" else beyond_uvl | beyond_dimacs
    return [name for name, is_there in beyond.items() if is_there]
