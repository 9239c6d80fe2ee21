import numpy as np

from engine.compiling.compiler import compiled, flat_constraint
from engine.compiling.lookups import Lookups
from engine.orders.breaches import find_breaches
from engine.orders.orders import MISSING, Orders, distinct_rows
from engine.orders.screening import Screen
from engine.reasoning.reasoner import Reasoner
from tests.plain_meaning import obeys
from tests.random_products import having, satisfiable_cases


def random_cells(layout, missing):
    rng = np.random.default_rng(len(layout))
    cells = layout.starts[:-1] + rng.integers(layout.sizes, size=(40, len(layout.names)))
    return np.where(rng.random(cells.shape) < missing, MISSING, cells)


def test_the_screen_agrees_with_plain_evaluation_on_complete_orders():
    for _, kb, _ in satisfiable_cases(80):
        cells = random_cells(kb.layout, missing=0)
        for rule in kb.constraints.values():
            expected = [not obeys(rule, kb.variables, kb.layout.named(row)) for row in cells]
            assert (
                Screen(Lookups(kb.variables), kb.layout, cells)
                .breaking(flat_constraint(rule, kb.variables))
                .tolist()
                == expected
            )


def test_an_incomplete_order_is_broken_exactly_if_no_product_has_its_values():
    for _, kb, products in satisfiable_cases(60):
        cells = random_cells(kb.layout, missing=0.3)
        breaches = find_breaches(Reasoner(compiled(kb)), Orders.of(kb.layout, cells))
        expected = [not having(products, kb.layout.named(row[row != MISSING])) for row in cells]
        assert breaches.broken.tolist() == expected
        assert {row for b in breaches.found for row in b.rows.tolist()} == set(np.flatnonzero(expected))


def test_complete_orders_never_reach_the_solver():
    _, kb, _ = next(satisfiable_cases(1))
    reasoner = Reasoner(compiled(kb))
    reasoner.satisfiable = None
    assert find_breaches(reasoner, Orders.of(kb.layout, random_cells(kb.layout, missing=0))).unsettled == 0


def test_distinct_rows_are_told_apart_however_wide_they_are():
    rng = np.random.default_rng(0)
    cells = np.tile(rng.integers(-1, 30_000, 200).astype(np.int16), (100, 1))
    cells[0], cells[1:, 3], cells[1:, -1] = MISSING, rng.integers(3, size=99), rng.integers(3, size=99)
    first, kinds = distinct_rows(cells)
    assert len(first) == len(np.unique(cells, axis=0))
    np.testing.assert_array_equal(cells[first][kinds], cells)
