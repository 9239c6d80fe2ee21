"""What the net learns from: masked orders, and a bank of partial configurations with their allowed values."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.layout import Layout
from engine.knowledge.rules import Table
from engine.reasoning.reasoner import Reasoner
from engine.recommending.orders import MISSING, Orders, Positions, same_names
from engine.recommending.tally import Tally

_ENTRIES_PER_PRODUCT = 4


@dataclass(frozen=True, eq=False)
class Examples:
    """Given the `known` values, each branch should put all its probability on `wanted` ones.

    For a past order that is the one true value, so the loss is the cross-entropy. For the bank it is every
    allowed value, so the loss is the semantic term. A branch with nothing to learn wants all its values.
    """

    known: NDArray[np.bool_]
    wanted: NDArray[np.bool_]
    weights: NDArray[np.float32]  # of each row: one over the number of branches that it asks

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Examples":
        return Examples(self.known[rows], self.wanted[rows], self.weights[rows])

    def plus(self, other: "Examples", mu: float) -> "Examples":
        """Weighted so that the total is our mean loss plus `mu` times theirs."""
        weights = [self.weights / np.float32(len(self)), other.weights * np.float32(mu / max(len(other), 1))]
        return Examples(
            np.vstack([self.known, other.known]), np.vstack([self.wanted, other.wanted]), np.hstack(weights)
        )

    @classmethod
    def none(cls, layout: Layout) -> "Examples":
        return cls(
            np.zeros((0, len(layout)), bool), np.zeros((0, len(layout)), bool), np.zeros(0, np.float32)
        )


@dataclass(frozen=True, eq=False)
class Lesson:
    """All that a net is fitted to."""

    learnt: Orders  # merged
    held_out: Orders
    bank: Examples
    mu: float  # the weight of the semantic term; 0 without rules
    dropped_conflicts: bool


class Masker:
    """Draws orders by their weight, and hides a uniformly random share of each one's variables."""

    def __init__(self, orders: Orders) -> None:
        self._orders, self._bounds = orders, np.cumsum(orders.weights)

    def draw(self, size: int, rng: np.random.Generator) -> Examples:
        layout = self._orders.layout
        cells = self._orders.cells[np.searchsorted(self._bounds, rng.random(size) * self._bounds[-1])]
        hidden = rng.random(cells.shape, np.float32) >= rng.random((size, 1), np.float32)
        asked = hidden & (cells != MISSING)
        present = np.repeat(cells, layout.sizes, axis=1) == np.arange(len(layout), dtype=cells.dtype)
        others = np.repeat(~asked, layout.sizes, axis=1)
        return Examples(
            present & others, present | others, 1 / np.maximum(asked.sum(1), 1).astype(np.float32)
        )


def affordable_propagations(kb: KnowledgeBase) -> int:
    """How many fit in some ten seconds. Their cost grows about as the square of the knowledge base."""
    rules = sum(len(c.codes) / 100 if isinstance(c, Table) else 1 for c in kb.constraints.values())
    return int(1.5e10 / (len(kb.layout) + rules) ** 2)


def bank_size(kb: KnowledgeBase, layout: Layout) -> int:
    return int(np.clip(min(60 * len(layout), affordable_propagations(kb), 5e7 / len(layout)), 100, 12_000))


def semantic_bank(
    reasoner: Reasoner, orders: Orders, size: int, rng: np.random.Generator, progress: Progress = UNWATCHED
) -> Examples:
    """Parts of past orders and, for the greater part, of random valid products: there a plain net errs."""
    layout, kb_layout = orders.layout, reasoner.kb.layout
    in_kb, in_net = same_names(layout, kb_layout), same_names(kb_layout, layout)
    tally = Tally(orders, orders.counts)
    known, wanted = np.zeros((2, size, len(layout)), bool)
    weights = np.zeros(size, np.float32)
    for start in range(0, size, _ENTRIES_PER_PRODUCT):
        progress.report("Asking the rules what is allowed", start, size)
        usual = start // _ENTRIES_PER_PRODUCT % 4 == 0
        product: Positions = (
            orders.cells[rng.integers(len(orders))] if usual else in_net[reasoner.sample(rng)]
        )
        sequence = rng.permutation(product[product != MISSING])
        # Mostly short ones, since the first few choices rule out most of what is ever ruled out.
        lengths = np.sort(rng.random(_ENTRIES_PER_PRODUCT) ** 2 * len(sequence)).astype(int).tolist()
        for row, length in zip(range(start, size), lengths, strict=False):
            given = sequence[:length]
            allowed = reasoner.allowed(layout.named(given))[in_kb]
            asked = layout.counts(allowed) > 0
            asked[layout.owners[given]] = False
            known[row, given] = True
            # What matching past orders really had is never penalised, whatever today's rules say.
            wanted[row] = allowed | ~asked[layout.owners] | (tally.matching(given) > 0)
            weights[row] = 1 / max(asked.sum(), 1)
    return Examples(known, wanted, weights)
