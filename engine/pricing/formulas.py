"""What computed values, charges and parts come to, as far as the settled values tell."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from re import Match
from typing import Any

from engine.base.messages import figure
from engine.compiling.compiler import compiled, flat_amount, flat_condition
from engine.compiling.evaluation import Evaluation
from engine.compiling.intervals import bounds_of
from engine.compiling.lookups import UNKNOWN, Lookups
from engine.knowledge.formulas import PLACEHOLDER, QUANTITY, ChargeFormula, ComputedValue
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.languages import in_language
from engine.knowledge.variables import Variable
from engine.text.money import currency_digits
from engine.text.numbers import EXACT

OPEN = "–"


def charged(kb: KnowledgeBase, charge: ChargeFormula, quantity: int) -> x.Amount:
    """A charge where it applies, rounded to the currency's unit, for a position of this quantity."""
    coin = x.Number(Decimal(1).scaleb(-currency_digits(kb.product.currency)))
    amount: x.Amount = x.Computed(charge.id, x.Apply("round", (charge.amount, coin)), charge.condition)
    if quantity == 1:
        return amount
    return x.rewritten(amount, lambda node: x.Number(Decimal(quantity)) if node is QUANTITY else node)


class _Narrowed(dict[str, Variable]):
    """Variables that have only the value at hand, which spares tabulating a long range."""

    def __init__(self, variables: Mapping[str, Variable], values: Mapping[str, str]) -> None:
        self._variables, self._values = variables, values

    def __missing__(self, name: str) -> Variable:
        variable = self._variables[name]
        return self.setdefault(name, replace(variable, values=(self._values.get(name, variable.values[0]),)))


class Calculator:
    """Evaluates formulas on some values. What needs a value that is not among them is None."""

    def __init__(
        self, kb: KnowledgeBase, values: Mapping[str, str], texts: Mapping[str, str] | None = None
    ) -> None:
        self._kb, self._values, self._texts = kb, values, texts or {}
        lookups = Lookups(_Narrowed(kb.variables, values))
        self._evaluation = Evaluation(
            lookups, lambda name: 0 if name in values else UNKNOWN, has_unknowns=True
        )

    def holds(self, condition: x.Condition) -> bool | None:
        return self._holds(flat_condition(condition, self._kb.variables))

    def _holds(self, flat: x.Condition) -> bool | None:
        truth = -1 if flat is x.FALSE else self._evaluation.truth(flat)
        return bool(truth > 0) if truth else None

    def number(self, amount: x.Amount) -> Decimal | None:
        """None also for `n/a` and after a division by zero. A fraction that never ends has 28 digits."""
        return self.result(amount)[1]

    def result(self, amount: x.Amount) -> tuple[bool, Decimal | None]:
        """Whether the amount may apply, and its `number`."""
        if (flat := self._kb.derived.get(amount)) is None:
            flat = self._kb.derived[amount] = flat_amount(amount, self._kb.variables)
        value, is_missing, divides_by_zero = flat
        if (missing := self._holds(is_missing)) is not False or self._holds(divides_by_zero) is not False:
            return not missing, None
        known = self._taken_branches(value)
        return True, None if known is None else _decimal(self._evaluation.amount(known).each()[0])

    def _taken_branches(self, node: x.Expression) -> Any:
        """Without the branches that are not taken. None if what remains needs a value that is not known."""
        if isinstance(node, x.If):
            holds = self._holds(node.condition)
            if holds is None and (condition := self._taken_branches(node.condition)):
                holds = self._holds(condition)
            return None if holds is None else self._taken_branches(node.then if holds else node.otherwise)
        parts = []
        for part in x.parts_of(node):
            parts.append(self._taken_branches(part))
            if parts[-1] is None:
                return None
        if parts:
            return x.with_parts(node, tuple(parts))
        return node if self._values.keys() >= set(x.variables_in(node)) else None

    def shown(self, value: ComputedValue) -> str:
        number = self.number(value.node)
        return OPEN if number is None else as_shown(value, number)

    def reach(self, amount: x.Amount) -> tuple[Decimal, Decimal]:
        """Bounds that hold whatever the open variables are, by arithmetic alone."""
        flat = flat_amount(amount, self._kb.variables).value
        variables = {name: self._kb.variables[name] for name in x.variables_in(flat)}
        variables |= {
            n: replace(v, values=(self._values[n],)) for n, v in variables.items() if n in self._values
        }
        low, high = bounds_of(
            compiled(
                KnowledgeBase(
                    {n: replace(v, condition=None, group="", mandatory=False) for n, v in variables.items()}
                )
            ),
            flat,
        )
        return (Decimal(low), Decimal(high)) if low <= high else (Decimal("-Infinity"), Decimal("Infinity"))

    def can_fill(self, text: str) -> bool:
        """Whether the values behind its `{name}`s are settled."""
        kb, names = self._kb, PLACEHOLDER.findall(text)
        inputs = (x.variables_in(kb.computed[name].node) for name in names if name in kb.computed)
        return self._values.keys() >= {name for name in names if name in kb.variables}.union(*inputs)

    def label(self, text: str) -> str:
        """With each `{name}` as people read it."""
        return PLACEHOLDER.sub(lambda found: self._filling(found, is_id=False), in_language(text))

    def part_number(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda found: self._filling(found, is_id=True), text)

    def _filling(self, found: Match[str], is_id: bool) -> str:
        kb, name = self._kb, found[1]
        if name in kb.variables and name in self._values:
            return self._values[name] if is_id else kb.variables[name].spoken(self._values[name])
        if name in kb.computed:
            number = self.number(kb.computed[name].node)
            return f"{number:f}" if is_id and number is not None else self.shown(kb.computed[name])
        return self._texts.get(name, OPEN) if name in kb.texts or name in kb.variables else found[0]


def as_shown(value: ComputedValue, number: Decimal) -> str:
    """With its digits and its unit."""
    with localcontext(EXACT):
        rounded = number.quantize(
            Decimal(1).scaleb(-(4 if value.digits is None else value.digits)), ROUND_HALF_UP
        )
        return (
            f"{figure(rounded.normalize() if value.digits is None else rounded, ',f')} {value.unit}".rstrip()
        )


def _decimal(number: Fraction) -> Decimal:
    with localcontext(prec=max(28, len(str(number.numerator)) + 8)):
        return Decimal(number.numerator) / number.denominator
