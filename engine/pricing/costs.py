"""The bill's charges in the form that the optimiser minimises."""

from decimal import Decimal

import numpy as np

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import ON_REQUEST, YES
from engine.pricing.bill import charge_for
from engine.reasoning.optimising import Costs
from engine.text.numbers import decimals_of


def costs_of(kb: KnowledgeBase) -> Costs:
    """Cheapest means as few prices on request as possible, and then the least money."""
    layout, on_request = kb.layout, []
    amounts = [Decimal(0)] * len(layout)
    for variable in kb.variables.values():
        for value in variable.values if variable.is_priced else ():
            price, position = charge_for(variable, value).price, layout.position(variable.id, value)
            if isinstance(price, Decimal):
                amounts[position] = price
            elif price == ON_REQUEST:
                on_request.append(position)
    unit = 10 ** max((decimals_of(amount) for amount in amounts if amount), default=0)
    weights = np.array([int(amount * unit) for amount in amounts], object)
    weights[on_request] = 2 * np.abs(weights).sum() + 1
    no_before_yes = np.argsort([value == YES for value in layout.values], kind="stable")
    return Costs(amounts, weights, no_before_yes[np.argsort(weights[no_before_yes], kind="stable")])
