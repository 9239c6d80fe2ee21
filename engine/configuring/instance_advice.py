"""Suggestions for an assembled product: each instance's come from its component's own model."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.compiling.compiler import compiled
from engine.configuring.instances import certain_instances
from engine.knowledge.knowledge_base import Instance
from engine.orders.orders import Floats, Positions
from engine.pricing.costs import costs_of
from engine.reasoning.reasoner import Choices, Reasoner
from engine.recommending.advice import Adviser, Evidence, Suggestion
from engine.recommending.model import Recommender

_REMEMBERED = 512


class _Opinion(NamedTuple):
    """Of a component's model, over the component's layout."""

    probabilities: Floats
    suggested: Positions


class InstanceAdviser:
    """Answers as an `Adviser` does. The product's own, if any, speaks for what no component's does."""

    def __init__(self, reasoner: Reasoner, own: Adviser | None, models: Mapping[Path, Recommender]) -> None:
        """`models` are by the paths that the components name."""
        self.reasoner, self._own, self._kb = reasoner, own, reasoner.problem.source.kb
        self._advisers: dict[int, Adviser] = {}
        for kb in (component.kb for component in self._kb.components.values()):
            if kb.model_path and kb.model_path in models and id(kb) not in self._advisers:
                self._advisers[id(kb)] = Adviser(
                    Reasoner(compiled(kb), reasoner.progress), models[kb.model_path]
                )
        self._all = [*filter(None, [own]), *self._advisers.values()]
        self._advised = {
            each: self._advisers[id(each.component.kb)]
            for each in self._kb.instances.values()
            if id(each.component.kb) in self._advisers
        }
        self._opinions: dict[tuple[int, frozenset[tuple[str, str]]], _Opinion] = {}

    @property
    def outdated(self) -> list[str]:
        return [sentence for adviser in self._all for sentence in adviser.outdated]

    @property
    def customers(self) -> list[str]:
        return sorted({name for adviser in self._all for name in adviser.customers}, key=str.casefold)

    @cached_property
    def new_values(self) -> frozenset[tuple[str, str]]:
        theirs = (
            (self._asked(each, name), value)
            for each, a in self._advised.items()
            for name, value in a.new_values
        )
        return frozenset(theirs).union(self._own.new_values if self._own else ())

    def serve(self, customer: str) -> None:
        self._opinions.clear()
        for adviser in self._all:
            adviser.serve(customer)

    def catch_up(self) -> None:
        self._opinions.clear()
        for adviser in self._all:
            adviser.catch_up()

    def probabilities(self, choices: Choices) -> Floats:
        return self._outlook(choices)[0]

    def ranking(self, choices: Choices) -> Positions:
        """The product's own values come first, since they and the counts decide what instances can have."""
        return self._ranked(choices, *self._outlook(choices))

    def _ranked(self, choices: Choices, probabilities: Floats, suggested: Positions) -> Positions:
        layout = self._kb.layout
        learnt = np.flatnonzero(probabilities > 0)
        learnt = learnt[np.argsort(-probabilities[learnt], kind="stable")]
        ranking = np.concatenate([suggested, learnt, self._by_cost])
        ranking = ranking[np.argsort(self._turns[layout.owners[ranking]], kind="stable")]
        ranking = ranking[np.sort(np.unique(ranking, return_index=True)[1])]
        allowed = self.reasoner.allowed(choices)
        is_open = allowed & ((layout.counts(allowed) > 1) & (self._turns < 3))[layout.owners]
        return np.asarray(ranking[is_open[ranking]])

    def suggest(self, choices: Choices) -> dict[str, Suggestion]:
        probabilities, suggested = self._outlook(choices)
        if not len(ranking := self._ranked(choices, probabilities, suggested)):
            return {}
        product = self.reasoner.prefer(choices, ranking)
        picked = product[np.isin(product, ranking)]
        return {
            name: Suggestion(value, None if np.isnan(share) else share, (name, value) in self.new_values)
            for (name, value), share in zip(
                self._kb.layout.named(picked).items(), probabilities[picked].tolist(), strict=True
            )
        }

    def evidence(self, choices: Choices, variable: str) -> Evidence:
        found = self._own.evidence(choices, variable) if self._own else Evidence(0, {}, has_history=False)
        if self._kb.instance_of(variable) or not found.has_history:
            for instance, adviser in self._advised.items():
                for inner in instance.component.kb.variables:
                    if self._asked(instance, inner) == variable:
                        return adviser.evidence(self._given(instance, choices), inner)
        return found

    def unusual(self, choices: Choices) -> dict[str, str]:
        found = self._own.unusual(choices) if self._own else {}
        for instance, adviser in self._certain(choices):
            if instance.values_in(choices):
                found |= {
                    self._asked(instance, n): text
                    for n, text in adviser.unusual(self._given(instance, choices)).items()
                }
        return found

    def next_question(self, choices: Choices) -> str | None:
        """The first instance that has anything open asks, and then the product."""
        settled = self._kb.layout.settled(self.reasoner.allowed(choices))
        for instance, adviser in self._certain(choices):
            if name := adviser.next_question(self._given(instance, settled)):
                return self._asked(instance, name)
        return next(iter(self._kb.layout.named(self.ranking(choices)[:1])), None)

    def _certain(self, choices: Choices) -> Iterator[tuple[Instance, Adviser]]:
        certain = certain_instances(self._kb, self.reasoner.allowed(choices))
        return ((each, self._advised[each]) for each in certain if each in self._advised)

    def _asked(self, instance: Instance, inner: str) -> str:
        return self._kb.shared.get(name := instance.name(inner), name)

    def _given(self, instance: Instance, values: Choices) -> dict[str, str]:
        """What the component's model is told, in its own names."""
        kb = instance.component.kb
        given = ((name, values.get(self._asked(instance, name))) for name in kb.variables)
        return {name: value for name, value in given if value and kb.layout.has(name, value)}

    @cached_property
    def _by_cost(self) -> Positions:
        return costs_of(self._kb).cheapest_first

    @cached_property
    def _turns(self) -> Positions:
        """For each variable: 0 if it is shared, 1 for a count, 2 for the rest, and 3 if it is never asked."""
        kb, shared = self._kb, set(self._kb.shared.values())
        return np.array(
            [
                3 if n in kb.shared else 0 if n in shared else 1 if n in kb.components else 2
                for n in kb.variables
            ]
        )

    @cached_property
    def _places(self) -> dict[Instance, Positions]:
        """For each of the component's positions, the product's where it is asked, or -1."""
        layout, found = self._kb.layout, {}
        for instance in self._advised:
            domains = instance.component.kb.layout.domains
            pairs = (
                (self._asked(instance, name), value) for name, values in domains.items() for value in values
            )
            found[instance] = np.array(
                [layout.position(*pair) if layout.has(*pair) else -1 for pair in pairs]
            )
        return found

    def _outlook(self, choices: Choices) -> tuple[Floats, Positions]:
        """Each value's probability, and what each instance would suggest if it were alone."""
        layout, allowed = self._kb.layout, self.reasoner.allowed(choices)
        settled, suggested = layout.settled(allowed), [np.zeros(0, np.intp)]
        shares = self._own.probabilities(choices) if self._own else np.full(len(layout), np.nan)
        for instance, adviser in self._advised.items():
            count = layout.span(instance.component.id)
            if allowed[count][
                max(instance.number - instance.component.least, 0) : instance.component.most
                - instance.component.least
                + 1
            ].any():
                opinion, places = (
                    self._opinion(adviser, self._given(instance, settled)),
                    self._places[instance],
                )
                is_free = (self._turns[layout.owners[places]] > 0) | np.isnan(shares[places])
                is_taken = (places >= 0) & is_free & ~np.isnan(opinion.probabilities)
                shares[places[is_taken]] = opinion.probabilities[is_taken]
                suggested.append(places[opinion.suggested[is_taken[opinion.suggested]]])
        shares = shares * allowed
        totals = np.add.reduceat(np.nan_to_num(shares), layout.starts[:-1])[layout.owners]
        return shares / np.where(totals > 0, totals, 1), np.concatenate(suggested)

    def _opinion(self, adviser: Adviser, given: dict[str, str]) -> _Opinion:
        """Instances with the same values get the same, so those that are still untouched cost one."""
        if (key := (id(adviser), frozenset(given.items()))) not in self._opinions:
            if len(self._opinions) > _REMEMBERED:
                self._opinions.clear()
            adviser.reasoner.progress = self.reasoner.progress
            values = {name: suggestion.value for name, suggestion in adviser.suggest(given).items()}
            positions = np.array(adviser.reasoner.layout.positions(values), np.intp)
            self._opinions[key] = _Opinion(adviser.probabilities(given), positions)
        return self._opinions[key]
