"""What the configuring commands share: `--set`, `--model`, and answers as text and as JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from kitwright.terminal import note, print_json

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.knowledge.knowledge_base import KnowledgeBase
    from engine.reasoning.explaining import Explanation
    from engine.reasoning.repairing import Repair

SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A choice. Give it once for each.")
]
ModelOption = Annotated[
    Path | None, typer.Option(help="The recommender.", show_default="the one that the knowledge base names")
]


def parsed_choice(kb: "KnowledgeBase", text: str) -> tuple[str, str]:
    from engine.knowledge.matching import Matcher

    matcher = Matcher(kb)
    splits = [(text[:i].strip(), text[i + 1 :].strip()) for i, sign in enumerate(text) if sign == "="]
    if not splits:
        raise InputError(f'"{text}" is not a choice', mend="Write it as NAME=VALUE.")
    if splits[0][0] in kb.texts:
        return splits[0]
    return matcher.choice(*next((pair for pair in splits if matcher.find_variable(pair[0])), splits[0]))


def configured(kb: str, model: Path | None, settings: list[str] | None, as_json: bool) -> "Configurator":
    """Ends the command with status 1, the reason and the repairs if the choices conflict."""
    from engine.configuring.conflict import Conflict
    from engine.configuring.opening import open_product

    configurator, notes = open_product(kb, model)
    for text in notes:
        note(text)
    choices: dict[str, str] = {}
    for name, value in (parsed_choice(configurator.kb, text) for text in settings or ()):
        if choices.setdefault(name, value) != value:
            raise InputError(f'"{name}" is set to both "{choices[name]}" and "{value}"')
    for name, value in choices.items():
        try:
            configurator.choose(name, value)
        except Conflict as conflict:
            repairs = configurator.repairs(name, value)
            if as_json:
                found = explanation_json(configurator.kb, conflict.explanation)
                print_json(
                    {
                        "conflict": {"variable": name, "value": value, **found},
                        "repairs": repairs_json(repairs),
                    }
                )
            note("\n".join([f"kitwright: {conflict}", *repair_text(configurator, repairs)]))
            raise typer.Exit(1) from None
    return configurator


def explanation_json(kb: "KnowledgeBase", explanation: "Explanation") -> dict[str, object]:
    from engine.configuring.reasons import reasons

    rules = [{"id": r.rule, "sentence": r.sentence, "rows": r.rows} for r in reasons(kb, explanation)]
    return {"choices": dict(explanation.choices), "rules": rules}


def repairs_json(repairs: "list[Repair]") -> list[dict[str, object]]:
    return [{"changes": dict(r.changes), "price_difference": r.price_difference} for r in repairs]


def repair_text(configurator: "Configurator", repairs: "list[Repair]") -> list[str]:
    from engine.configuring.wording import price_change, repair_lines

    kb, lines = configurator.kb, []
    for number, repair in enumerate(repairs, 1):
        changes = "; ".join(repair_lines(kb, configurator.choices, repair)) or "just choose it"
        lines.append(
            f"  {number}. {changes}" + f" ({price_change(kb, repair.price_difference)})" * kb.is_priced
        )
    return ["To have it anyway:", *lines] if lines else []


def print_columns(rows: list[tuple[str, ...]]) -> None:
    widths = [min(max(map(len, column)), 44) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
