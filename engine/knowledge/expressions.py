"""The syntax tree of the rule language, with every name resolved."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeAlias

Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]


@dataclass(frozen=True, slots=True)
class Is:
    """The variable has one of these values."""

    variable: str
    values: tuple[str, ...] = ("yes",)


@dataclass(frozen=True, slots=True)
class Same:
    """Two variables have values of the same spelling."""

    left: str
    right: str


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Condition"


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Implies:
    left: "Condition"
    right: "Condition"


@dataclass(frozen=True, slots=True)
class Iff:
    left: "Condition"
    right: "Condition"


@dataclass(frozen=True, slots=True)
class Compare:
    relation: Relation
    left: "Amount"
    right: "Amount"


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal


@dataclass(frozen=True, slots=True)
class Quantity:
    """A variable's value as a number or, with a `name`, that named number of its value."""

    variable: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class Total:
    """`sum(name)`, over the variables that have such a named number."""

    name: str
    variables: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Count:
    operands: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class Sum:
    added: tuple["Amount", ...]
    subtracted: tuple["Amount", ...] = ()


@dataclass(frozen=True, slots=True)
class Times:
    left: "Amount"
    right: "Amount"


@dataclass(frozen=True, slots=True)
class Over:
    left: "Amount"
    right: "Amount"


Condition: TypeAlias = Is | Same | Not | And | Or | Implies | Iff | Compare
Amount: TypeAlias = Number | Quantity | Total | Count | Sum | Times | Over
Expression: TypeAlias = Condition | Amount

TRUE = And(())
FALSE = Or(())
ZERO = Number(Decimal(0))
ONE = Number(Decimal(1))


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case And() | Or() | Count():
            return expression.operands
        case Not():
            return (expression.operand,)
        case Implies() | Iff() | Compare() | Times() | Over():
            return expression.left, expression.right
        case Sum():
            return expression.added + expression.subtracted
    return ()


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and all its parts, in reading order."""
    waiting = [expression]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(parts_of(node))


def variables_in(expression: Expression) -> tuple[str, ...]:
    found: list[str] = []
    for node in walk(expression):
        match node:
            case Is() | Quantity():
                found.append(node.variable)
            case Same():
                found += (node.left, node.right)
            case Total():
                found += node.variables
    return tuple(dict.fromkeys(found))
