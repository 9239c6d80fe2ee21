"""The bike with a made-to-measure size, and a synthetic history with dates and customers."""

import random
from datetime import date, timedelta
from functools import cache

from engine.recommending.model import load_recommender
from tests.engine.recommending.bikes import COLUMNS, SAMPLE, bike, orders

HEADER = ["date", "customer", *COLUMNS, "size", "bell"]
SIZE = "[variables.bell]", "[variables.size]\nrange = { from = 400, to = 700 }\n\n[variables.bell]"
PINK_SHOP = "Pink Shop"


def sized_bike(*replacements, path=None):
    return bike(*SIZE, *replacements, path=path)


def dated_orders(count=400):
    """One a day. One shop alone takes pink, road bikes are large, and lately most bells are brass."""
    rng, rows = random.Random(1), []
    for day, (frame, motor, gears, colour) in enumerate(orders(count)):
        shop = PINK_SHOP if day % 20 == 0 else f"Shop {rng.randrange(12)}"
        size = 2 * rng.randrange(*((280, 350) if frame == "road" else (200, 270)))
        bell = "brass" if rng.random() < (0.95 if day > 0.75 * count else 0.05) else "steel"
        when = date(2023, 1, 1) + timedelta(day)
        rows.append(
            [str(when), shop, frame, motor, gears, "pink" if shop == PINK_SHOP else colour, size, bell]
        )
    return rows


@cache
def shop_model():
    """As it was once trained on those orders."""
    return load_recommender(SAMPLE.with_name("model-3.onnx"))
