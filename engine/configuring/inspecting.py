"""What there is to say about one question: why a value stands as it does, the evidence, and the prices."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

import numpy as np

from engine.base.messages import tr
from engine.configuring.arranging import Objection
from engine.configuring.questions import Answer, Question
from engine.configuring.reasons import Reason, reasons
from engine.pricing.bill import UnitPrice
from engine.reasoning.explaining import Explanation
from engine.reasoning.repairing import Repair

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
    likeliest: list[tuple[Answer, float]]  # with their probabilities


@dataclass(frozen=True)
class CheapestTotal:
    """The cheapest product that can still be reached with each answer; `rise` counts from the best."""

    answer: Answer
    price: UnitPrice
    rise: Decimal


@dataclass(frozen=True)
class Refusal:
    """Why instances cannot be rearranged as asked, and how they could."""

    why: Why
    repairs: list[Repair]


def refusal(configurator: "Configurator", objection: Objection) -> Refusal:
    kb, found = configurator.kb, objection.explanation
    choices = [kb.phrase(*pair) for pair in (*found.choices.items(), *found.wish.items())]
    return Refusal(Why(choices, reasons(kb, found), False), objection.repairs())


def _others(configurator: "Configurator", question: Question) -> dict[str, str]:
    own = set(question.variables)
    return {name: value for name, value in configurator.choices.items() if name not in own}


def alternatives(configurator: "Configurator", question: Question) -> list[Answer]:
    """The answers that would be possible if the question's own choice were retracted."""
    allowed = configurator.reasoner.alternatives(configurator.choices, question.variables)
    return [answer for answer in question.answers if allowed[configurator.kb.layout.position(*answer)]]


def why(configurator: "Configurator", question: Question, answer: Answer) -> Why | None:
    """None unless the answer is ruled out or forced."""
    kb, (name, value) = configurator.kb, answer
    found: Explanation | None = configurator.why_not(name, value, despite=set(question.variables))
    is_forced = found is None and name not in configurator.choices
    if is_forced and configurator.is_possible({**configurator.choices, name: value}):
        found = configurator.why(name)
    if found is None:
        return None
    return Why([kb.phrase(*pair) for pair in found.choices.items()], reasons(kb, found), is_forced)


def support(configurator: "Configurator", question: Question, answer: Answer) -> Support | None:
    """What the history says, given the other choices. None without a model."""
    if configurator.kb.defaults.get(answer.variable) == answer.value:
        return Support(tr("This is the house standard."), [])
    if configurator.adviser is None:
        return None
    others, (name, value) = _others(configurator, question), answer
    standards = configurator.completer.standards(configurator.choices)
    others |= {other: v for other, v in standards.items() if other not in question.variables}
    answers = [configurator.kb.layout.position(*each) for each in question.answers]
    shares = np.nan_to_num(configurator.adviser.probabilities(others)[answers])
    best = [i for i in np.argsort(-shares, kind="stable")[:_RUNNERS_UP].tolist() if shares[i] > 0]
    sentence = configurator.adviser.evidence(others, name).sentence(value)
    return Support(sentence, [(question.answers[i], float(shares[i])) for i in best])


def cheapest_totals(configurator: "Configurator", question: Question) -> list[CheapestTotal]:
    """For the possible answers; of a very long list, for an even spread of them from first to last."""
    others, possible = _others(configurator, question), alternatives(configurator, question)
    if len(possible) > _PRICED_ANSWERS and configurator.kb.variables[question.variables[0]].is_numeric:
        possible = [possible[i] for i in np.linspace(0, len(possible) - 1, 7, dtype=int)]
    prices = {p: configurator.completer.cheapest_total(others | dict([p])) for p in possible}
    best = min(prices.values(), key=lambda price: (len(price.on_request), price.amount), default=None)
    return [CheapestTotal(p, price, price.amount - best.amount) for p, price in prices.items() if best]
