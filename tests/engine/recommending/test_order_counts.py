import numpy as np

from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Orders
from engine.recommending.order_counts import OrderCounts

LAYOUT = Layout({f"v{i}": tuple("abcd"[: 1 + i % 4]) for i in range(7)})


def plainly(orders, known):
    found = np.zeros(len(LAYOUT))
    for row, weight in zip(orders.cells, orders.weights, strict=True):
        if set(known) <= set(row):
            found[row[row != MISSING]] += weight
    return found


def test_bitsets_count_as_a_plain_loop_does():
    rng = np.random.default_rng(0)
    for size in (1, 64, 65, 700):
        cells = LAYOUT.starts[:-1] + rng.integers(LAYOUT.sizes, size=(size, 7))
        sequence = rng.permutation(cells[0])
        cells[rng.random(cells.shape) < 0.1] = MISSING
        counts = rng.integers(1, 40, size)
        orders = Orders(LAYOUT, cells, counts, counts * 0.5 ** rng.integers(11, size=size))
        tally = OrderCounts(orders, orders.weights)
        along, left_out = tally.along(sequence, np.arange(7)), tally.leaving_out(sequence)
        for step, position in enumerate(sequence):
            branch, expected = LAYOUT.span(LAYOUT.pair(position)[0]), plainly(orders, sequence[:step])
            np.testing.assert_array_equal(tally.matching(sequence[:step]), expected)
            np.testing.assert_array_equal(along[branch], expected[branch])
            np.testing.assert_array_equal(
                left_out[branch], plainly(orders, np.delete(sequence, step))[branch]
            )
