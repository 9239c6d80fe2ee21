"""What a formula of the draft comes to for some values, while it is being typed."""

from collections.abc import Mapping
from decimal import Decimal

from engine.editing.draft import Draft, Item
from engine.formats.toml.formulas import Formulas
from engine.knowledge.formulas import QUANTITY
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.expressions import Computed, walk
from engine.knowledge.language.resolving import parse_amount
from engine.knowledge.language.scope import Scope
from engine.pricing.formulas import Calculator


def result_of(text: str, draft: Draft, settled: Mapping[str, str]) -> Decimal | None:
    """For a quantity of 1. None if a value is missing. Raises `InputError`."""
    variables = draft.variables
    formulas = Formulas(
        variables,
        {name: draft.fields(Item("computed", name)) for name in draft.ids["computed"]},
        (),
        draft.assembly,
    )
    found = parse_amount(text, draft.scope)
    named: dict[str, Computed] = {
        node.name: formulas.get(node.name, QUANTITY) for node in walk(found) if isinstance(node, Computed)
    }
    known = {
        name: value
        for name, value in settled.items()
        if name in variables and value in variables[name].values
    }
    return Calculator(KnowledgeBase(variables), known).number(
        parse_amount(text, Scope(variables, named, draft.assembly.components))
    )
