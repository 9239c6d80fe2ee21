"""Intervals, the verdict on "most popular", the choices needed, and the same from Python."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.base.errors import InputError
from engine.evaluating.scripting import evaluate, train
from engine.knowledge.layout import Layout
from engine.orders.orders import Orders
from engine.recommending.baselines import MostPopular, WeightedNeighbours
from engine.recommending.model import load_recommender
from engine.recommending.scoring import Outcomes, choices_needed, score, trials
from engine.recommending.sizes import Sizes
from tests.engine.recommending.bikes import written
from tests.engine.recommending.shops import HEADER, dated_orders, sized_bike
from tests.engine.training.tiny import trained


def outcomes(rng, chances):
    """Ten steps of each order, which has its own chance of a right one."""
    right = (rng.random((len(chances), 10)) < chances[:, None]).ravel()
    return Outcomes(np.zeros(right.size, int), right, right * 1.0, np.arange(right.size) // 10)


def test_the_interval_holds_the_true_error_19_times_in_20_though_an_orders_steps_go_together():
    rng = np.random.default_rng(0)
    intervals = [outcomes(rng, rng.choice([0.4, 1], 30)).interval for _ in range(500)]
    assert np.mean([low < 0.3 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.025)
    assert outcomes(rng, np.ones(1)).interval == (0, 1)


def test_only_a_lead_beyond_chance_counts():
    rng = np.random.default_rng(0)
    even = np.full(40, 0.6)
    assert np.mean([outcomes(rng, even).beats(outcomes(rng, even)) for _ in range(200)]) < 0.06
    assert outcomes(rng, even + 0.2).beats(outcomes(rng, even))


def test_a_model_that_is_no_better_than_most_popular_says_what_would_help():
    told = replace(trained()[1], beats_popular=False).verdict()
    assert all(part in told for part in ("no better than", "More orders", "customer column", "date column"))
    assert "would help" not in replace(trained()[1], beats_popular=True).verdict()


def test_one_choice_is_enough_where_it_gives_the_rest_away():
    layout = Layout(dict.fromkeys("abc", ("x", "y")))
    orders = Orders.of(layout, np.array([[0, 2, 4]] * 3 + [[1, 3, 5]]))
    tried = trials(orders, np.random.default_rng(0), least=20)
    assert choices_needed(MostPopular(orders), tried) == 3 / 4
    assert choices_needed(WeightedNeighbours(orders), tried) == 1 / 4


def test_a_size_that_is_close_counts_as_right_and_so_does_its_neighbours_probability():
    layout = Layout({"width": ("100", "101", "102", "150")})
    orders = Orders.of(layout, np.array([[0], [1], [1], [2], [3]]))
    tried = trials(orders, np.random.default_rng(0), sizes=Sizes(layout, {"width": 1}))
    found = score(MostPopular(orders), tried)
    assert found.right.tolist() == [True] * 4 + [False]
    assert found.confidence == pytest.approx([0.8] * 5)
    assert choices_needed(MostPopular(orders), tried) == 1 / 5


def test_a_dataframe_scores_as_its_file_does_and_on_the_latest_orders(tmp_path):
    path, methods = written(tmp_path / "h.csv", dated_orders(), HEADER), ["popular", "neighbours"]
    frame = pd.read_csv(path, parse_dates=["date"], index_col="date").astype({"size": float})
    found = evaluate(sized_bike(), frame.assign(motor=frame.motor == "yes"), methods=methods)
    pd.testing.assert_frame_equal(found.scores, evaluate(sized_bike(), path, methods=methods).scores)
    assert list(found.scores.index) == methods
    assert (found.details.test_orders, "the latest ones" in found.verdict) == (80, True)


def test_a_model_is_trained_from_a_dataframe(tmp_path):
    frame = pd.DataFrame({"frame": ["road", "city", None] * 4, "gears": 8, "customer": [12, None, 7] * 4})
    report = train(sized_bike(), frame, tmp_path / "m.onnx")
    assert report.fit.orders == 12
    assert sorted(load_recommender(tmp_path / "m.onnx").customers.values()) == ["12", "7"]


@pytest.mark.parametrize(("orders", "cause"), [([1], "not as list"), (pd.DataFrame(), "holds no orders")])
def test_what_is_no_table_of_orders_is_refused(orders, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(sized_bike(), orders, methods=["popular"])
