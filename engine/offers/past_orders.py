"""The past orders that come closest to the choices so far, as something to start from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.configuring.configurator import Configurator
from engine.knowledge.variables import NOT_APPLICABLE
from engine.offers.quote import Quote, priced
from engine.offers.terms import Terms
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import MISSING
from engine.orders.recorded import recorded_orders

_MOST_TRIED = 500


@dataclass(frozen=True)
class PastOrder:
    choices: Mapping[str, str]
    orders: int  # how often exactly this was ordered
    differs: tuple[str, ...]  # the chosen variables in which it has another value, or none
    quote: Quote  # at today's prices, on the offer's terms

    def take(self, configurator: Configurator) -> None:
        """Replaces all choices, in one undo step."""
        configurator.apply({**dict.fromkeys(configurator.choices), **self.choices})


def similar_orders(configurator: Configurator, terms: Terms, most: int = 12) -> list[PastOrder]:
    """Those that share most choices first, then the commonest. Only what today's rules allow."""
    kb, chosen = configurator.kb, configurator.choices
    if kb.history_path is None and recorded_orders(kb) is None:
        mend = tr("Name an order history in its knowledge base, or record an order.")
        raise InputError(tr("{kb} has no past orders", kb=kb.title), mend=mend)
    orders = read_history(kb, HistorySource()).orders
    orders = orders.thinned(orders.counts).merged()
    positions = np.array(kb.layout.positions(chosen), np.intp)
    shared = (orders.cells[:, kb.layout.owners[positions]] == positions).sum(1)
    found: list[PastOrder] = []
    for row in np.lexsort((-orders.counts, -shared))[:_MOST_TRIED].tolist():
        values = kb.layout.named(orders.cells[row][orders.cells[row] != MISSING])
        if not configurator.is_possible(values):
            continue
        choices = {n: v for n, v in values.items() if v != NOT_APPLICABLE or not kb.variables[n].condition}
        differs = tuple(name for name, value in chosen.items() if values.get(name) != value)
        quote = priced(configurator.configuration(choices), terms)
        found.append(PastOrder(choices, int(orders.counts[row]), differs, quote))
        if len(found) == most:
            break
    return found
