"""Training on a history with dates, customers and a range."""

from dataclasses import replace

import numpy as np
import pytest

from engine.base.progress import UNWATCHED
from engine.knowledge.layout import Layout
from engine.orders.context import customer_key
from engine.orders.history import HistorySource
from engine.orders.orders import Orders
from engine.recommending.blend import Blend, NetPredictor
from engine.recommending.calendar import calendar_clues, shows_seasons
from engine.recommending.model import Recommender
from engine.recommending.model_files import ModelFiles
from engine.recommending.scoring import trials
from engine.training.leaning import fitted_relaxation, half_life_for
from engine.training.pipeline import prepared, taught_and_reported
from engine.training.splitting import set_aside
from tests.engine.recommending.bikes import written
from tests.engine.recommending.shops import HEADER, PINK_SHOP, dated_orders, sized_bike

COINS = Layout(dict.fromkeys("abc", ("x", "y")))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = written(tmp_path_factory.mktemp("shops") / "h.csv", dated_orders(), HEADER)
    source = HistorySource(path, with_recorded=False)
    return taught_and_reported(prepared(sized_bike(), source, 0, UNWATCHED), UNWATCHED)


def tosses(rng, chances):
    return Orders.of(COINS, COINS.starts[:-1] + (rng.random((len(chances), 3)) < chances))


def test_the_latest_orders_are_set_aside_even_if_that_splits_a_row():
    orders = tosses(np.random.default_rng(0), np.zeros((3, 3))).recounted(np.array([7, 80, 13]))
    assert set_aside(replace(orders, days=np.array([9.0, 1, 5])), 0).tolist() == [7, 0, 3]


@pytest.mark.parametrize("drifts", [True, False])
def test_a_half_life_is_chosen_only_if_tastes_move(drifts):
    days = np.arange(1000.0)
    orders = replace(
        tosses(np.random.default_rng(0), np.where(drifts & (days > 750), 0.9, 0.2)[:, None]), days=days
    )
    found = half_life_for(orders, set_aside(orders, 0), None, 0, UNWATCHED)
    assert found < 120 if drifts else found is None


def test_the_calendar_tells_a_drift_from_a_season():
    days = np.arange(1000.0)
    is_in_season = abs((days - 1020 + 182) % 365 - 182) < 40
    chances = np.column_stack([days / 1000, np.where(is_in_season, 0.9, 0.1), np.full(1000, 0.5)])
    orders = replace(tosses(np.random.default_rng(0), chances), days=days)
    drift, season = calendar_clues(orders, shows_seasons(orders))[:, 1::2]
    assert drift[0] > 0.2 > abs(drift[1:]).max()
    assert season[1] > 0.5 > abs(season[2])
    assert not shows_seasons(orders.rows(days < 400))


def test_a_models_files_keep_its_calendar_and_the_weights_of_all_clues(trained):
    taught = trained[0]
    blind, final = (Recommender(files).relaxation for files in (taught.blind, taught.files))
    np.testing.assert_array_equal(blind.calendar, taught.tested.relaxation.calendar)
    np.testing.assert_array_equal(final.customer, taught.tested.relaxation.customer)
    brass = taught.tested.layout.position("bell", "brass")
    assert final.calendar[0, brass] > 0
    assert final.calendar[0, brass] != blind.calendar[0, brass]


def test_the_customer_is_followed_only_in_what_customers_repeat():
    rng = np.random.default_rng(0)
    who = rng.integers(1, 100, 900)
    chances = np.column_stack([who % 2, np.full((900, 2), 0.5)])
    orders, is_early = replace(tosses(rng, chances), customers=who), np.arange(900) < 500
    blend = Blend(NetPredictor(COINS, np.zeros_like), orders.rows(is_early), 4)
    blend.relaxation, outcomes = fitted_relaxation(blend, trials(orders.rows(~is_early), rng), UNWATCHED)
    sure = np.mean([abs(blend.for_customer(k).distribution(who[:0]) - 0.5) for k in range(1, 100)], axis=0)
    assert sure[0] > 0.4
    assert sure[2:].max() < 0.05
    assert outcomes.error == pytest.approx(1 / 3, abs=0.04)


def test_the_report_is_of_the_latest_orders_and_the_model_learns_them_afterwards(trained):
    taught, report = trained
    assert (report.held_out, report.held_out_latest, report.beats_popular) == (40, True, True)
    assert report.error_interval[0] < report.error < report.error_interval[1]
    assert report.choices_needed < report.popular_choices_needed
    final, blind = Recommender(taught.files), Recommender(taught.blind)
    assert (final.orders.total, final.held_out.sum(), blind.held_out.sum()) == (400, 0, 40)
    assert final.predict({})["bell"]["brass"] > 0.7
    assert final.net.predict({})["bell"]["brass"] > blind.net.predict({})["bell"]["brass"]


def test_customers_are_in_the_private_file_alone(trained):
    taught, report = trained
    assert PINK_SHOP.encode() in taught.files.private
    assert b"Shop" not in taught.files.net + repr(report).encode()
    alone = Recommender(ModelFiles(taught.files.net))
    assert alone.for_customer(customer_key(PINK_SHOP)) is alone


def test_the_net_alone_knows_sizes_by_their_order(trained):
    net = Recommender(ModelFiles(trained[0].files.net))
    assert all(net.predict({"size": str(size)})["frame"]["road"] > 0.7 for size in range(601, 700, 10))
    assert all(net.predict({"size": str(size)})["frame"]["road"] < 0.3 for size in range(401, 500, 10))
    assert sum(p for size, p in net.predict({"frame": "road"})["size"].items() if int(size) > 540) > 0.8


def test_the_report_says_how_close_a_size_must_be(trained):
    assert "A predicted size counts as right if it is close: size ± 14." in trained[1].sentences()
