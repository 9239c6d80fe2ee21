"""Writes the examples' synthetic order histories: `python -m knowledge_bases.synthetic_orders`."""

from collections.abc import Iterator
from math import log
from pathlib import Path
from random import Random

import numpy as np

from engine.base.writing import write_atomically
from engine.compiling.compiler import compiled, flat_condition
from engine.compiling.evaluation import Evaluation
from engine.formats.files import load_knowledge_base
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.expressions import variables_in
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.scope import Scope
from engine.knowledge.variables import NOT_APPLICABLE
from engine.reasoning.reasoner import Reasoner
from knowledge_bases.market_habits import BLIND, CAR, SWITCHGEAR, Market

MARKETS = {"car": CAR, "switchgear": SWITCHGEAR, "blind": BLIND}
SEED = 1

_Likes = dict[str, dict[str, float]]
_LOYALTY = 0.6  # how often a customer decides a variable by its own standard
_NOISE = 0.015  # how often a variable is decided by a whim, whatever the market likes
_UNLIKED = 1e-4  # the weight of a value that no habit names


def synthetic_orders(kb: KnowledgeBase, market: Market, seed: int = SEED) -> Iterator[dict[str, str]]:
    """Valid products. Every value is ranked, so the solver decides nothing but what is possible."""
    # Python promises that `random()` gives the same numbers in every version; numpy does not.
    chance = Random(seed).random
    reasoner, scope = Reasoner(compiled(kb)), Scope(kb.variables)
    usual = _likes(kb, market.usual)
    habits = [
        (flat_condition(parse_condition(habit.when, scope), kb.variables), _likes(kb, habit.likes))
        for habit in market.habits
    ]
    segments = [likes for share, text in market.segments.values() for likes in [_likes(kb, text)] * share]
    customers = [
        (segments[i * len(segments) // market.customers], [chance() for _ in kb.layout.values])
        for i in range(market.customers)
    ]
    for _ in range(market.orders):
        segment, standard = customers[int(chance() * len(customers))]
        order: dict[str, str] = {}
        for step in kb.groups:
            likes, so_far = dict(usual), Evaluation.of_product(reasoner.problem.lookups, order)
            for condition, more in habits:
                if order.keys() >= set(variables_in(condition)) and so_far.holds(condition):
                    likes |= more
            likes |= segment
            ranking = []
            for variable in kb.members[step]:
                positions = range(len(kb.layout))[kb.layout.span(variable.id)]
                draws = (
                    [standard[p] for p in positions] if chance() < _LOYALTY else [chance() for _ in positions]
                )
                weights = {} if chance() < _NOISE else likes.get(variable.id, {})
                # Sorting by exponential waiting times draws values in proportion to their weights.
                waits = [
                    -log(1 - draw) / weights.get(value, _UNLIKED)
                    for draw, value in zip(draws, variable.values, strict=True)
                ]
                ranking += [position for _, position in sorted(zip(waits, positions, strict=True))]
            product = kb.layout.named(reasoner.prefer(order, np.array(ranking)))
            order |= {variable.id: product[variable.id] for variable in kb.members[step]}
        yield order


def _likes(kb: KnowledgeBase, text: str) -> _Likes:
    likes: _Likes = {}
    for name, *pairs in map(str.split, text.split(";")):
        likes[name] = {value: float(weight) for value, weight in (pair.split(":") for pair in pairs)}
        for value in likes[name]:
            kb.position(name, value)  # raises for a misspelt one
        if NOT_APPLICABLE in kb.variables[name].values:
            likes[name][NOT_APPLICABLE] = _UNLIKED**3  # follows from other choices, and is nobody's wish
    return likes


def history_lines(kb: KnowledgeBase, market: Market) -> Iterator[str]:
    yield ",".join(kb.variables)
    for order in synthetic_orders(kb, market):
        yield ",".join(order[name] for name in kb.variables)


def main() -> None:
    for name, market in MARKETS.items():
        kb = load_knowledge_base(Path(__file__).with_name(f"{name}.toml"))
        path = Path(__file__).with_name(kb.product.history)
        write_atomically(path, "".join(f"{line}\n" for line in history_lines(kb, market)))
        print(f"Wrote {market.orders} synthetic orders to {path}")


if __name__ == "__main__":
    main()
