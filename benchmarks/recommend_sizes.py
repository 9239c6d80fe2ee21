"""How well choices are predicted from made-to-measure sizes, beside gradient boosting and the best possible.

usage: python -m benchmarks.recommend_sizes [--orders 150] [--seed 0]

The orders are synthetic: doors whose choices follow from their width and height by known probabilities.
Given both sizes and a random part of the choices, each method predicts the next choice. No rules are used.
Gradient boosting is left out unless scikit-learn is installed.
"""

import argparse
from importlib import import_module
from importlib.util import find_spec
from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.formats.toml.reading import parse_toml
from engine.orders.history import HistorySource
from engine.orders.orders import Floats, same_names
from engine.recommending.computed import ComputedInputs
from engine.recommending.model import Recommender
from engine.tables.rows import Pasted
from engine.training.pipeline import train

Numbers = NDArray[np.int64]

CHOICES = {
    "panel": ("steel", "aluminium", "glazed"),
    "drive": ("hand", "small", "medium", "large"),
    "track": ("low", "normal", "high"),
    "wicket": ("without", "with"),
    "windows": ("none", "one", "two"),
}
PRODUCT = "format = 1\n[variables.width]\nrange = { from = 2000, to = 8000 }\n"
PRODUCT += "[variables.height]\nrange = { from = 2000, to = 7000 }\n"
PRODUCT += "".join(f"[variables.{name}]\nvalues = {list(values)}\n" for name, values in CHOICES.items())
PRODUCT += '[computed.area]\nexpression = "width * height / 1000000"\n'
DOORS = np.array(list(product(*(range(len(values)) for values in CHOICES.values()))))
TESTED, MASKS = 1500, 10


def chances(width: int, height: int) -> Floats:
    """Of each of the DOORS, at this size. The drive follows the weight, which follows the area."""
    panel, drive, track, wicket, windows = DOORS.T
    weight = width * height / 1e6 * np.array([12, 9, 18])[panel]
    liking = np.array([0, (4500 - width) / 700, (height - 4500) / 600])[panel]
    liking -= np.log(weight / np.array([110, 190, 300, 480])[drive]) ** 2 / 0.12
    liking -= (height - np.array([2600, 4000, 5400])[track]) ** 2 / 1e6
    liking += wicket * (1.5 - abs(width - 4500) / 500 - 3 * (panel == 2))
    liking += windows * ((height - 4000) / 800 - 2 * (panel == 2))
    return np.asarray(np.exp(liking) / np.exp(liking).sum())


def synthetic_orders(count: int, rng: np.random.Generator) -> Numbers:
    """A row has the width, the height, and the number of each choice's value."""
    widths = rng.triangular(2000, 4000, 8000, count).round()
    heights = np.clip(0.5 * widths + rng.normal(1700, 900, count), 2000, 7000).round()
    sizes = np.column_stack([widths, heights]).astype(np.int64)
    return np.hstack([sizes, [rng.choice(DOORS, p=chances(*size)) for size in sizes]])


def masked(orders: Numbers, asked: int, rng: np.random.Generator) -> Floats:
    """With the asked choice hidden, and a uniformly random share of the others."""
    hidden = rng.random(orders.shape) < rng.random((len(orders), 1))
    hidden[:, :2], hidden[:, asked] = False, True
    return np.where(hidden, np.nan, orders)


def named(row: Floats) -> dict[str, str]:
    choices = zip(CHOICES.items(), row[2:], strict=True)
    known = {name: values[int(number)] for (name, values), number in choices if not np.isnan(number)}
    return {"width": str(int(row[0])), "height": str(int(row[1])), **known}


def by_the_process(case: Floats, asked: int) -> int:
    fits = ((case[2:] == DOORS) | np.isnan(case[2:])).all(1)
    return int(np.bincount(DOORS[:, asked - 2], chances(*case[:2]) * fits).argmax())


def by_boosting(orders: Numbers, cases: Floats, asked: int, rng: np.random.Generator) -> Numbers:
    """Learns from masked orders, and is told the area. Shallow, slow trees suit so few orders."""
    boosting = import_module("sklearn.ensemble").HistGradientBoostingClassifier
    shown = np.tile(orders, (MASKS, 1))
    model = boosting(learning_rate=0.05, max_depth=3, min_samples_leaf=5 * MASKS, early_stopping=False)

    def inputs(rows: Floats) -> Floats:
        return np.column_stack([np.delete(rows, asked, 1), rows[:, 0] * rows[:, 1]])

    model.fit(inputs(masked(shown, asked, rng)), shown[:, asked])
    return np.asarray(model.predict(inputs(cases)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    test, orders = synthetic_orders(TESTED, rng), synthetic_orders(options.orders, rng)
    rows = [["width", "height", *CHOICES], *(named(order).values() for order in orders * 1.0)]
    source = HistorySource(table=Pasted("\n".join(map("\t".join, rows))), with_recorded=False)
    kb = parse_toml(PRODUCT, None)
    model = Recommender(train(kb, source, options.seed)[0])
    model = model.computing(ComputedInputs(kb, model.computed, same_names(model.layout, kb.layout)))

    errors: dict[str, list[float]] = {}
    for asked, name in enumerate(CHOICES, 2):
        cases = masked(test, asked, rng)
        guesses = {
            "most popular": np.bincount(orders[:, asked]).argmax(),
            "Kitwright": [np.argmax(list(model.predict(named(case))[name].values())) for case in cases],
            "the process itself": [by_the_process(case, asked) for case in cases],
        }
        if find_spec("sklearn"):
            guesses["gradient boosting"] = by_boosting(orders, cases, asked, rng)
        for method, guess in guesses.items():
            errors.setdefault(method, []).append(np.mean(test[:, asked] != guess))
    for method, each in errors.items():
        print(f"{method}: {np.mean(each):.1%} wrong")


if __name__ == "__main__":
    main()
