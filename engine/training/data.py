"""Gathers all that a net is fitted to."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.base import limits
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.orders.breaches import Breaches
from engine.orders.orders import Orders
from engine.reasoning.reasoner import Reasoner
from engine.recommending.description import most_rows
from engine.training import tuning
from engine.training.bank import Bank, semantic_bank

MU = 2.0
LEARNT_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class TrainingData:
    learnt: Orders  # merged
    held_out: Orders
    bank: Bank | None = None
    mu: float = 0  # the weight of the semantic term
    dropped_conflicts: bool = False


def prepare(
    reasoner: Reasoner,
    orders: Orders,
    breaches: Breaches,
    held: NDArray[np.int64],
    seed: int,
    progress: Progress = UNWATCHED,
) -> TrainingData:
    """`held` says how many of each row's orders the net must not learn from."""
    limits.within(
        len(orders.layout), LEARNT_VALUES, tr("values with history"), tr("Leave columns of codes out.")
    )
    rng, held_out, dropped = np.random.default_rng([seed, 2]), orders.thinned(held), False
    if breaches.found:
        cells = tuning.without_conflicts(orders.cells, orders.layout, breaches)
        if dropped := tuning.predicts_better(cells, orders, held, rng, progress):
            orders = replace(orders, cells=cells)
    learnt = orders.thinned(orders.counts - held).merged()
    # Rules that most of the history breaks would pull the net away from what customers do.
    mu = MU * float(1 - orders.counts[breaches.broken].sum() / orders.total) ** 2
    if not (mu and reasoner.problem.constraints):
        return TrainingData(learnt, held_out, dropped_conflicts=dropped)
    bank = semantic_bank(reasoner, learnt.sampled(most_rows(orders.layout), rng), rng, progress)
    return TrainingData(learnt, held_out, bank, mu, dropped)
