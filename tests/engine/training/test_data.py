import numpy as np
import pytest

from engine.base.progress import UNWATCHED
from engine.compiling.compiler import compiled
from engine.knowledge.layout import Layout
from engine.orders.breaches import find_breaches
from engine.orders.orders import MISSING, Orders
from engine.reasoning.reasoner import Reasoner
from engine.recommending.blend import NetPredictor
from engine.recommending.scoring import trials
from engine.training import tuning
from engine.training.bank import semantic_bank
from engine.training.data import MU, prepare
from engine.training.examples import Masker
from engine.training.matching import MatchingOrders
from engine.training.recipe import default_recipe
from tests.engine.recommending.bikes import COLUMNS, bike, orders
from tests.random_products import having, satisfiable_cases


def as_orders(kb, products):
    return Orders.of(kb.layout, np.sort([kb.layout.positions(product) for product in products]))


def lesson_of(rows):
    kb = bike()
    history = as_orders(kb, [dict(zip(COLUMNS, row, strict=True)) | {"bell": "brass"} for row in rows])
    reasoner = Reasoner(compiled(kb))
    return prepare(reasoner, history, find_breaches(reasoner, history), tuning.hold_out(history.counts, 0), 0)


def test_the_bank_never_penalises_an_allowed_value_and_is_exact_where_it_propagated():
    for _, kb, products in satisfiable_cases(8):
        layout, rng = kb.layout, np.random.default_rng(0)
        bank = semantic_bank(Reasoner(compiled(kb)), as_orders(kb, products[:3]), rng)
        for examples, exact in ((bank.propagated[:20], True), (bank.draw(30, 1, rng), False)):
            for known, wanted in zip(examples.known, examples.wanted, strict=True):
                choices = layout.named(np.flatnonzero(known))
                allowed = {p for product in having(products, choices) for p in layout.positions(product)}
                assert allowed
                assert wanted[list(allowed)].all()
                if exact:
                    assert all(p in allowed or layout.pair(p)[0] in choices for p in np.flatnonzero(wanted))


def test_a_masked_order_shows_each_value_or_asks_for_it_but_never_a_missing_one():
    layout = Layout({"a": ("x", "y"), "b": ("x", "y")})
    examples = Masker(Orders.of(layout, np.array([[1, MISSING]]))).draw(50, np.random.default_rng(0))
    rows = set(map(tuple, np.hstack([examples.known, examples.wanted]).astype(int).tolist()))
    assert rows == {(0, 1, 0, 0, 1, 1, 1, 1), (0, 0, 0, 0, 0, 1, 1, 1)}


@pytest.mark.parametrize("shown", [0, 1, 4, 9])
def test_the_shares_of_matching_orders_are_on_average_those_that_a_plain_search_finds(shown):
    layout, rng = Layout({f"v{i}": ("x", "y") for i in range(10)}), np.random.default_rng(shown)
    history = Orders.of(layout, layout.starts[:-1] + (rng.random((300, 10)) < 0.3))
    weights, known = rng.random(300), np.where(np.arange(10) < shown, history.cells[0], MISSING)
    rows = np.flatnonzero((history.cells[:, :shown] == known[:shown]).all(1))
    found = MatchingOrders(history, weights).shares(rows, np.tile(known, (len(rows), 1)))
    plain = [(history.cells[rows] == position).any(1) for position in range(len(layout))]
    np.testing.assert_allclose(weights[rows] @ found, plain @ weights[rows], rtol=1e-4)


def test_shares_are_asked_for_hidden_variables_only_and_never_for_a_missing_one():
    layout = Layout({"a": ("x", "y"), "b": ("x", "y")})
    history = Orders.of(layout, np.array([[0, MISSING], [1, MISSING]])).recounted(np.array([1, 3]))
    examples = Masker(history, with_shares=True).draw(50, np.random.default_rng(0))
    assert examples.wanted.all()
    for known, shares in zip(examples.known, examples.shares.tolist(), strict=True):
        assert shares == ([0, 0, 0, 0] if known.any() else [0.25, 0.75, 0, 0])


def test_rules_that_the_history_breaks_weigh_less_and_do_not_fight_it():
    assert lesson_of(orders(50)).mu == MU
    lesson = lesson_of([["cargo", "no", "8", "red"]] * 90 + orders(10))
    assert lesson.mu == pytest.approx(MU / 100)
    layout = lesson.learnt.layout
    excluded = np.unpackbits(lesson.bank.excludes[layout.position("frame", "cargo")])
    assert (excluded[layout.position("motor", "no")], excluded[layout.position("gears", "22")]) == (0, 1)
    assert not lesson.dropped_conflicts


def test_cells_are_left_out_only_if_that_predicts_better():
    layout, rng = Layout({"a": ("x", "y"), "b": ("x", "y")}), np.random.default_rng(0)
    history = Orders.of(layout, np.array([[0, 2]] * 150 + [[0, 3]] * 100))
    held = (np.arange(250) < 100).astype(np.int64)
    for emptied, better in ((3, True), (2, False)):
        cells = np.where(history.cells == emptied, MISSING, history.cells)
        assert tuning.predicts_better(cells, history, held, rng, UNWATCHED) is better


def test_new_rows_leave_the_held_out_orders_as_they_were():
    few, more = (tuning.hold_out(np.ones(size, np.int64), 0) for size in (300, 400))
    np.testing.assert_array_equal(more[:300], few)
    assert not tuning.hold_out(np.ones(4, np.int64), 0).any()
    assert 800 < tuning.hold_out(np.array([10**9, 10**6]), 0).sum() < 1200


def test_the_net_weighs_little_where_orders_repeat_and_much_where_they_do_not():
    layout, rng = Layout({f"v{i}": ("x", "y") for i in range(12)}), np.random.default_rng(0)
    even = NetPredictor(layout, np.zeros_like)
    learnt, fresh = (Orders.of(layout, layout.starts[:-1] + rng.integers(2, size=(60, 12))) for _ in range(2))
    weights = [tuning.calibrated(even, learnt, trials(o, rng), UNWATCHED).net_weight for o in (learnt, fresh)]
    assert weights[0] < 1 < 20 < weights[1]


@pytest.mark.parametrize("sureness", [0.7, 1, 2])
def test_a_net_that_is_too_sure_or_too_shy_gets_the_temperature_that_undoes_it(sureness):
    layout, rng = Layout({f"v{i}": ("x", "y") for i in range(40)}), np.random.default_rng(0)
    scores = np.tile([np.log(4) * sureness, 0], 40)
    net = NetPredictor(layout, lambda known: 0 * known + scores)
    learnt, fresh = (Orders.of(layout, layout.starts[:-1] + (rng.random((n, 40)) < 0.2)) for n in (1, 200))
    found = tuning.calibrated(net, learnt, trials(fresh, rng), UNWATCHED)
    assert found.temperature == pytest.approx(sureness, rel=0.1)


def test_the_work_stops_growing_with_the_history():
    layout = Layout({f"v{i}": tuple("abcde") for i in range(100)})
    small, large, huge = (
        default_recipe(Orders.of(layout, np.zeros((rows, 1), np.int16)), 1) for rows in (700, 10**5, 10**6)
    )
    assert small.steps * small.batch * small.width < large.steps * large.batch * large.width / 10
    assert large == huge
