"""Tells which recorded orders have since reached the history too, so that each counts once."""

from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE
from engine.orders.orders import MISSING, Orders, Positions, distinct_rows
from engine.orders.recorded import DAY, EQUALS, KEY, cells_of
from engine.tables.sheet import Sheet


def equal_orders(
    kb: KnowledgeBase, history: Orders, cells: Positions
) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """For each row of `cells`, its kind, and how many of the history's orders are of that kind.

    Only the variables that both fill are compared. A history may leave blank what does not apply.
    """
    shared = (history.cells != MISSING).any(0) & (cells != MISSING).all(0)
    both = np.vstack([cells, history.cells])[:, shared]
    absent = [position for position, value in enumerate(kb.layout.values) if value == NOT_APPLICABLE]
    first, kinds = distinct_rows(np.where(np.isin(both, absent), MISSING, both))
    totals = np.bincount(kinds[len(cells) :], history.counts * shared.any(), len(first)).astype(np.int64)
    return kinds[: len(cells)], totals[kinds[: len(cells)]]


def arrived(
    kb: KnowledgeBase, sheet: Sheet, history: Orders, own: Sheet, cells: Positions
) -> NDArray[np.bool_]:
    """For each recorded order, whether the history has it: by its key, or as one more order of its kind."""
    keys, days, equals = (cells_of(own, name) for name in (KEY, DAY, EQUALS))
    listed = set(cells_of(sheet, KEY)) - {""}
    found = np.array([key in listed for key in keys])
    kinds, totals = equal_orders(kb, history, cells)
    used: dict[int, int] = {}  # of each kind, the history's orders that are accounted for
    for row in np.argsort(~found, kind="stable").tolist():
        kind, then = int(kinds[row]), equals[row]
        if then.isdecimal():
            before = int(then)
        else:  # it is not known what the history held: only a kind that is nothing but these orders counts
            is_newer = _was_saved_after(sheet.path, own.path, days[row])
            before = 0 if is_newer and totals[row] <= (kinds == kind).sum() else int(totals[row])
        if found[row] or totals[row] > max(before, used.get(kind, 0)):
            found[row], used[kind] = True, max(before, used.get(kind, 0)) + 1
    return found


def _was_saved_after(history: Path | None, recorded: Path | None, day: str) -> bool:
    if not (history and recorded):
        return False
    saved = history.stat().st_mtime
    return saved > recorded.stat().st_mtime or date.fromtimestamp(saved).isoformat() > day
