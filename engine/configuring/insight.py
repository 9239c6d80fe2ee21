"""What there is to say about one question: why a value stands as it does, the evidence, and the prices."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from engine.configuring.outline import Question
from engine.pricing.bill import UnitPrice
from engine.reasoning.explaining import Explanation, Reason, reasons

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

_RUNNERS_UP, _PRICED_ANSWERS = 4, 25


@dataclass(frozen=True)
class Why:
    choices: list[str]
    reasons: list[Reason]
    is_forced: bool


@dataclass(frozen=True)
class Support:
    sentence: str
    likeliest: list[tuple[int, float]]  # positions and their probabilities


@dataclass(frozen=True)
class Totals:
    """The cheapest product that can still be reached with each answer; `rise` counts from the best."""

    position: int
    price: UnitPrice
    rise: Decimal


def _others(configurator: "Configurator", question: Question) -> dict[str, str]:
    own = set(question.variables)
    return {name: value for name, value in configurator.choices.items() if name not in own}


def why(configurator: "Configurator", question: Question, position: int) -> Why | None:
    """None unless the answer is ruled out or forced."""
    kb = configurator.kb
    name, value = kb.layout.pair(position)
    found: Explanation | None = configurator.why_not(name, value, despite=set(question.variables))
    is_forced = found is None and name not in configurator.choices
    if is_forced and configurator.reasoner.allowed(configurator.choices)[position]:
        found = configurator.why(name)
    if found is None:
        return None
    return Why([kb.phrase(*pair) for pair in found.choices.items()], reasons(kb, found), is_forced)


def support(configurator: "Configurator", question: Question, position: int) -> Support | None:
    """What the history says, given the other choices. None without a model."""
    if configurator.adviser is None:
        return None
    others, (name, value) = _others(configurator, question), configurator.kb.layout.pair(position)
    answers = np.array(question.answers)
    shares = np.nan_to_num(configurator.adviser.probabilities(others)[answers])
    best = [i for i in np.argsort(-shares, kind="stable")[:_RUNNERS_UP].tolist() if shares[i] > 0]
    sentence = configurator.adviser.evidence(others, name).sentence(value)
    return Support(sentence, [(int(answers[i]), float(shares[i])) for i in best])


def cheapest_totals(configurator: "Configurator", question: Question) -> list[Totals]:
    """For the possible answers; of a very long list, for an even spread of them from first to last."""
    others, layout = _others(configurator, question), configurator.kb.layout
    allowed = configurator.reasoner.alternatives(others, question.variables)
    possible = [position for position in question.answers if allowed[position]]
    if len(possible) > _PRICED_ANSWERS and configurator.kb.variables[question.variables[0]].is_numeric:
        possible = [possible[i] for i in np.linspace(0, len(possible) - 1, 7, dtype=int)]
    prices = {p: configurator.completer.cheapest_total(others | dict([layout.pair(p)])) for p in possible}
    best = min(prices.values(), key=lambda price: (len(price.on_request), price.amount), default=None)
    return [Totals(p, price, price.amount - best.amount) for p, price in prices.items() if best]
