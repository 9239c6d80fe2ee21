"""The past orders that come closest to the choices so far, as something to start from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.configuring.configurator import Configurator
from engine.knowledge.variables import NOT_APPLICABLE
from engine.orders.customers import placed_by
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import MISSING, distinct_rows
from engine.orders.recorded import recorded_orders
from engine.pricing.bill import UnitPrice

_MOST_TRIED = 500


@dataclass(frozen=True)
class PastOrder:
    choices: Mapping[str, str]
    orders: int  # how often exactly this was ordered
    differs: tuple[str, ...]  # the chosen variables in which it has another value, or none
    price: UnitPrice  # of one, today
    customers: tuple[str, ...] = ()  # those who ordered it, as far as the history names them

    def take(self, configurator: Configurator) -> None:
        """Replaces all choices, in one undo step."""
        configurator.apply({**dict.fromkeys(configurator.choices), **self.choices})


def similar_orders(configurator: Configurator, most: int = 12, customer: str = "") -> list[PastOrder]:
    """The closest to the choices first, then the commonest, then the latest. Only what today's rules allow.

    Given a `customer`'s name or a part of it, only the orders of such customers.
    """
    kb, chosen = configurator.kb, configurator.choices
    if kb.history_path is None and recorded_orders(kb) is None:
        mend = tr("Name an order history in its knowledge base, or record an order.")
        raise InputError(tr("{kb} has no past orders", kb=kb.title), mend=mend)
    history = read_history(kb, HistorySource())
    wanted = placed_by(history, customer) if customer.strip() else True
    placed = history.orders.thinned(history.orders.counts * wanted)
    placed = placed.aged(None) if len(placed) else placed
    orders, kinds, names = placed.merged(), distinct_rows(placed.cells)[1], history.customer_names
    positions = np.array(kb.layout.positions(chosen), np.intp)
    shared = (orders.cells[:, kb.layout.owners[positions]] == positions).sum(1)
    found: list[PastOrder] = []
    for row in np.lexsort((-orders.recent_weights, -orders.counts, -shared))[:_MOST_TRIED].tolist():
        values = kb.layout.named(orders.cells[row][orders.cells[row] != MISSING])
        if not configurator.is_possible(values):
            continue
        choices = {n: v for n, v in values.items() if v != NOT_APPLICABLE or not kb.variables[n].condition}
        differs = tuple(name for name, value in chosen.items() if values.get(name) != value)
        price = configurator.configuration(choices).bill.price
        keys = np.unique(placed.customer_keys[kinds == row]).tolist()
        buyers = tuple(sorted(names[key] for key in keys if key in names))
        found.append(PastOrder(choices, int(orders.counts[row]), differs, price, buyers))
        if len(found) == most:
            break
    return found
