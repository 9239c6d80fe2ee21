"""Gathers all that a net is fitted to."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.base import limits
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.orders.breaches import Breaches
from engine.orders.orders import Floats, Orders, same_names
from engine.reasoning.reasoner import Reasoner
from engine.recommending.calendar import calendar_clues, shows_seasons
from engine.recommending.computed import ComputedInputs, worth_learning
from engine.recommending.description import most_rows
from engine.recommending.sizes import Sizes
from engine.training import tuning
from engine.training.bank import Bank, semantic_bank
from engine.training.leaning import half_life_for

MU = 2.0
LEARNT_VALUES = 50_000


@dataclass(frozen=True, eq=False)
class TrainingData:
    learnt: Orders  # merged by customer
    held_out: Orders
    bank: Bank | None = None
    mu: float = 0  # the weight of the semantic term
    dropped_conflicts: bool = False
    sizes: Sizes | None = None
    half_life: float | None = None
    up_to_date: Orders | None = None  # if the held-out orders are the latest: all, which the net learns last
    computed: ComputedInputs | None = None
    calendars: tuple[Floats, Floats] | None = None  # the calendar's clues, of `learnt` and of `up_to_date`


def prepare(
    reasoner: Reasoner,
    orders: Orders,
    breaches: Breaches,
    held: NDArray[np.int64],
    seed: int,
    progress: Progress = UNWATCHED,
    half_life: float | None = None,
) -> TrainingData:
    """`held` says how many of each row's orders are kept for validation. `half_life` is the user's."""
    limits.within(
        len(orders.layout), LEARNT_VALUES, tr("values with history"), tr("Leave columns of codes out.")
    )
    rng, held_out, dropped = np.random.default_rng([seed, 2]), orders.thinned(held), False
    if breaches.found:
        cells = tuning.without_conflicts(orders.cells, orders.layout, breaches)
        if dropped := tuning.predicts_better(cells, orders, held, rng, progress):
            orders = replace(orders, cells=cells)
    earlier = orders.thinned(orders.counts - held)
    half_life = half_life_for(orders, held, half_life, seed, progress)
    learnt = earlier.aged(half_life).merged(by_customer=True)
    kb, up_to_date, calendars = reasoner.problem.source.kb, None, None
    sizes, names = Sizes.of(kb, earlier), worth_learning(kb, orders.layout)
    computed = ComputedInputs(kb, names, same_names(orders.layout, kb.layout)) if names else None
    if orders.days is not None and len(held_out):
        up_to_date = orders.thinned(orders.counts).aged(half_life).merged(by_customer=True)
        with_season = shows_seasons(earlier)
        calendars = calendar_clues(earlier, with_season), calendar_clues(orders, with_season)
    # Rules that most of the history breaks would pull the net away from what customers do.
    mu = MU * float(1 - orders.counts[breaches.broken].sum() / orders.total) ** 2
    lesson = TrainingData(
        learnt, held_out, None, 0, dropped, sizes, half_life, up_to_date, computed, calendars
    )
    if not (mu and reasoner.problem.constraints):
        return lesson
    bank = semantic_bank(reasoner, learnt.sampled(most_rows(orders.layout), rng), rng, progress, sizes)
    return replace(lesson, bank=bank, mu=mu)
