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


def equal_orders(kb: KnowledgeBase, history: Orders, products: Orders) -> Equals:
    """Only the variables that both fill are compared. A history may leave blank what does not apply."""
    shared = (history.cells != MISSING).any(0) & (products.cells != MISSING).all(0)
    both = products.plus(history)
    cells = both.cells[:, shared]
    absent = [position for position, value in enumerate(kb.layout.values) if value == NOT_APPLICABLE]
    both = replace(both, cells=np.where(np.isin(cells, absent), MISSING, cells))

    def totals(kinds: NDArray[np.intp]) -> NDArray[np.int64]:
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
    customers = added.customer_keys
    has_names = 2 * sum(map(is_customer_number, names.values())) < len(names)
    is_personal = (customers != NOBODY) & (has_names | np.isin(customers, list(names)))
    is_personal &= np.array([then.isdecimal() for then in their_equals])
    used: dict[tuple[int, int], int] = {}  # by kind and customer, the history's orders that are accounted for
    for row in np.lexsort((~is_personal, ~found)).tolist():
        kind, then = int(kinds[row]), equals[row]
        if then.isdecimal():
            before = int(then)
        else:  # it is not known what the history held: only a kind that is nothing but these orders counts
            is_newer = _was_saved_after(sheet.path, own.path, days[row])
            before = 0 if is_newer and totals[row] <= (kinds == kind).sum() else int(totals[row])
        taken = {(kind, NOBODY): max(before, used.get((kind, NOBODY), 0))}
        is_there = totals[row] > taken[kind, NOBODY]
        if is_personal[row]:
            group = kind, int(customers[row])
            taken[group] = max(int(their_equals[row]), used.get(group, 0))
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
