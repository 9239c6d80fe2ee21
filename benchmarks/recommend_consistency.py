"""What the semantic term gains in consistency, and costs in quality, on a history of the paper's size.

usage: python -m benchmarks.recommend_consistency KB HISTORY [--orders 576] [--known 10] [--seed 0]

It trains the same net with the term and without, on a random choice of valid orders, and tests on others.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base.progress import UNWATCHED
from engine.compiling.compiler import compiled
from engine.evaluating.curves import measure_curves, requirements
from engine.evaluating.methods import build_methods
from engine.formats.files import load_knowledge_base
from engine.orders.breaches import find_breaches
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import MISSING, Orders
from engine.reasoning.reasoner import Reasoner
from engine.recommending.origin import Origin
from engine.training.data import prepare
from engine.training.tuning import hold_out

CASES = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("history", type=Path)
    parser.add_argument("--orders", type=int, default=576)
    parser.add_argument("--known", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    kb, seed = load_knowledge_base(options.kb), options.seed
    reasoner, rng = Reasoner(compiled(kb)), np.random.default_rng([seed, 9])

    history = read_history(kb, HistorySource(options.history, with_recorded=False)).orders
    breaches, history = find_breaches(reasoner, history), history.narrowed()
    valid = rng.permutation(history.cells[~breaches.broken & (history.cells != MISSING).all(1)])
    orders, test = (Orders.of(history.layout, cells) for cells in np.split(valid, [options.orders]))
    none = replace(breaches, found=(), broken=np.zeros(len(orders), bool))
    lesson = prepare(reasoner, orders, none, hold_out(orders.counts, seed), seed)
    nets = build_methods(["plain_net", "net"], orders, lesson, Origin.of(kb), seed, UNWATCHED)

    products = requirements(reasoner, test, CASES, rng)
    usual, unusual = (
        measure_curves(reasoner, nets, products[k], [options.known]) for k in ("usual", "unusual")
    )
    print(f"{len(orders)} valid orders, {options.known} variables known, {CASES} cases of each kind")
    for name, title in (("plain_net", "without the term"), ("net", "with the term")):
        print(
            f"{title}: quality {usual[name][0].quality:.2%}, consistency {usual[name][0].consistency:.3%} "
            f"(usual) and {unusual[name][0].consistency:.3%} (unusual)"
        )
    before, after = (1 - unusual[name][0].consistency for name in ("plain_net", "net"))
    change = 100 * (usual["net"][0].quality - usual["plain_net"][0].quality)
    gain = f"{before / after:.1f}-fold" if after else "to none"
    print(f"inconsistent predictions fall {gain}; quality changes by {change:+.2f} points")


if __name__ == "__main__":
    main()
