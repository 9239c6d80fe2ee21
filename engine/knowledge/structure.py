"""The rules that groups and conditions imply, each with an id and a generated sentence."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from engine.base.messages import tr
from engine.knowledge.formulas import ComputedValue
from engine.knowledge.grids import Grid
from engine.knowledge.language.expressions import (
    And,
    Compare,
    Condition,
    Count,
    Iff,
    Implies,
    Is,
    Not,
    Number,
    Or,
    variables_in,
)
from engine.knowledge.language.printing import prose
from engine.knowledge.rules import Rule
from engine.knowledge.variables import NOT_APPLICABLE, Group, Kind, Variable
from engine.text.wording import listed

SHARING = "shared:"
PREFIXES = ("applies:", "member:", "mandatory:", "group:", "grid:")
"""How the ids of these rules begin; the rest is the id of the variable or group."""


def structural_rules(
    variables: Mapping[str, Variable], groups: Mapping[str, Group], members: Mapping[str, list[Variable]]
) -> Iterator[Rule]:
    for name, inside in members.items():
        group = groups.get(name, Group(name))
        owner = variables[group.owner] if group.owner else None
        options = [variable for variable in inside if variable.kind is Kind.YES_NO]
        for option in options:
            yield from _membership(option, owner)
        if group.least or (group.most is not None and group.most < len(options)):
            yield _bounds(group, options, owner)
    for variable in variables.values():
        if variable.condition is not None:
            applies = Iff(variable.condition, Not(Is(variable.id, (NOT_APPLICABLE,))))
            text = tr(
                "{variable} applies exactly when {prose}.",
                variable=variable.title,
                prose=prose(variable.condition, variables),
            )
            yield Rule(f"applies:{variable.id}", applies, text)


def grid_rules(computed: Mapping[str, ComputedValue], variables: Mapping[str, Variable]) -> Iterator[Rule]:
    for value in computed.values():
        if isinstance(value.formula, Grid):
            made = Implies(value.node.condition, value.formula.is_made)
            inputs = listed(variables[name].title for name in variables_in(value.formula.is_made))
            text = tr("The product is not made for these values of {inputs}.", inputs=inputs)
            yield Rule(f"grid:{value.id}", made, text, value.line)


def _membership(option: Variable, owner: Variable | None) -> Iterator[Rule]:
    selected = Is(option.id)
    if owner:
        text = tr("{option} is part of {owner} and needs it.", option=option.title, owner=owner.title)
        yield Rule(f"member:{option.id}", Implies(selected, Is(owner.id)), text)
    if option.mandatory and owner:
        text = tr("{owner} always includes {option}.", owner=owner.title, option=option.title)
        yield Rule(f"mandatory:{option.id}", Implies(Is(owner.id), selected), text)
    elif option.mandatory:
        yield Rule(
            f"mandatory:{option.id}",
            selected,
            tr("Every product includes {option}.", option=option.title),
        )


def _bounds(group: Group, options: list[Variable], owner: Variable | None) -> Rule:
    selected = tuple(Is(option.id) for option in options)
    demands: list[Condition] = []
    if group.least:
        enough = Or(selected) if group.least == 1 else Compare(">=", Count(selected), _number(group.least))
        demands.append(Implies(Is(owner.id), enough) if owner else enough)
    if group.most is not None:
        # Needs no "if the owner is yes": otherwise no member is, and the bound holds anyway.
        demands.append(Compare("<=", Count(selected), _number(group.most)))
    subject = owner.title if owner else group.label or group.id
    text = tr(
        "{subject} takes {how_many} of {names}.",
        subject=subject,
        how_many=how_many(group),
        names=listed(option.title for option in options),
    )
    return Rule(f"group:{group.id}", And(tuple(demands)), text)


def _number(value: int) -> Number:
    return Number(Decimal(value))


def how_many(group: Group) -> str:
    least, most = (tr("one") if n == 1 else str(n) for n in (group.least, group.most))
    if group.most is None:
        return tr("at least {least}", least=least) if group.least else tr("any")
    if group.least == group.most:
        return tr("exactly {least}", least=least)
    return (
        tr("{least} to {most}", least=group.least, most=group.most)
        if group.least
        else tr("at most {most}", most=most)
    )
