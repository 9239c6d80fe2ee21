"""Ties a model to a knowledge base by names, and turns its probabilities into valid suggestions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import tr
from engine.orders.context import customer_key
from engine.orders.history import recorded_since
from engine.orders.orders import MISSING, NOBODY, Floats, Orders, Positions, blank_cells
from engine.pricing.costs import costs_of
from engine.reasoning.reasoner import Reasoner
from engine.recommending.alignment import Alignment
from engine.recommending.blend import Blend
from engine.recommending.evidence import Evidence as Evidence
from engine.recommending.model import Recommender
from engine.recommending.novelties import Novelties
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import normalised, totals

_FLOOR = 1e-6  # for a value that the model has never met
_RARE, _RARE_BY_NET = 0.02, 0.01
_ENOUGH_MATCHING, _ENOUGH_HISTORY = 20, 50
_QUESTIONS_TRIED, _ANSWERS_TRIED = 10, 4


@dataclass(frozen=True, slots=True)
class Suggestion:
    value: str
    probability: float | None  # None for a variable without history
    is_new: bool = False  # whether the value was added since training


class Adviser:
    """Suggests values for one configuration, and tells of the orders behind them.

    Not thread-safe, because its reasoner is not. `choices` are always ids of today's knowledge base.
    """

    def __init__(self, reasoner: Reasoner, recommender: Recommender) -> None:
        self.reasoner, self._kb, self._layout = reasoner, reasoner.problem.source.kb, reasoner.layout
        self._aligned, self._customer = Alignment(recommender, self._kb), NOBODY
        self.recommender = recommender.for_product(self._kb) if recommender.computed else recommender
        self.count_in(None)

    @cached_property
    def new_values(self) -> frozenset[tuple[str, str]]:
        """The variable and the value, for each value that was added since training."""
        return frozenset(map(self._layout.pair, np.flatnonzero(self._aligned.is_new).tolist()))

    @cached_property
    def outdated(self) -> list[str]:
        """Sentences that say in what the model is out of date; none if it is not."""
        return self._aligned.correspondence.changes()

    @property
    def customers(self) -> list[str]:
        """The names of those whose orders the model has."""
        return sorted(self.recommender.customers.values(), key=str.casefold)

    def serve(self, customer: str) -> None:
        """From now on, leans on this customer's orders. An unknown name, or none, leans on nobody's."""
        if (key := customer_key(customer)) != self._customer:
            self._customer, self._predictor = key, self._blend.for_customer(key)

    def catch_up(self) -> None:
        """Counts the orders recorded since training. Raises `InputError` if their file cannot be read."""
        self.count_in(recorded_since(self._kb, self.recommender.origin.recorded))

    def count_in(self, recorded: Orders | None) -> None:
        """Counts these orders beside the model's own, in place of any that were given before."""
        model, aligned = self.recommender, self._aligned
        self._blend: Blend = model
        seen = model.seen
        if recorded:
            added = recorded.translated(model.layout, aligned.stand_in)
            self._blend, seen = model.with_orders(model.orders.plus(added)), seen | (added.popularity > 0)
            if not len(model.orders):  # a few orders must not drown a net that stands for a whole history
                self._blend.net_weight = max(model.net_weight, model.learnt_from**0.5)
        recorded = recorded or Orders.of(self._layout, blank_cells(0, self._layout))
        self._novelties = Novelties(recorded, aligned.is_new, aligned.has_history, aligned.sizes)
        self._has_history = aligned.has_history | self._novelties.is_recorded
        # Whether the model can take a value as known. Its net knows sizes by their number.
        self._telling = aligned.spread(seen * 1.0) > 0
        for name in aligned.sizes.reach:
            self._telling[aligned.sizes.places(name)] = True
        # A recorded value for which the model has no place gets its share of all orders.
        unplaced = recorded.popularity * (aligned.then == MISSING)
        self._floor = _FLOOR + unplaced / (model.learnt_from + recorded.total)
        self._predictor = self._blend.for_customer(self._customer)

    def probabilities(self, choices: Mapping[str, str]) -> Floats:
        """Over the knowledge base's layout: 0 for a value that is ruled out, NaN without history."""
        return np.where(self._has_history, self._outlook(choices)[0], np.nan)

    def ranking(self, choices: Mapping[str, str]) -> Positions:
        """The allowed values of the open variables, in order of confidence."""
        return self._ranked(*self._outlook(choices))

    def suggest(self, choices: Mapping[str, str]) -> dict[str, Suggestion]:
        """A value for each open variable. Together with the choices they are one valid product."""
        probabilities, is_open = self._outlook(choices)
        if not is_open.any():
            return {}
        product = self.reasoner.prefer(choices, self._ranked(probabilities, is_open))
        picked = product[is_open[product]]
        marks = self._has_history[picked].tolist(), self._aligned.is_new[picked].tolist()
        return {
            name: Suggestion(value, probability if known else None, is_new)
            for (name, value), probability, known, is_new in zip(
                self._layout.named(picked).items(), probabilities[picked].tolist(), *marks, strict=True
            )
        }

    def evidence(self, choices: Mapping[str, str], variable: str) -> Evidence:
        span, values = self._layout.span(self._kb.variable(variable).id), self._layout.domains[variable]
        if not self._has_history[span.start]:
            return Evidence(0, {}, has_history=False)
        model, aligned, news = self.recommender, self._aligned, self._novelties
        others = np.array([self._kb.position(*c) for c in choices.items() if c[0] != variable], np.intp)
        others = others[aligned.has_history[others]]
        counts = news.tally.matching(others)
        matching = counts[span].sum()
        if aligned.has_history[span.start] and (self._telling[others] & ~aligned.is_far[others]).all():
            learnt = model.counter.matching(aligned.stand_in[others])
            matching += totals(model.layout, learnt)[aligned.then[span].max()]
            counts = counts + aligned.spread(learnt)
        own = self._own_orders()
        own_counts = OrderCounts(own, own.counts, aligned.sizes)

        def by_value(amounts: Floats) -> dict[str, int]:
            ranked = np.argsort(-amounts[span], kind="stable")[: np.count_nonzero(amounts[span])]
            return {values[i]: round(amounts[span][i]) for i in ranked.tolist()}

        return Evidence(
            round(matching),
            by_value(counts),
            has_orders=bool(len(model.orders) or matching),
            own_matching=by_value(own_counts.matching(others)),
            own=by_value(own_counts.matching(others[:0])),
            new=frozenset(by_value(aligned.is_new * 1.0)),
        )

    def unusual(self, choices: Mapping[str, str]) -> dict[str, str]:
        """The choices that past customers almost never made together with the others, and a sentence each.

        A new value is never among them, nor a made-to-measure size, nor what this customer has ordered.
        """
        model, aligned = self._blend, self._aligned
        chosen = np.array([self._kb.position(*choice) for choice in choices.items()], np.intp)
        chosen = chosen[aligned.stand_in[chosen] != MISSING]
        known = aligned.stand_in[chosen]
        if not len(known):
            return {}
        habits = self._predictor.own.orders.cells if self._predictor.own else known[:0]
        is_measured = (aligned.sizes.high - aligned.sizes.low)[chosen] > 1
        is_exempt = np.isin(known, habits) | is_measured | (aligned.then[chosen] == MISSING)
        counts = model.counter.leaving_out(known)
        matching = totals(model.layout, counts)
        by_net: Floats = np.ones(len(model.layout))
        if self.recommender.learnt_from >= _ENOUGH_HISTORY and (matching[known] < _ENOUGH_MATCHING).any():
            by_net = model.net.leaving_out(known)
        found = {}
        for position in known[~is_exempt].tolist():
            name, value = self._layout.pair(aligned.today[position])
            count, among = round(counts[position]), round(matching[position])
            # Among a hundred equally likely values, none is unusual.
            scale = min(1, 5 / len(self._layout.domains[name]))
            if among * scale >= _ENOUGH_MATCHING and count <= _RARE * scale * among:
                found[name] = Evidence(among, {value: count}).sentence(value, is_rare=True)
            elif among < _ENOUGH_MATCHING and not count and by_net[position] < _RARE_BY_NET * scale:
                found[name] = tr("Customers with similar choices almost never took this.")
        return found

    def next_question(self, choices: Mapping[str, str]) -> str | None:
        """The open variable whose answer is expected to leave the least doubt about all the open ones."""
        probabilities, is_open = self._outlook(choices)
        doubts = self._doubts(probabilities)
        candidates = np.flatnonzero(self._layout.counts(is_open))
        candidates = candidates[np.argsort(-doubts[candidates], kind="stable")]
        basic = [i for i in candidates.tolist() if self._kb.variables[self._layout.names[i]].basic]
        tried = dict.fromkeys([*candidates[:_QUESTIONS_TRIED].tolist(), *basic[:_QUESTIONS_TRIED]])

        def doubt_left(name: str) -> float:
            shares, values = probabilities[self._layout.span(name)], self._layout.domains[name]
            answers = [i for i in np.argsort(-shares, kind="stable")[:_ANSWERS_TRIED].tolist() if shares[i]]
            left = [self._doubts(self._outlook({**choices, name: values[i]})[0]).sum() for i in answers]
            return float(np.average(left, weights=shares[answers]))

        return min((self._layout.names[i] for i in tried), key=doubt_left, default=None)

    def _doubts(self, probabilities: Floats) -> Floats:
        """For each variable, the chance that two customers would differ in it."""
        doubts: Floats = 1 - np.add.reduceat(probabilities**2, self._layout.starts[:-1])
        return doubts

    def _outlook(self, choices: Mapping[str, str]) -> tuple[Floats, NDArray[np.bool_]]:
        """Each value's probability (even, without history), and whether it is allowed and still open."""
        allowed = self.reasoner.allowed(choices)
        is_open = allowed & (self._layout.counts(allowed) > 1)[self._layout.owners]
        # Forced values count as known: they carry the choices of variables that have no history.
        settled = allowed & ~is_open
        predicted = self._predictor.distribution(self._aligned.stand_in[settled & self._telling])
        amounts = self._aligned.interpolated(predicted) + self._floor
        probabilities, known = (
            normalised(self._layout, amounts * allowed),
            settled & self._aligned.has_history,
        )
        return self._novelties.shared_out(
            probabilities, allowed, np.flatnonzero(known), self._customer
        ), is_open

    def _own_orders(self) -> Orders:
        """The customer's, learnt and recorded, over the knowledge base's layout."""
        learnt = self.recommender.orders.of_customer(self._customer).translated(
            self._layout, self._aligned.today
        )
        return learnt.plus(self._novelties.recorded.of_customer(self._customer))

    def _ranked(self, probabilities: Floats, is_open: NDArray[np.bool_]) -> Positions:
        learnt = np.flatnonzero(is_open & self._has_history)
        learnt = learnt[np.argsort(-probabilities[learnt], kind="stable")]
        if self._has_history.all():
            return learnt
        by_cost = costs_of(self._kb).cheapest_first  # the cheaper value first, and no before yes
        return np.concatenate([learnt, by_cost[(is_open & ~self._has_history)[by_cost]]])
