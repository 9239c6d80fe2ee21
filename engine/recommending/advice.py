"""Ties a model to a knowledge base by names, and turns its probabilities into valid suggestions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.orders.orders import MISSING, Floats, Positions
from engine.pricing.costs import costs_of
from engine.reasoning.reasoner import Reasoner
from engine.recommending.model import Recommender
from engine.recommending.origin import Correspondence
from engine.recommending.predictor import normalised, totals
from engine.text.wording import listed

_FLOOR = 1e-6  # for a value that the model has never met, such as one added since training
_RARE, _RARE_BY_NET = 0.02, 0.01
_ENOUGH_MATCHING, _ENOUGH_HISTORY = 20, 50
_QUESTIONS_TRIED, _ANSWERS_TRIED = 10, 4


@dataclass(frozen=True, slots=True)
class Suggestion:
    value: str
    probability: float | None  # None for a variable without history


@dataclass(frozen=True)
class Evidence:
    """Of the past orders that share the other choices, how many have each value of one variable."""

    matching: int
    counts: Mapping[str, int]
    has_history: bool = True
    has_orders: bool = True  # false for a net without its private orders

    def sentence(self, value: str, is_rare: bool = False) -> str:
        if not self.has_history:
            return tr("The history says nothing about this.")
        if not self.has_orders:
            return tr("This is an estimate from past orders.")
        if not self.matching:
            return tr("No past order has all of these choices; the estimate comes from similar orders.")
        count = self.counts.get(value, 0)
        if self.matching == 1:
            return (
                tr("The only order like this one has this.")
                if count
                else tr("The only order like this one has another value.")
            )

        if not count:
            return tr("None of the {matching:,} orders like this one has this.", matching=self.matching)
        if is_rare:
            return plural(
                "Only {count:,} of {matching:,} orders like this one has this.",
                "Only {count:,} of {matching:,} orders like this one have this.",
                count,
                matching=self.matching,
            )
        return plural(
            "{count:,} of {matching:,} orders like this one has this.",
            "{count:,} of {matching:,} orders like this one have this.",
            count,
            matching=self.matching,
        )


class Adviser:
    """Not thread-safe, because its reasoner is not. `choices` are always ids of today's knowledge base."""

    def __init__(self, reasoner: Reasoner, recommender: Recommender) -> None:
        self.reasoner, self.recommender = reasoner, recommender
        self._kb, self._layout = reasoner.problem.source.kb, reasoner.layout
        self._correspondence = Correspondence(recommender.origin, self._kb)
        self._today = self._correspondence.positions(recommender.layout)  # by position in the model
        self._refuse_foreign()
        self._kept = np.flatnonzero(self._today != MISSING)
        self._then = np.full(len(self._layout), MISSING)  # by position in the knowledge base
        self._then[self._today[self._kept]] = self._kept
        self._seen = self._spread(recommender.seen.astype(float)) > 0
        self._has_history = (self._layout.counts(self._seen) > 0)[self._layout.owners]

    @cached_property
    def outdated(self) -> list[str]:
        """Sentences that say in what the model is out of date; none if it is not."""
        return self._correspondence.changes()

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
        figures = zip(probabilities[picked].tolist(), self._has_history[picked].tolist(), strict=True)
        return {
            name: Suggestion(value, probability if known else None)
            for (name, value), (probability, known) in zip(
                self._layout.named(picked).items(), figures, strict=True
            )
        }

    def evidence(self, choices: Mapping[str, str], variable: str) -> Evidence:
        span, values = self._layout.span(self._kb.variable(variable).id), self._layout.domains[variable]
        if not self._has_history[span.start]:
            return Evidence(0, {}, has_history=False)
        if not len(self.recommender.orders):
            return Evidence(0, {}, has_orders=False)
        others = np.array([self._kb.position(*c) for c in choices.items() if c[0] != variable], np.intp)
        others = others[self._has_history[others]]
        if not self._seen[others].all():
            return Evidence(0, {})
        model = self.recommender
        counts = model.counter.matching(self._then[others])
        branch = model.layout.span(model.layout.pair(int(self._then[span].max()))[0])
        by_value = zip(values, self._spread(counts)[span].tolist(), strict=True)
        found = {value: round(count) for value, count in sorted(by_value, key=lambda c: -c[1]) if count}
        return Evidence(round(counts[branch].sum()), found)

    def unusual(self, choices: Mapping[str, str]) -> dict[str, str]:
        """The choices that past customers almost never made together with the others, and a sentence each."""
        model = self.recommender
        chosen = self._then[[self._kb.position(*choice) for choice in choices.items()]]
        known = chosen[chosen != MISSING]
        if not len(known):
            return {}
        counts = model.counter.leaving_out(known)
        matching = totals(model.layout, counts)
        by_net: Floats = np.ones(len(model.layout))
        if model.learnt_from >= _ENOUGH_HISTORY and (matching[known] < _ENOUGH_MATCHING).any():
            by_net = model.net.leaving_out(known)
        found = {}
        for position in known.tolist():
            name, value = self._layout.pair(self._today[position])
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
        known = self._then[allowed & ~is_open & self._seen]
        amounts = (self._spread(self.recommender.distribution(known)) + _FLOOR) * allowed
        return normalised(self._layout, amounts), is_open

    def _ranked(self, probabilities: Floats, is_open: NDArray[np.bool_]) -> Positions:
        learnt = np.flatnonzero(is_open & self._has_history)
        learnt = learnt[np.argsort(-probabilities[learnt], kind="stable")]
        return np.concatenate([learnt, self._without_history[is_open[self._without_history]]])

    @cached_property
    def _without_history(self) -> Positions:
        """The cheaper value first, and no before yes."""
        if self._has_history.all():
            return np.zeros(0, np.intp)
        by_cost = costs_of(self._kb).cheapest_first
        return by_cost[~self._has_history[by_cost]]

    def _spread(self, amounts: Floats) -> Floats:
        """From the model's layout to the knowledge base's."""
        return np.append(amounts, 0).take(self._then)

    def _refuse_foreign(self) -> None:
        """Another product's model shares few names with this one; an old model of this one shares most."""
        model = self.recommender
        lost = model.layout.counts((self._today == MISSING) & model.seen) > 0
        same_name = bool(model.origin.product) and model.origin.product == self._kb.product.name
        if (self._today == MISSING).all() or (lost.mean() > 0.5 and not same_name):
            product = f'"{model.origin.product}"' if model.origin.product else tr("another product")
            names = listed((model.layout.names[i] for i in np.flatnonzero(lost)), 4)
            raise InputError(
                tr(
                    "this model was trained for {product}; {kb} has no match for its {names}",
                    product=product,
                    kb=self._kb.title,
                    names=names,
                ),
                file=model.path,
                mend=tr('Train one for this product with "kitwright train".'),
            )
