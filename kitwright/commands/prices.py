"""`kitwright prices`: updates a knowledge base's prices from a price list."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.base.errors import InputError
from kitwright.terminal import (
    DecimalMarkOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    JsonOption,
    KnowledgeBaseArgument,
    SheetOption,
    note,
    print_json,
    table_options,
)

app = typer.Typer()

_Column = Annotated[str, typer.Option(metavar="NAME", help="That column of the list.", show_default="found")]


@app.command()
def prices(
    knowledge_base: KnowledgeBaseArgument,
    price_list: Annotated[Path, typer.Argument(metavar="LIST", help="A table of part numbers and prices.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .toml file to write.", show_default="KB itself")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the changes, and write nothing.")] = False,
    price_column: _Column = "",
    part_column: _Column = "",
    variable_column: _Column = "",
    value_column: _Column = "",
    currency_column: _Column = "",
    on_request: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What the list says for a price on request.")
    ] = None,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Update prices from a price list, and print each change. Comments and order in the file stay."""
    from engine.editing import price_columns as roles
    from engine.editing import working_copy
    from engine.editing.price_lists import PriceTable
    from engine.tables.importing import read_table
    from engine.tables.sheet import skipped_notes

    copy = working_copy.opened(Path(knowledge_base))
    if problems := copy.draft.compiled(copy.home.path)[1]:
        raise problems[0].error
    named = {
        price_column: roles.PRICE,
        part_column: roles.PART,
        variable_column: roles.VARIABLE,
        value_column: roles.VALUE,
        currency_column: roles.CURRENCY,
    }
    options = replace(
        table_options(sheet, encoding, header_row, decimal_mark),
        roles={column: role for column, role in named.items() if column},
        on_request=tuple(on_request or ()),
    )
    kind = PriceTable(copy.draft)
    found = read_table(kind, price_list, options).taken()
    target = None if dry_run else output or copy.home.path
    if target and not (output or copy.home.can_be_saved):
        cause = "only a TOML file of your own is updated in place"
        raise InputError(
            cause, file=knowledge_base, mend="Name the file to write with -o, or pass --dry-run."
        )
    if target and (found.changes or output):
        working_copy.write(found.applied(copy.draft), copy.home, target)
    for text in (*found.notes, *skipped_notes(found.skipped)):
        note(text)
    if as_json:
        changes = [
            {**change.priced._asdict(), "old": change.old, "new": change.new} for change in found.changes
        ]
        skipped = [{"line": row.line, "reason": row.why} for row in found.skipped]
        print_json({"changes": changes, "unchanged": found.unchanged, "skipped": skipped, "file": target})
        return
    effects = kind.effects(found)
    for title, old, new in effects.rows[: len(found.changes)]:
        print(f"{title}: {old} → {new}")
    print(
        effects.summary,
        f"Wrote {target}." if target and (found.changes or output) else "Nothing was written.",
    )
