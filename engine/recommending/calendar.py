"""What the dates of past orders say about the orders that come next: the drift of tastes, and the season."""

from dataclasses import replace

import numpy as np

from engine.orders.orders import Floats, Orders
from engine.recommending.relaxation import CALENDAR_CLUES, trend

_YEAR = 365.25
_YEARS_FOR_A_SEASON = 1.5  # with fewer, a season cannot be told from a drift
_AHEAD, _SEASON = 20, 23  # days from the last order to the season's middle, and to half its weight
_DRIFT_SHARE = 1 / 4  # of the history's span


def calendar_clues(orders: Orders, with_season: bool) -> Floats:
    """A row for each of the `CALENDAR_CLUES`. A model keeps these, and so needs no order's date."""
    found = np.zeros((len(CALENDAR_CLUES), len(orders.layout)))
    if orders.days is None or not orders.span:
        return found
    everyone = orders.aged(None)
    found[0] = trend(everyone, orders.aged(_DRIFT_SHARE * orders.span))
    if with_season:
        last = orders.days[orders.days <= orders.newest_day + orders.span / 10].max()  # not a mistyped one
        ages = last + _AHEAD - orders.days
        apart = (ages + _YEAR / 2) % _YEAR - _YEAR / 2
        weights = orders.counts * 0.5 ** (apart / _SEASON) ** 2 * (ages > _YEAR / 2)
        found[1] = trend(everyone, replace(orders, weights=weights))
    return found.round(4)


def shows_seasons(orders: Orders) -> bool:
    return orders.span >= _YEARS_FOR_A_SEASON * _YEAR
