"""The bill's charges in the form that the optimiser minimises."""

from decimal import Decimal

import numpy as np

from engine.compiling.compiler import flat_amount
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import ON_REQUEST, YES
from engine.pricing.bill import bill, charge_for
from engine.pricing.formulas import charged
from engine.reasoning.optimising import Costs
from engine.reasoning.reasoner import Positions
from engine.text.numbers import decimals_of

_DEAR = x.Number(Decimal(2**50))  # what a price on request counts as beside charges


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
    cheapest_first = no_before_yes[np.argsort(weights[no_before_yes], kind="stable")]

    def money(product: Positions) -> Decimal:
        return bill(kb, layout.named(product)).price.amount

    return Costs(money, weights, cheapest_first, _formula(kb, on_request) if kb.charges else None)


def _formula(kb: KnowledgeBase, on_request: list[int]) -> x.Amount:
    """The price of one product, less its base price."""
    prices = (x.Quantity(name, "price") for name, variable in kb.variables.items() if variable.is_priced)
    charges = (charged(kb, charge, 1) for charge in kb.charges.values())
    unknown = (
        x.Times(_DEAR, x.Count((x.Is(name, (value,)),))) for name, value in map(kb.layout.pair, on_request)
    )
    return flat_amount(x.Sum((*prices, *charges, *unknown)), kb.variables).value
