"""`kitwright suggest`: what is forced, possible and suggested."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from engine.tables.options import TableOptions
from engine.text.wording import listed
from kitwright.choosing import ModelOption, SetOption, configured, print_columns
from kitwright.terminal import (
    ColumnOption,
    DecimalMarkOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    JsonOption,
    KnowledgeBaseArgument,
    SheetOption,
    note,
    print_json,
    shown_progress,
    table_options,
)

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.configuring.state import State

app = typer.Typer()

_Column = Annotated[str, typer.Option(metavar="NAME", help="That column of the requirements.")]


@app.command()
def suggest(
    kb: KnowledgeBaseArgument,
    model: ModelOption = None,
    settings: SetOption = None,
    batch: Annotated[Path | None, typer.Option(help="A table of partial configurations to complete.")] = None,
    requirements: Annotated[
        Path | None, typer.Option(help="A customer's table of names and values to start from.")
    ] = None,
    name_column: _Column = "",
    value_column: _Column = "",
    unit_column: _Column = "",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="CSV or XLSX, for --batch.")] = None,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    column: ColumnOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show what is forced, possible and suggested, or complete a table. Status 1 if a row does not fit."""
    from engine.configuring import requirements as listing
    from engine.configuring.state import State

    if output and not batch:
        raise InputError("--output goes with --batch")
    if batch and requirements:
        raise InputError("--batch and --requirements each read a table", mend="Give one of them.")
    configurator = configured(kb, model, settings, as_json)
    options = table_options(sheet, encoding, header_row, decimal_mark, column)
    if batch:
        raise typer.Exit(_complete_batch(configurator, batch, output, options, as_json))
    refused: list[dict[str, object]] = []
    if requirements:
        named = {name_column: listing.NAME, value_column: listing.VALUE, unit_column: listing.UNIT}
        roles = {name: role for name, role in named.items() if name}
        refused = _start_from(configurator, requirements, replace(options, roles=roles))
    state = State.of(configurator)
    if as_json:
        print_json(_state_json(state, configurator) | ({"not_applied": refused} if requirements else {}))
    else:
        _print_state(state, configurator.allowed())
    raise typer.Exit(int(bool(refused)))


def _start_from(configurator: "Configurator", path: Path, options: TableOptions) -> list[dict[str, object]]:
    """Applies the requirements, and returns those that do not fit."""
    from engine.configuring.requirements import RequirementTable
    from engine.tables.importing import read_table

    request = read_table(RequirementTable(configurator.kb), path, options).taken().applied(configurator)
    for text in (*request.notes, request.summary):
        note(text)
    for each in request.refused:
        note(f"  Line {each.line}, {each.name}: {each.value}. {each.reason}")
    return [{"line": r.line, "name": r.name, "value": r.value, "reason": r.reason} for r in request.refused]


def _state_json(state: "State", configurator: "Configurator") -> dict[str, object]:
    suggestions = state.suggestions.items()
    return {
        "choices": dict(state.choices),
        "forced": {name: value for name, value in state.settled.items() if name not in state.choices},
        "allowed": configurator.allowed(),
        "suggestions": {name: {"value": s.value, "probability": s.probability} for name, s in suggestions},
        "unusual": state.unusual,
        "price": configurator.price() if state.kb.is_priced else None,
        **({"computed": configurator.computed()} if state.kb.computed else {}),
    }


def _print_state(state: "State", allowed: dict[str, tuple[str, ...]]) -> None:
    from engine.configuring.wording import allowed_range, percent, total
    from engine.pricing.bill import bill

    rows: list[tuple[str, ...]] = [("variable", "value", "state", "possible")]
    for name, values in allowed.items():
        if state.kb.owners[name] and state.kb.owners[name] not in state.instances:
            continue
        possible = allowed_range(state.kb.variables[name], values) if len(values) > 8 else ""
        possible = possible or listed(values, 8, "or")
        if name in state.settled:
            standing = (
                "forced" if name not in state.choices else "chosen" + ", unusual" * (name in state.unusual)
            )
            rows.append((name, values[0], standing, ""))
        elif suggestion := state.suggestions.get(name):
            share = "no history" if suggestion.probability is None else percent(suggestion.probability)
            share = "standard" if state.kb.defaults.get(name) == suggestion.value else share
            rows.append((name, suggestion.value, f"suggested, {share}", possible))
        else:
            rows.append((name, "", "open", possible))
    print_columns([*rows, *((name, shown, "computed", "") for name, shown in state.computed.items())])
    if state.is_example:
        note("The example's suggestions come from synthetic orders.")
    if state.kb.is_priced:
        print(f"\nPrice so far: {total(state.kb, bill(state.kb, state.settled).price)}")


def _complete_batch(
    configurator: "Configurator", batch: Path, output: Path | None, options: TableOptions, as_json: bool
) -> int:
    from engine.configuring.batch import complete_table

    with shown_progress() as progress:
        result = complete_table(configurator, batch, options, progress)
    for text in result.notes:
        note(text)
    if output:
        result.write(output)
    if as_json:
        print_json({"rows": result.rows_for_json(), "impossible": result.impossible})
    elif not output:
        print(result.csv_text(), end="")
    return int(result.impossible > 0)
