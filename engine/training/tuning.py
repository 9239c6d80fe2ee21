"""The decisions that training takes on held-out orders."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import Progress
from engine.knowledge.layout import Layout
from engine.orders.breaches import Breaches
from engine.orders.orders import MISSING, Orders, Positions
from engine.recommending.baselines import WeightedNeighbours
from engine.recommending.blend import NetPredictor
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import normalised
from engine.recommending.scoring import Trial, score, trials
from engine.recommending.sizes import Sizes

USUAL_NET_WEIGHT = 4.0
FEWEST_ORDERS = 5

_NET_WEIGHTS = [2 ** (half / 2) for half in range(-8, 25)]
_NATS_PER_BRIER = 2  # about, so that the score and the prior are on one scale
_TEMPERATURES = 2 ** (np.arange(-6, 11) / 8)


def hold_out(
    counts: NDArray[np.int64], seed: int | list[int], share: float = 0.1, most: int = 1000
) -> NDArray[np.int64]:
    """How many of each row's orders to hold out. Rows added at the end leave the earlier draws alone."""
    total = int(counts.sum())
    if total < FEWEST_ORDERS:
        return np.zeros_like(counts)
    held = np.random.default_rng(seed).binomial(counts, min(share, most / total))
    if not 0 < held.sum() <= total // 2:
        held[:] = 0
        held[np.flatnonzero(counts)[-1]] = 1
    return held


class Calibration(NamedTuple):
    net_weight: float
    temperature: float  # on top of the recipe's


def calibrated(
    net: NetPredictor, learnt: Orders, tried: list[Trial], progress: Progress, sizes: Sizes | None = None
) -> Calibration:
    """The settings that give the blend the best Brier score on the held-out orders; with few, near the usual.

    The likelihood is ruled by a few great surprises, and would trust the net more than right guesses bear.
    """
    if not tried:
        return Calibration(USUAL_NET_WEIGHT, 1)
    layout, tally, parts = net.layout, OrderCounts(learnt, learnt.weights, sizes), []
    for trial in tried:
        progress.check()
        counts, answers = tally.along(trial.sequence, trial.steps), trial.answers
        softer = normalised(layout, net.along(trial.sequence, trial.steps) ** (1 / _TEMPERATURES[:, None]))
        products = np.vstack([counts, counts**2, counts * softer, softer**2])
        sums = np.add.reduceat(products, layout.starts[:-1], axis=1)[:, layout.owners[answers]]
        parts.append(np.vstack([counts[answers], sums, softer[:, answers]]))
    table = np.hstack(parts)
    (agreeing, matching, squares), by_net = table[:3], np.split(table[3:], 3)
    orders = len({frozenset(trial.sequence.tolist()) for trial in tried})
    by_temperature = dict(zip(_TEMPERATURES.tolist(), zip(*by_net, strict=True), strict=True))

    def cost(weight: float, temperature: float) -> float:
        (mixed, net_squares, shares), total = by_temperature[temperature], matching + weight
        spread = (squares + 2 * weight * mixed + weight**2 * net_squares) / total**2
        brier = (spread - 2 * (agreeing + weight * shares) / total).sum()
        prior = np.log(weight / USUAL_NET_WEIGHT) ** 2 / 2 + (np.log(temperature) / 0.1) ** 2 / 2
        return float(_NATS_PER_BRIER * brier * orders / len(tried) + prior)

    weight, temperature = USUAL_NET_WEIGHT, 1.0
    for _ in range(3):
        weight = min(_NET_WEIGHTS, key=partial(cost, temperature=temperature))
        temperature = min(by_temperature, key=partial(cost, weight))
    return Calibration(weight, temperature)


def without_conflicts(cells: Positions, layout: Layout, breaches: Breaches) -> Positions:
    cells = cells.copy()
    for breach in breaches.found:
        columns = np.array([layout.index[name] for name in breach.variables if name in layout.index], np.intp)
        cells[np.ix_(breach.rows, columns)] = MISSING
    return cells


def predicts_better(
    cells: Positions, orders: Orders, held: NDArray[np.int64], rng: np.random.Generator, progress: Progress
) -> bool:
    """Whether these cells clearly beat the orders' own. Weighted neighbours stand in for two trainings."""
    tried = trials(orders.thinned(held), rng, most=200)
    if len(tried) < 20:
        return False
    seed, hits = int(rng.integers(2**32)), []
    for version in (orders, replace(orders, cells=cells)):
        learnt = version.thinned(orders.counts - held).sampled(10_000, np.random.default_rng(seed))
        hits.append(score(WeightedNeighbours(learnt), tried, progress).right)
    won, lost = (hits[1] & ~hits[0]).sum(), (hits[0] & ~hits[1]).sum()
    return bool(won - lost > 2 * np.sqrt(won + lost))
