"""`kitwright suggest`: what is forced, possible and suggested."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from engine.base.wording import listed
from kitwright.choosing import ModelOption, SetOption, configured, print_columns
from kitwright.terminal import (
    EncodingOption,
    JsonOption,
    KnowledgeBaseArgument,
    SheetOption,
    note,
    print_json,
    shown_progress,
)

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.configuring.state import State

app = typer.Typer()


@app.command()
def suggest(
    kb: KnowledgeBaseArgument,
    model: ModelOption = None,
    settings: SetOption = None,
    batch: Annotated[Path | None, typer.Option(help="A table of partial configurations to complete.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="CSV or XLSX, for --batch.")] = None,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    as_json: JsonOption = False,
) -> None:
    """Show what is forced, possible and suggested, or complete a table of configurations."""
    from engine.configuring.state import State

    if output and not batch:
        raise InputError("--output goes with --batch")
    configurator = configured(kb, model, settings, as_json)
    if batch:
        raise typer.Exit(_complete_batch(configurator, batch, output, sheet, encoding, as_json))
    state = State.of(configurator)
    if not as_json:
        _print_state(state, configurator.allowed())
        return
    suggestions = state.suggestions.items()
    print_json(
        {
            "choices": dict(state.choices),
            "forced": {name: value for name, value in state.settled.items() if name not in state.choices},
            "allowed": configurator.allowed(),
            "suggestions": {
                name: {"value": s.value, "probability": s.probability} for name, s in suggestions
            },
            "unusual": state.unusual,
            "price": configurator.price() if state.kb.is_priced else None,
        }
    )


def _print_state(state: "State", allowed: dict[str, tuple[str, ...]]) -> None:
    from engine.configuring.pricing import unit_price
    from engine.configuring.wording import percent, total

    rows: list[tuple[str, ...]] = [("variable", "value", "state", "possible")]
    for name, values in allowed.items():
        possible = listed(values, 8, "or")
        if name in state.settled:
            standing = (
                "forced" if name not in state.choices else "chosen" + ", unusual" * (name in state.unusual)
            )
            rows.append((name, values[0], standing, ""))
        elif suggestion := state.suggestions.get(name):
            share = "no history" if suggestion.probability is None else percent(suggestion.probability)
            rows.append((name, suggestion.value, f"suggested, {share}", possible))
        else:
            rows.append((name, "", "open", possible))
    print_columns(rows)
    if state.is_example:
        note("The example's suggestions come from synthetic orders.")
    if state.kb.is_priced:
        print(f"\nPrice so far: {total(state.kb, unit_price(state.kb, state.settled))}")


def _complete_batch(
    configurator: "Configurator", batch: Path, output: Path | None, sheet: str, encoding: str, as_json: bool
) -> int:
    from engine.base.sheet import read_sheet
    from engine.configuring.quoting.batch import complete_table

    with shown_progress() as progress:
        result = complete_table(configurator, read_sheet(batch, sheet=sheet, encoding=encoding), progress)
    for text in result.notes:
        note(text)
    if output:
        result.write(output)
    if as_json:
        print_json({"rows": result.rows_for_json(), "impossible": result.impossible})
    elif not output:
        print(result.csv_text(), end="")
    return int(result.impossible > 0)
