"""Finish it for me: the likeliest or the cheapest product, and what each value does to the cheapest total."""

from collections.abc import Collection
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from engine.base.errors import InputError, KitwrightError
from engine.knowledge.variables import NOT_APPLICABLE
from engine.pricing.bill import UnitPrice, bill
from engine.pricing.costs import costs_of
from engine.reasoning.optimising import Optimiser
from engine.reasoning.reasoner import Choices, Positions, Reasoner
from engine.text.money import money

if TYPE_CHECKING:
    from engine.recommending.advice import Adviser


class OverBudget(KitwrightError):
    def __init__(self, budget: Decimal, least: Decimal, currency: str) -> None:
        super().__init__(
            f"No product with these choices costs {money(budget, currency)} or less. "
            f"The cheapest costs {money(least, currency)}."
        )
        self.least = least


class Completer:
    def __init__(self, reasoner: Reasoner, adviser: "Adviser | None") -> None:
        self._reasoner, self._adviser, self._kb = reasoner, adviser, reasoner.kb

    @cached_property
    def _optimiser(self) -> Optimiser:
        return Optimiser(self._reasoner, costs_of(self._kb))

    def _ranking(self, choices: Choices) -> Positions:
        """By the recommender; where that knows nothing, the cheaper value first, and no before yes."""
        plain = self._optimiser.by_cost
        if not self._adviser:
            return plain
        learnt = self._adviser.ranking(choices)
        return np.concatenate([learnt, plain[~np.isin(plain, learnt)]])

    def complete(self, choices: Choices, cheapest: bool, budget: Decimal | None) -> dict[str, str]:
        kb, ranking = self._kb, self._ranking(choices)
        if budget is not None and not budget.is_finite():
            raise InputError("a budget must be a number")
        if cheapest or budget is not None:
            least = kb.layout.named(self._optimiser.cheapest(choices))
            if budget is not None and (amount := bill(kb, least).price.amount) > budget:
                raise OverBudget(budget, amount, kb.product.currency)
            if budget is not None and not cheapest:
                spare = budget - (kb.product.base_price or 0)
                least = kb.layout.named(self._optimiser.within(choices, ranking, spare))
            # Whatever has no price is still free to be the likeliest.
            choices = {**choices, **{name: v for name, v in least.items() if kb.variables[name].is_priced}}
        return kb.layout.named(self._reasoner.prefer(choices, ranking))

    def cheapest_total(self, choices: Choices) -> UnitPrice:
        return bill(self._kb, self._kb.layout.named(self._optimiser.cheapest(choices))).price

    def replacements(self, choices: Choices, given_up: Collection[str]) -> dict[str, str]:
        """New values for the variables given up: a number moves as little as it can, others by rank."""
        kb, layout = self._kb, self._kb.layout
        kept = {name: value for name, value in choices.items() if name not in given_up}
        is_forced = all(len(kb.variables[name].values) == 2 for name in given_up)
        ranking = np.arange(len(layout)) if is_forced else self._ranking(kept)
        wishes = []
        for name in given_up:
            span, old = layout.span(name), choices[name]
            own = ranking[(ranking >= span.start) & (ranking < span.stop)].tolist()
            own.remove(layout.position(name, old))
            if kb.variables[name].is_numeric and old != NOT_APPLICABLE:
                own = [p for _, p in sorted((_distance(layout.values[p], old), p) for p in own)]
            wishes += own
        if is_forced:
            return layout.named(wishes)
        product = layout.named(self._reasoner.prefer(kept, np.array(wishes, np.intp)))
        return {name: product[name] for name in given_up}


def _distance(value: str, old: str) -> Decimal:
    return Decimal("Infinity") if value == NOT_APPLICABLE else abs(Decimal(value) - Decimal(old))
