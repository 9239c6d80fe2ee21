"""Finish it for me: the likeliest or the cheapest product, and what each value does to the cheapest total."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from engine.base.errors import InputError, KitwrightError
from engine.base.messages import tr
from engine.configuring.instances import certain_instances
from engine.knowledge.variables import NOT_APPLICABLE
from engine.pricing.bill import UnitPrice, bill
from engine.pricing.costs import costs_of
from engine.reasoning.optimising import Optimiser
from engine.reasoning.reasoner import Choices, Positions, Reasoner
from engine.text.money import money

if TYPE_CHECKING:
    from engine.configuring.instance_advice import InstanceAdviser
    from engine.recommending.advice import Adviser


class OverBudget(KitwrightError):
    def __init__(self, budget: Decimal, least: Decimal, currency: str) -> None:
        super().__init__(
            tr(
                "No product with these choices costs {amount} or less. The cheapest costs {other_amount}.",
                amount=money(budget, currency),
                other_amount=money(least, currency),
            )
        )
        self.least = least


class Completer:
    def __init__(self, reasoner: Reasoner, adviser: "Adviser | InstanceAdviser | None") -> None:
        self._reasoner, self._adviser, self._kb = reasoner, adviser, reasoner.problem.source.kb

    @cached_property
    def _optimiser(self) -> Optimiser:
        return Optimiser(self._reasoner, costs_of(self._kb))

    def _ranking(self, choices: Choices) -> Positions:
        """The house standard, then by the recommender; else the cheaper value first, and no before yes."""
        ranking = self._optimiser.by_cost
        standards = self.standards(choices)
        learnt: Positions | list[int] = (
            self._adviser.ranking({**choices, **standards}) if self._adviser else []
        )
        for first in (learnt, self._kb.layout.positions(standards)):
            if len(first):
                ranking = np.concatenate([first, ranking[~np.isin(ranking, first)]])
        return ranking

    def standards(self, choices: Choices) -> dict[str, str]:
        """The defaults of unchosen variables that fit the choices and the defaults before them.

        An instance's default never brings further instances about, unless it is the default of a count.
        """
        kb = self._kb
        waiting = {name: value for name, value in kb.defaults.items() if name not in choices}
        taken = self._fitting(choices, {n: waiting.pop(n) for n in list(waiting) if not kb.owners[n]})
        while waiting:
            certain = certain_instances(kb, self._reasoner.allowed({**choices, **taken}))
            present = {each.id for each in certain}
            turn = {name: waiting.pop(name) for name in list(waiting) if kb.owners[name] in present}
            counts = {
                each.component.id: str(each.number) for each in certain if each.component.id not in turn
            }
            found = self._fitting({**choices, **taken}, counts | turn)
            taken |= {name: value for name, value in found.items() if name in turn}
            if kb.components.keys().isdisjoint(turn):
                break
        return taken

    def _fitting(self, choices: Choices, wishes: Mapping[str, str]) -> dict[str, str]:
        """Each wish that fits the choices and the wishes before it."""
        if not wishes:
            return {}
        layout = self._kb.layout
        product = layout.named(self._reasoner.prefer(choices, np.array(layout.positions(wishes), np.intp)))
        return {name: value for name, value in wishes.items() if product[name] == value}

    def complete(self, choices: Choices, cheapest: bool, budget: Decimal | None) -> dict[str, str]:
        kb, ranking = self._kb, self._ranking(choices)
        if budget is not None and not budget.is_finite():
            raise InputError(tr("a budget must be a number"))
        if cheapest or budget is not None:
            least = kb.layout.named(self._optimiser.cheapest(choices))
            if budget is not None and (amount := bill(kb, least).price.amount) > budget:
                raise OverBudget(budget, amount, kb.product.currency)
            if budget is not None and not cheapest:
                least = kb.layout.named(self._optimiser.within(choices, ranking, budget))
            # Whatever has no price is still free to be the likeliest.
            choices = {**choices, **{name: v for name, v in least.items() if name in kb.price_inputs}}
        return kb.layout.named(self._reasoner.prefer(choices, ranking))

    def cheapest_total(self, choices: Choices) -> UnitPrice:
        return bill(self._kb, self._kb.layout.named(self._optimiser.cheapest(choices))).price

    def nearest_replacement(self, choices: Choices, given_up: Collection[str]) -> dict[str, str]:
        """New values for the variables given up: a number moves as little as it can, others by rank."""
        kb, layout = self._kb, self._kb.layout
        ranked = {name: [v for v in kb.variables[name].values if v != choices[name]] for name in given_up}
        if all(len(values) == 1 for values in ranked.values()):
            return {name: values[0] for name, values in ranked.items()}
        kept = {name: value for name, value in choices.items() if name not in given_up}
        rank = np.argsort(self._ranking(kept))
        for name, values in ranked.items():
            if kb.variables[name].is_numeric and choices[name] != NOT_APPLICABLE:
                ranked[name] = nearest_first(values, Decimal(choices[name]))
            else:
                values.sort(key={value: rank[layout.position(name, value)] for value in values}.__getitem__)
        return self._first_that_fit(kept, ranked)

    def replacements(self, kept: Choices, ranked: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
        for name in islice(ranked, 1):
            allowed = self._reasoner.allowed(kept)
            for value in ranked[name]:
                if allowed[self._kb.layout.position(name, value)]:
                    yield self._first_that_fit(kept, {**ranked, name: [value]})

    def _first_that_fit(self, kept: Choices, ranked: Mapping[str, Sequence[str]]) -> dict[str, str]:
        layout = self._kb.layout
        wishes = [layout.position(name, value) for name, values in ranked.items() for value in values]
        product = layout.named(self._reasoner.prefer(kept, np.array(wishes, np.intp)))
        return {name: product[name] for name in ranked}


def nearest_first(values: Iterable[str], number: Decimal) -> list[str]:
    """Values of a numeric variable by their distance from a number, with `n/a` last."""
    far = Decimal("Infinity")
    return sorted(values, key=lambda value: far if value == NOT_APPLICABLE else abs(Decimal(value) - number))
