"""The syntax tree of the rule language, with every name resolved."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, TypeAlias, TypeVar, assert_never, cast

Relation: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]
RELATIONS: Mapping[Relation, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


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

    def __reduce__(self) -> str | tuple[Any, ...]:
        """`TRUE` is told by identity, also in the process that trains."""
        return "TRUE" if self is TRUE else (And, (self.operands,))


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Condition", ...]

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "FALSE" if self is FALSE else (Or, (self.operands,))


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


TRUE = And(())
FALSE = Or(())

Function: TypeAlias = Literal["ceil", "floor", "round", "min", "max", "abs"]


@dataclass(frozen=True, slots=True)
class Apply:
    """A function of numbers. The second operand of `ceil`, `floor` and `round`, if any, is the step."""

    function: Function
    operands: tuple["Amount", ...]


@dataclass(frozen=True, slots=True)
class If:
    condition: "Condition"
    then: "Amount"
    otherwise: "Amount"


@dataclass(frozen=True, slots=True)
class Pick:
    """The number at a place in a list, which is how a grid is read."""

    numbers: tuple[Decimal, ...]
    place: "Amount"


@dataclass(frozen=True, slots=True)
class Computed:
    """A computed value by its name, with its definition. It is `n/a` unless the condition holds."""

    name: str
    formula: "Amount"
    condition: "Condition" = TRUE


Condition: TypeAlias = Is | Same | Not | And | Or | Implies | Iff | Compare
Amount: TypeAlias = Number | Quantity | Total | Count | Sum | Times | Over | Apply | If | Pick | Computed
Expression: TypeAlias = Condition | Amount


ZERO = Number(Decimal(0))
ONE = Number(Decimal(1))


NOTHING = Computed("n/a", ZERO, FALSE)
Node = TypeVar("Node", Condition, Amount)


def all_of(operands: Iterable[Condition]) -> Condition:
    return _junction(And, operands, TRUE, FALSE)


def any_of(operands: Iterable[Condition]) -> Condition:
    return _junction(Or, operands, FALSE, TRUE)


def _junction(
    kind: type[And | Or], operands: Iterable[Condition], neutral: Condition, decisive: Condition
) -> Condition:
    parts = tuple(operand for operand in operands if operand is not neutral)
    if any(part is decisive for part in parts):
        return decisive
    return kind(parts) if len(parts) > 1 else parts[0] if parts else neutral


def implication(premise: Condition, conclusion: Condition) -> Condition:
    if premise is FALSE or conclusion is TRUE:
        return TRUE
    return conclusion if premise is TRUE else Implies(premise, conclusion)


def only_if(condition: Condition, amount: Amount, otherwise: Amount) -> Amount:
    return (
        amount if condition is TRUE else otherwise if condition is FALSE else If(condition, amount, otherwise)
    )


def negation(condition: Condition) -> Condition:
    if condition is TRUE or condition is FALSE:
        return FALSE if condition is TRUE else TRUE
    return condition.operand if isinstance(condition, Not) else Not(condition)


def parts_of(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Is() | Same() | Number() | Quantity() | Total():
            return ()
        case And() | Or() | Count() | Apply():
            return expression.operands
        case Not():
            return (expression.operand,)
        case Implies() | Iff() | Compare() | Times() | Over():
            return expression.left, expression.right
        case Sum():
            return expression.added + expression.subtracted
        case If():
            return expression.condition, expression.then, expression.otherwise
        case Pick():
            return (expression.place,)
        case Computed():
            return expression.formula, expression.condition
    assert_never(expression)


def with_parts(node: Expression, parts: tuple[Any, ...]) -> Expression:
    match node:
        case Is() | Same() | Number() | Quantity() | Total():
            return node
        case And() | Or() | Count():
            return type(node)(parts)
        case Not() | Implies() | Iff() | Times() | Over() | If():
            return type(node)(*parts)
        case Apply(function):
            return Apply(function, parts)
        case Pick(numbers):
            return Pick(numbers, *parts)
        case Computed(name):
            return Computed(name, *parts)
        case Compare(relation):
            return Compare(relation, *parts)
        case Sum(added):
            return Sum(parts[: len(added)], parts[len(added) :])
    assert_never(node)


def rewritten(expression: Node, change: Callable[[Expression], Expression]) -> Node:
    """The expression with `change` applied to every node, innermost first. A condition must stay one."""
    old = parts_of(expression)
    new = tuple(rewritten(cast(Any, part), change) for part in old)
    return cast(Node, change(expression if all(map(operator.is_, old, new)) else with_parts(expression, new)))


def is_boolean(expression: Expression) -> bool:
    """Whether it does no more than join and count conditions, as the rules of a feature model do."""
    if isinstance(expression, Is):
        return True
    is_plain = isinstance(expression, Not | And | Or | Implies | Iff | Same | Compare | Count | Number)
    return is_plain and all(map(is_boolean, parts_of(expression)))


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
            case Not() | And() | Or() | Implies() | Iff() | Compare():
                pass
            case Number() | Count() | Sum() | Times() | Over() | Apply() | If() | Pick() | Computed():
                pass
            case _:
                assert_never(node)
    return tuple(dict.fromkeys(found))
