"""Tells which recorded orders have since reached the history too, so that each counts once."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE
from engine.orders.context import is_customer_number
from engine.orders.orders import MISSING, NOBODY, Orders, distinct_rows
from engine.orders.recorded import DAY, EQUALS, KEY, THEIR_EQUALS, cells_of
from engine.tables.sheet import Sheet


class Equals(NamedTuple):
    """What a history has of some products; each array has an entry for each product."""

    kinds: NDArray[np.intp]  # equal products are of one kind
    totals: NDArray[np.int64]  # the history's orders of that kind
    theirs: NDArray[np.int64]  # those of them that the product's customer placed


def equal_orders(kb: KnowledgeBase, history: Orders, products: Orders, only_earlier: bool = False) -> Equals:
    """Only the variables that both fill are compared. A history may leave blank what does not apply.

    With `only_earlier`, an order that is dated on a product's day or later is left out.
    """
    shared = (history.cells != MISSING).any(0) & (products.cells != MISSING).all(0)
    both = products.plus(history)
    cells = both.cells[:, shared]
    absent = [position for position, value in enumerate(kb.layout.values) if value == NOT_APPLICABLE]
    both = replace(both, cells=np.where(np.isin(cells, absent), MISSING, cells))

    def totals(kinds: NDArray[np.intp]) -> NDArray[np.int64]:
        if only_earlier and history.days is not None and products.days is not None:
            ours, counts = kinds[len(products) :], history.counts * shared.any()
            pairs = zip(kinds, products.days, strict=False)
            return np.array([counts[(ours == kind) & ~(history.days >= day)].sum() for kind, day in pairs])
        found = np.bincount(kinds[len(products) :], history.counts * shared.any(), len(both))
        return found[kinds[: len(products)]].astype(np.int64)

    kinds = distinct_rows(both.cells)[1]
    return Equals(kinds[: len(products)], totals(kinds), totals(both.kinds()[1]))


def arrived(
    kb: KnowledgeBase, sheet: Sheet, history: Orders, names: Mapping[int, str], own: Sheet, added: Orders
) -> NDArray[np.bool_]:
    """For each recorded order, whether the history has it: by its key, or as one more order of its kind.

    `names` are the history's customers. Where it can tell, that order must be the same customer's.
    """
    keys, days, equals, their_equals = (cells_of(own, name) for name in (KEY, DAY, EQUALS, THEIR_EQUALS))
    listed = set(cells_of(sheet, KEY)) - {""}
    found = np.array([key in listed for key in keys])
    kinds, totals, theirs = equal_orders(kb, history, added)
    # An export of the last years loses old orders, so it may hold fewer of the earlier ones than it did.
    earlier = equal_orders(kb, history, added, only_earlier=True)
    customers = added.customer_keys
    may_yet_come = np.full(len(added), 2 * sum(map(is_customer_number, names.values())) < len(names))
    if history.days is not None and added.days is not None:
        # A history that reaches the order's day and lacks its customer spells that name otherwise.
        may_yet_come &= ~(np.fmax.reduce(history.days) >= added.days)
    is_personal = (customers != NOBODY) & (may_yet_come | np.isin(customers, list(names)))
    is_personal &= np.array([then.isdecimal() for then in their_equals])
    used: dict[tuple[int, int], int] = {}  # by kind and customer, the history's orders that are accounted for
    for row in np.lexsort((~is_personal, ~found)).tolist():
        if not added.counts[row]:
            continue
        kind, then, is_newer = int(kinds[row]), equals[row], _was_saved_after(sheet.path, own.path, days[row])
        if then.isdecimal():
            before = min(int(then), int(earlier.totals[row])) if is_newer else int(then)
        else:  # it is not known what the history held: only a kind that is nothing but these orders counts
            before = 0 if is_newer and totals[row] <= (kinds == kind).sum() else int(totals[row])
        taken = {(kind, NOBODY): max(before, used.get((kind, NOBODY), 0))}
        is_there = totals[row] > taken[kind, NOBODY]
        if is_personal[row]:
            group = kind, int(customers[row])
            had = (
                min(int(their_equals[row]), int(earlier.theirs[row])) if is_newer else int(their_equals[row])
            )
            taken[group] = max(had, used.get(group, 0))
            is_there = theirs[row] > taken[group]
        if found[row] or is_there:
            found[row] = True
            used |= {group: count + 1 for group, count in taken.items()}
    return found


def _was_saved_after(history: Path | None, recorded: Path | None, day: str) -> bool:
    if not (history and recorded):
        return False
    saved = history.stat().st_mtime
    return saved > recorded.stat().st_mtime or date.fromtimestamp(saved).isoformat() > day
