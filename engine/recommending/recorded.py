"""The orders recorded in Kitwright: a CSV file of its own for each product, which training reads too."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import InputError
from engine.base.files import is_shipped, user_folder, write_atomically
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.tables.sheet import Sheet, read_sheet
from engine.tables.spreadsheets import csv_text, unguarded

if TYPE_CHECKING:
    from engine.recommending.model import Recommender

KEY_COLUMN, DATE_COLUMN = "(order key)", "(recorded on)"
_STALE_LOCK_SECONDS = 10


def recorded_orders_path(kb: KnowledgeBase) -> Path:
    """Beside the knowledge base, so that it moves with it; in the user's folder if that is read-only."""
    if kb.path and is_shipped(kb.path):
        return user_folder("orders") / f"{kb.path.stem}.recorded.csv"
    name = f"{kb.path.stem if kb.path else 'product'}.recorded.csv"
    if kb.path and os.access(kb.path.parent, os.W_OK):
        return kb.path.with_name(name)
    return user_folder("orders") / f"{_digest(str(kb.path.resolve()) if kb.path else kb.title)}-{name}"


def recorded_orders(kb: KnowledgeBase) -> Sheet | None:
    path = recorded_orders_path(kb)
    return read_sheet(path) if path.exists() else None


def record_order(kb: KnowledgeBase, product: Mapping[str, str], key: str) -> bool:
    """Appends a finished product, unless an order was recorded under this key before."""
    for name, value in product.items():
        kb.position(name, value)
    path = recorded_orders_path(kb)
    order = {KEY_COLUMN: _digest(key), DATE_COLUMN: date.today().isoformat(), **product}
    with _locked(path):
        sheet = recorded_orders(kb)
        if sheet and order[KEY_COLUMN] in sheet.column(KEY_COLUMN).values:
            return False
        old = [unguarded(column.name) for column in sheet.columns] if sheet else []
        header = list(dict.fromkeys((*old, KEY_COLUMN, DATE_COLUMN, *kb.variables)))
        padding = [""] * (len(header) - len(old))
        rows = [[*row, *padding] for row in sheet.rows()] if sheet else []
        write_atomically(path, csv_text([header, *rows, [order.get(name, "") for name in header]]))
    return True


def orders_since_training(kb: KnowledgeBase, recommender: "Recommender | None") -> int:
    now, then = len(recorded_orders(kb) or ()), recommender.origin.recorded if recommender else 0
    return now - then if now >= then else now  # fewer than then: the file was begun anew


def _digest(key: str) -> str:
    """A key may name a customer. The letter keeps a spreadsheet from taking the digest for a number."""
    return f"k{sha256(key.encode()).hexdigest()[:16]}"


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Two windows, or two colleagues on one network folder, may record at the same moment."""
    lock = path.with_name(f".{path.name}.lock")
    deadline = time.monotonic() + _STALE_LOCK_SECONDS
    while True:
        try:
            lock.touch(exist_ok=time.monotonic() > deadline)
            break
        except FileExistsError:
            time.sleep(0.02)
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", file=path) from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock.unlink()
