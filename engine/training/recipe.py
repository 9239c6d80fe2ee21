"""A net's size and training schedule, which follow from the size of the history and never from a clock."""

from dataclasses import dataclass, replace

from engine.orders.orders import Orders
from engine.recommending.sizes import Sizes

_BLOCKS, _MOST_STEPS = 2, 3000
_MOST_WORK = 1.6e12  # weights times examples; a multiplication and an addition, three times over, for each


@dataclass(frozen=True)
class Recipe:
    width: int
    blocks: int  # residual ones; with none, the net has one plain ReLU layer
    steps: int
    batch: int
    rate: float
    decay: float  # AdamW's
    dropout: float = 0
    anneal: bool = True
    mu: float = 0  # the weight of the semantic term
    bank_batch: int = 0
    emphasis: float = 0  # a known value's input is scaled by its surprise to this power
    with_shares: bool = False  # whether it learns the shares of all matching orders, not one order's values
    shards: int = 1  # the parts of a batch that are worked on side by side
    temperature: float = 1  # divides the logits: a net that has seen few orders is too sure of itself

    def without_semantic_term(self) -> "Recipe":
        return replace(self, mu=0, bank_batch=0)


def default_recipe(orders: Orders, mu: float, sizes: Sizes | None = None) -> Recipe:
    """`orders` are merged."""
    values, size = len(orders.layout), min(orders.total, 4 * len(orders))
    width = 256 if size > 3000 and 60 < values < 10_000 else 128 if values > 40 else 64
    batch = 256 if size > 1500 else 64
    bank_batch = (64 if size > 1500 else 128) if mu else 0
    for_the_rules = min(10 * values, 2000, max(6 * size, 600)) if mu else 0
    steps = max(200 * size // batch, min(6 * size, 1000), for_the_rules, 300)
    weights = 2 * width * (values + _BLOCKS * width)
    steps = min(steps, _MOST_STEPS, max(int(_MOST_WORK / weights / (batch + bank_batch)), 300))
    if sizes and sizes.is_made_to_measure:  # each order is then unique, and soon learnt by heart
        steps = max(steps // 2, 300)
    dropout = 0.1 if size < 3000 else 0
    temperature = max(1, (2000 / max(size, 20)) ** 0.17)
    return Recipe(
        width,
        _BLOCKS,
        steps,
        batch,
        3e-3,
        0.05,
        dropout,
        mu=mu,
        bank_batch=bank_batch,
        emphasis=0.6 if size > 3000 else 0,  # a small history gains nothing, and learns the rules worse
        with_shares=size > 3000,
        shards=2 if width > 64 else 1,
        temperature=temperature,
    )


def paper_recipe(orders: Orders, mu: float) -> Recipe:
    """Uta, Felfernig and Helic (2021): one layer as wide as the input, Adam, 32 epochs."""
    values = len(orders.layout)
    width, batch = min(values, 1024), 32 if orders.total < 4000 else 128
    most = min(5000, int(_MOST_WORK / (2 * width * values) / (2 * batch)))
    steps = max(min(32 * orders.total // batch, most), 300)
    return Recipe(width, 0, steps, batch, 2e-3, 0.01, anneal=False, mu=mu, bank_batch=batch if mu else 0)
