"""Rules of the form "if these hold, then those", for a modeller who picks instead of typing."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.formats.integrity import checked_number
from engine.formats.toml.table_text import parse_cell
from engine.knowledge.language import expressions as x
from engine.knowledge.language.printing import source
from engine.knowledge.variables import NO, NOT_APPLICABLE, YES, YES_NO, Variable
from engine.text.numbers import plain, read_typed


class Verb(StrEnum):
    IS = later("is")
    IS_NOT = later("is not")
    ONE_OF = later("is one of")
    NONE_OF = later("is none of")
    AT_LEAST = later("is at least")
    AT_MOST = later("is at most")
    ABOVE = later("is above")
    BELOW = later("is below")


LISTING = (Verb.ONE_OF, Verb.NONE_OF)
ORDERS: Mapping[Verb, x.Relation] = {
    Verb.AT_LEAST: ">=",
    Verb.AT_MOST: "<=",
    Verb.ABOVE: ">",
    Verb.BELOW: "<",
}


class Clause(NamedTuple):
    variable: str
    verb: Verb
    values: tuple[str, ...]

    def condition(self, variables: Mapping[str, Variable]) -> x.Condition:
        if self.verb in ORDERS and self.values[0] != NOT_APPLICABLE:
            return x.Compare(ORDERS[self.verb], x.Quantity(self.variable), x.Number(Decimal(self.values[0])))
        if self[1:] == (Verb.IS, (NO,)) and variables[self.variable].values == YES_NO:
            return x.Not(x.Is(self.variable))
        test = x.Is(self.variable, self.values)
        return x.Not(test) if self.verb in (Verb.IS_NOT, Verb.NONE_OF) else test


@dataclass(frozen=True)
class Junction:
    items: tuple[Clause, ...] = ()
    any_of: bool = False

    def condition(self, variables: Mapping[str, Variable]) -> x.Condition:
        return (x.Or if self.any_of else x.And)(tuple(item.condition(variables) for item in self.items))


@dataclass(frozen=True)
class IfThen:
    """With nothing `given`, what is `demanded` holds always."""

    given: Junction = Junction()
    demanded: Junction = Junction()

    def text(self, variables: Mapping[str, Variable]) -> str:
        """Empty until something is demanded."""
        if not self.demanded.items:
            return ""
        then = self.demanded.condition(variables)
        return source(
            x.Implies(self.given.condition(variables), then) if self.given.items else then, variables
        )


def if_then(condition: x.Condition, variables: Mapping[str, Variable]) -> IfThen | None:
    """None for a rule that has no such form."""
    match condition:
        case x.Implies(left, right):
            sides = clauses(left, variables), clauses(right, variables)
        case x.Not(x.And((*others, last))) if others:
            sides = clauses(x.And(tuple(others)), variables), clauses(x.Not(last), variables)
        case _:
            sides = Junction(), clauses(condition, variables)
    return IfThen(sides[0], sides[1]) if sides[0] and sides[1] else None


def clauses(condition: x.Condition, variables: Mapping[str, Variable]) -> Junction | None:
    parts = condition.operands if isinstance(condition, x.And | x.Or) else (condition,)
    found = tuple(clause for part in parts if (clause := _clause(part, variables)))
    return Junction(found, isinstance(condition, x.Or)) if len(found) == len(parts) > 0 else None


def _clause(condition: x.Condition, variables: Mapping[str, Variable]) -> Clause | None:
    match condition:
        case x.Is(name, values):
            return Clause(name, Verb.IS if len(values) == 1 else Verb.ONE_OF, values)
        case x.Not(x.Is(name, values)) if values == (YES,) and variables[name].values == YES_NO:
            return Clause(name, Verb.IS, (NO,))
        case x.Not(x.Is(name, values)):
            return Clause(name, Verb.IS_NOT if len(values) == 1 else Verb.NONE_OF, values)
        case x.Not(x.Not(inner)):
            return _clause(inner, variables)
        case x.Compare(relation, x.Quantity(name, ""), x.Number(number)) if variables[name].is_numeric:
            verb = next((verb for verb, sign in ORDERS.items() if sign == relation), None)
            return Clause(name, verb, (plain(number),)) if verb else None
    return None


def verbs_for(variable: Variable) -> list[Verb]:
    if variable.values == YES_NO:
        return [Verb.IS]
    return [verb for verb in Verb if variable.is_numeric or verb not in ORDERS]


def picked_clause(variable: Variable, verb: Verb, text: str) -> Clause:
    """Values are written as in a table's cell; a limit may be any number. Raises `InputError`."""
    if not text.strip():
        raise InputError(tr('choose a value of "{variable}"', variable=variable.id))
    if verb in ORDERS:
        return Clause(variable.id, verb, (plain(checked_number(read_typed(text, variable.unit))),))
    found = parse_cell(variable, text) or variable.values
    if len(found) > 1 and verb not in LISTING:
        raise InputError(tr('"{verb}" takes one value', verb=verb))
    return Clause(variable.id, verb, found)
