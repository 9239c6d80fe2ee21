"""`kitwright convert`: between formats, and from an order table to a starter knowledge base."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from engine.base.wording import counted, listed
from kitwright.terminal import EncodingOption, SheetOption, names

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
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
) -> None:
    """Convert a knowledge base, or make a starter one from a table of orders."""
    from engine.base.sheet import TABLE_SUFFIXES
    from engine.formats.files import knowledge_base_path, load_knowledge_base, save_knowledge_base
    from engine.formats.uvl_reading import uvl_files

    path = knowledge_base_path(source)
    if path.exists() and target.exists():
        inputs = uvl_files(path) if path.suffix.lower() == ".uvl" else [path]
        if any(map(target.samefile, inputs)):
            raise InputError("this would overwrite the input", file=target, mend="Give it another name.")
    account: list[str] = []
    if path.suffix.lower() in TABLE_SUFFIXES:
        kb, account = _starter(path, names(columns), sheet, encoding)
    elif columns or sheet or encoding:
        raise InputError("--columns, --sheet and --encoding are for tables of orders", file=path)
    else:
        kb = load_knowledge_base(path)
    save_knowledge_base(kb, target)
    parts = {"variable": kb.variables, "rule": kb.rules, "table": kb.tables}
    print(*account, f"Wrote {target}: {', '.join(counted(len(v), k) for k, v in parts.items())}.", sep="\n")


def _starter(path: Path, columns: list[str], sheet: str, encoding: str) -> tuple["KnowledgeBase", list[str]]:
    from engine.base.sheet import read_sheet
    from engine.formats.starter import look_alikes, starter_knowledge_base, verdicts

    table = read_sheet(path, sheet=sheet, encoding=encoding)
    kb = starter_knowledge_base(table, columns or None)
    left = [verdict for verdict in verdicts(table) if verdict.column not in kb.variables]
    where = f' from the sheet "{table.name}"' if table.name else ""
    account = [
        f"Read {counted(len(table), 'order')}{where}.",
        f"Took {counted(len(kb.variables), 'column')}:",
    ]
    account += [f"  {name}: {counted(len(v.values), 'value')}" for name, v in kb.variables.items()]
    for name, variable in kb.variables.items():
        if alike := look_alikes(variable.values):
            account.append(f"Check {name}: {listed(map(repr, alike))} may be spellings of one value.")
    if left:
        account.append(f"Left out {counted(len(left), 'column')} (--columns names the ones to take):")
        account += [f"  {verdict.column}: {verdict.left_out or 'was not named'}" for verdict in left]
    return kb, account
