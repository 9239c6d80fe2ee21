"""COOM's formulas as expressions over the product's variables.

A path may lead to several instances. Outside an aggregate, a formula is then read once for each combination
of its paths' instances, and says nothing of a combination in which one is absent.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import reduce
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias, cast

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.coom.parsing import AGGREGATES, RELATIONS
from engine.formats.coom.structures import ROOT, Place, Structures
from engine.formats.coom.syntax import BOOL, NUMBER, FeaturePath, Formula, Operation
from engine.knowledge.language import aggregates
from engine.knowledge.language import expressions as x
from engine.knowledge.language.scope import presence
from engine.knowledge.variables import NO, NOT_APPLICABLE, YES

_TRUTHS = {YES: "True", NO: "False"}
_HIGHEST_POWER = 8


class Column(NamedTuple):
    """A variable, or one of its attributes, with what each of its values is called there."""

    variable: str
    names: Mapping[str, str]
    amount: x.Amount | None = None  # if the names are numbers

    def values(self, *names: str) -> tuple[str, ...]:
        spelt = {name.capitalize() for name in names} if self.names is _TRUTHS else set(names)
        return tuple(value for value, name in self.names.items() if name in spelt)


class _Constant(NamedTuple):
    name: str


_Meaning: TypeAlias = Column | _Constant | Place | x.Expression


class Reading(NamedTuple):
    """A formula for one combination of instances."""

    exists: x.Condition
    meaning: _Meaning


class Formulas:
    def __init__(self, structures: Structures) -> None:
        self._structures, self._model = structures, structures.model
        self._combined = 0
        self.strangers: dict[str, None] = {}  # names that were compared with what never has them

    def always(self, formula: Formula, place: Place) -> x.Condition:
        return x.all_of(
            x.implication(exists, _condition(each)) for exists, each in self._read(formula, place)
        )

    def ever(self, formula: Formula, place: Place) -> x.Condition:
        return x.any_of(x.all_of([exists, _condition(each)]) for exists, each in self._read(formula, place))

    def columns(self, path: FeaturePath, place: Place) -> list[tuple[x.Condition, Column]]:
        found = self._followed(path, place)
        columns = [(exists, each) for exists, each in found if isinstance(each, Column)]
        if len(columns) < len(found):
            raise InputError(tr('"{path}" is a structure, and has no value', path=path))
        return columns

    def combinations(self, sizes: list[int]) -> None:
        """Counts them against the limit."""
        self._combined += prod(sizes) * len(sizes)
        limits.within(self._combined, limits.ARITHMETIC_EXPANSION // 2, tr("combinations of instances"))

    def _followed(self, path: FeaturePath, place: Place) -> list[Reading]:
        steps = path.steps
        if steps[0] == ("root", None) and "root" not in self._names_in(place.type):
            place, steps = ROOT, steps[1:]
        places = [place]
        for number, (name, index) in enumerate(steps, 1):
            if name not in (known := self._names_in(kind := places[0].type)):
                raise InputError(
                    tr('the path "{path}" leads nowhere', path=path), mend=did_you_mean(name, known)
                )
            if kind not in self._model.structures:
                if number < len(steps) or index:
                    raise InputError(tr('the path "{path}" leads nowhere', path=path))
                return [Reading(each.exists, self._attribute(each, name)) for each in places]
            inner = [self._structures.inside(each, name) for each in places]
            if index is not None and index >= len(inner[0]):
                cause = tr(
                    'the instances of "{name}" have the numbers 0 to {most}',
                    name=name,
                    most=len(inner[0]) - 1,
                )
                raise InputError(cause)
            places = [each for all_ in inner for each in (all_ if index is None else [all_[index]])]
        return [
            Reading(each.exists, each if each.type in self._model.structures else self._column(each))
            for each in places
        ]

    def _names_in(self, kind: str) -> Mapping[str, object]:
        enumeration = self._model.enumerations.get(kind)
        return enumeration.attributes if enumeration else self._model.structures.get(kind, {})

    def _column(self, place: Place) -> Column:
        if place.type == BOOL:
            return Column(place.name, _TRUTHS)
        names = {v: v for v in self._structures.kb.variables[place.name].values if v != NOT_APPLICABLE}
        return Column(place.name, names, x.Quantity(place.name) if place.type == NUMBER else None)

    def _attribute(self, place: Place, name: str) -> Column:
        enumeration = self._model.enumerations[place.type]
        names = {option: attributes[name] for option, attributes in enumeration.options.items()}
        return Column(
            place.name, names, x.Quantity(place.name, name) if enumeration.attributes[name] else None
        )

    def _read(self, formula: Formula, place: Place) -> list[Reading]:
        if isinstance(formula, Decimal):
            return [Reading(x.TRUE, x.Number(formula))]
        if isinstance(formula, FeaturePath):
            name = formula.steps[0][0]
            if formula.steps == ((name, None),) and name not in self._names_in(place.type):
                return [Reading(x.TRUE, _Constant(name))]
            return self._followed(formula, place)
        if formula.operator in AGGREGATES:
            return [Reading(x.TRUE, self._aggregate(formula, place))]
        operands = [self._read(operand, place) for operand in formula.operands]
        self.combinations([len(readings) for readings in operands])
        joined = x.any_of if formula.operator == "+" else x.all_of  # a sum takes what is absent as 0
        return [
            Reading(
                joined(dict.fromkeys(exists for exists, _meaning in each)),
                self._applied(formula.operator, [meaning for _exists, meaning in each]),
            )
            for each in product(*operands)
        ]

    def _aggregate(self, formula: Operation, place: Place) -> x.Amount:
        paths = cast(tuple[FeaturePath, ...], formula.operands)
        found = [reading for path in paths for reading in self._followed(path, place)]
        if formula.operator == "count":
            return x.Sum(tuple(self._counts(found)))
        if formula.operator == "sum":
            return x.Sum(tuple(_amount(meaning) for _exists, meaning in found))
        terms = [(exists, _amount(meaning)) for exists, meaning in found]
        return aggregates.extreme("min" if formula.operator == "min" else "max", terms)

    def _counts(self, found: list[Reading]) -> Iterator[x.Amount]:
        """All the instances of a component are counted by its variable, which is less work to reason with."""
        kb, by_component = self._structures.kb, defaultdict(list)
        for exists, _meaning in found:
            by_component[exists.variable if isinstance(exists, x.Is) else ""].append(exists)
        for name, conditions in by_component.items():
            component = kb.components.get(name)
            if component and conditions == [
                presence(each, kb.variables[name]) for each in component.instances
            ]:
                yield x.Quantity(name)
            else:
                yield x.Count(tuple(conditions))

    def _applied(self, operator: str, operands: list[_Meaning]) -> x.Expression:
        if operator in ("&&", "||"):
            return (x.all_of if operator == "&&" else x.any_of)(map(_condition, operands))
        if operator == "!":
            return x.negation(_condition(operands[0]))
        if operator in ("=", "!=") and not any(map(_is_number, operands)):
            equal = self._equality(*operands)
            return equal if operator == "=" else x.negation(equal)
        amounts = tuple(map(_amount, operands))
        if operator in RELATIONS:
            return x.Compare(cast(x.Relation, operator), *amounts)
        if operator == "+":
            return x.Sum(amounts)
        if operator == "-":
            return x.Times(x.Number(Decimal(-1)), amounts[0])
        if operator == "^":
            if not (
                isinstance(power := amounts[1], x.Number) and power.value in range(1, _HIGHEST_POWER + 1)
            ):
                raise InputError(tr("a power must be a whole number from 1 to {most}", most=_HIGHEST_POWER))
            self.combinations([int(power.value), sum(1 for _ in x.walk(amounts[0]))])
            return reduce(x.Times, [amounts[0]] * int(power.value))
        return (x.Times if operator == "*" else x.Over)(*amounts)

    def _equality(self, left: _Meaning, right: _Meaning) -> x.Condition:
        if isinstance(left, _Constant) and not isinstance(right, _Constant):
            left, right = right, left
        if not isinstance(left, Column):
            return x.Iff(_condition(left), _condition(right))
        if isinstance(right, _Constant):
            return self.among(left, right.name)
        if not isinstance(right, Column):
            return x.Iff(_condition(left), _condition(right))
        if all(value == name for side in (left, right) for value, name in side.names.items()):
            return x.Same(left.variable, right.variable)
        shared = (name for name in dict.fromkeys(left.names.values()) if right.values(name))
        return x.any_of(x.And((self.among(left, name), self.among(right, name))) for name in shared)

    def among(self, column: Column, *names: str) -> x.Condition:
        """An unknown name that looks like a path is refused. Any other is an option that is never taken."""
        for name in (name for name in names if not column.values(name)):
            if name[:1].islower():
                mend = did_you_mean(name, column.names.values())
                raise InputError(tr('"{name}" is neither an option nor a path', name=name), mend=mend)
            self.strangers[name] = None
        return x.Is(column.variable, values) if (values := column.values(*names)) else x.FALSE


def _is_number(meaning: _Meaning) -> bool:
    return isinstance(meaning, x.Amount) or (isinstance(meaning, Column) and meaning.amount is not None)


def _amount(meaning: _Meaning) -> x.Amount:
    if isinstance(meaning, x.Amount):
        return meaning
    if isinstance(meaning, Column) and meaning.amount:
        return meaning.amount
    raise _misplaced(meaning) or InputError(
        tr("only numbers can be ordered and calculated with"), mend=tr('Use "=" or "!=".')
    )


def _condition(meaning: _Meaning) -> x.Condition:
    if isinstance(meaning, x.Condition):
        return meaning
    if isinstance(meaning, Column) and meaning.names is _TRUTHS:
        return x.Is(meaning.variable)
    if isinstance(meaning, _Constant) and meaning.name.capitalize() in _TRUTHS.values():
        return x.TRUE if meaning.name.capitalize() == _TRUTHS[YES] else x.FALSE
    raise _misplaced(meaning) or InputError(
        tr("a value stands where a condition should"), mend=tr("Compare it with another.")
    )


def _misplaced(meaning: _Meaning) -> InputError | None:
    if isinstance(meaning, Place):
        return InputError(tr('"{path}" is a structure, and has no value', path=meaning.type))
    if isinstance(meaning, _Constant) and meaning.name[:1].islower():
        return InputError(tr('the path "{path}" leads nowhere', path=meaning.name))
    return None
