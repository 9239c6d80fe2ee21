"""The examples of the semantic term: partial configurations, and the values that the rules leave them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Orders, Positions, blank_cells, same_names
from engine.reasoning.reasoner import Reasoner
from engine.recommending.order_counts import OrderCounts
from engine.recommending.sizes import Sizes, numbers_of
from engine.training.examples import Examples

_STAGE = later("Asking the rules what is allowed")
_MOST_KNOWN = 48
_MOST_PASSES = 50  # over the propagated examples; after more, the net knows them by heart


@dataclass(frozen=True, eq=False)
class Bank:
    """A propagation is dear, so each is used twice over.

    `propagated` has exactly the allowed values for some parts of `products`. And whatever one value excludes
    alone, it excludes in any company: that gives ever new parts of the products, at the cost of an OR.
    """

    layout: Layout
    propagated: Examples
    unseen: Examples  # like them, but kept for validation
    products: Positions
    excludes: NDArray[np.uint8]  # packed bits for each position; the last row, for MISSING, is empty

    def draw(self, size: int, steps: int, rng: np.random.Generator) -> Examples:
        """One of `steps` batches."""
        layout, stock = self.layout, len(self.propagated)
        exact = min(2 * size // 3, -(-_MOST_PASSES * stock // steps))
        rows = rng.integers(len(self.products), size=(size - exact, 1))
        most = _most_known(layout)
        given = self.products[rows, rng.integers(len(layout.names), size=(len(rows), most))]
        given[np.arange(most) > rng.integers(most, size=rows.shape)] = MISSING
        known = np.zeros((len(rows), len(layout) + 1), bool)
        np.put_along_axis(known, given.astype(np.intp), True, axis=1)
        excluded = np.unpackbits(
            np.bitwise_or.reduce(self.excludes[given], axis=1), axis=1, count=len(layout)
        )
        fresh = _asking(layout, known[:, :MISSING], excluded == 0)
        return fresh.plus(self.propagated[rng.integers(stock, size=exact)])


def affordable_propagations(reasoner: Reasoner) -> int:
    """How many fit in some eight seconds, going by the size of the formula and not by a clock."""
    bulk = sum(len(part.formula.literals) for part in reasoner.parts) / 5000 + len(reasoner.layout) / 1500
    return int(8000 / bulk**1.3)


def semantic_bank(
    reasoner: Reasoner,
    orders: Orders,
    rng: np.random.Generator,
    progress: Progress = UNWATCHED,
    sizes: Sizes | None = None,
) -> Bank:
    """Its products are a quarter past orders; the rest are random valid ones, where a plain net errs."""
    layout, kb_layout = orders.layout, reasoner.layout
    in_kb, in_net = same_names(layout, kb_layout), same_names(kb_layout, layout)
    sizes = sizes or Sizes(layout)
    for name in sizes.reach:  # few random sizes were ever ordered, so the nearest stands in
        numbers, start = numbers_of(kb_layout, name), kb_layout.span(name).start
        in_net[start : start + len(numbers)] = sizes.nearest(name, numbers)
    tally = OrderCounts(orders, orders.counts)
    affordable = affordable_propagations(reasoner) * (
        2 if orders.total > 3000 else 0.6 if orders.total > 300 else 0.25
    )
    budget = int(np.clip(min(affordable, 40 * len(layout), 5e7 / len(layout)), 200, 10_000))

    def wanted(given: Positions) -> NDArray[np.bool_]:
        allowed = reasoner.allowed(layout.named(given))[in_kb]
        # What matching past orders really had is never penalised, whatever today's rules say.
        return allowed | (tally.matching(given) > 0) if allowed.any() else ~allowed

    excludes = np.zeros((len(layout) + 1, -(-len(layout) // 8)), np.uint8)
    singles = np.argsort(layout.sizes[layout.owners], kind="stable")[: budget // 3]
    for done, position in enumerate(singles.tolist()):
        progress.report(tr(_STAGE), done, budget)
        excludes[position] = np.packbits(~wanted(np.array([position])))

    products = blank_cells(budget - len(singles), layout)
    known, allowed = np.zeros((2, len(products), len(layout)), bool)
    for row, product in enumerate(products):
        progress.report(tr(_STAGE), len(singles) + row, budget)
        drawn = in_net[reasoner.sample(rng)] if row % 4 else orders.cells[rng.integers(len(orders))]
        drawn = drawn[drawn != MISSING]
        product[layout.owners[drawn]] = drawn
        # Mostly few, since the first choices rule out most of what is ever ruled out.
        given = rng.permutation(drawn)[: int(rng.random() ** 1.5 * (_most_known(layout) + 1))]
        known[row, given], allowed[row] = True, wanted(given)
    examples, cut = _asking(layout, known, allowed), len(products) // 20
    return Bank(layout, examples[cut:], examples[:cut], products, excludes)


def _most_known(layout: Layout) -> int:
    return min(_MOST_KNOWN, -(-len(layout.names) * 3 // 5))


def _asking(layout: Layout, known: NDArray[np.bool_], allowed: NDArray[np.bool_]) -> Examples:
    """Asks every branch that is not known and has an allowed value."""
    is_known, has_allowed = (np.logical_or.reduceat(m, layout.starts[:-1], axis=1) for m in (known, allowed))
    return Examples.asking(layout, known, allowed, has_allowed & ~is_known)
