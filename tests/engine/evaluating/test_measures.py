import json

import numpy as np
import pytest

from engine.compiling.compiler import compiled
from engine.evaluating.curves import measure_curves
from engine.evaluating.results import DECODED, CurvePoint
from engine.evaluating.stepwise import Oracle, summarised
from engine.orders.history import HistorySource, read_history
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser
from engine.recommending.baselines import MostPopular
from engine.recommending.scoring import Outcomes, score, trials
from tests.engine.recommending.bikes import TEXT, bike, orders, sample_model, written


@pytest.fixture
def history(tmp_path):
    return written(tmp_path / "h.csv", orders())


@pytest.fixture
def evaluate(cli, tmp_path, history):
    (tmp_path / "bike.toml").write_text(TEXT.replace('"Bike"', '"<b>Bike</b>"'))
    return lambda *options: cli("evaluate", tmp_path / "bike.toml", history, *options)


def test_the_oracle_answers_with_the_commonest_value_among_matching_orders(history):
    everything = read_history(bike(), HistorySource(history)).orders.narrowed()
    tried, right = trials(everything, np.random.default_rng(0), most=50), []
    for trial in tried:
        matching = everything.cells
        for position in trial.sequence:
            column = matching[:, everything.layout.owners[position]]
            right.append(np.bincount(column).argmax() == position)
            matching = matching[column == position]
    assert score(Oracle(everything), tried).right.tolist() == right


def test_the_calibration_error_is_the_mean_gap_between_stated_and_real_chance():
    right = np.array([1, 1, 1, 1, 1, 0, 0, 0], bool)
    found = summarised(Outcomes(np.arange(8) // 4, right, np.repeat([0.9, 0.55], 4), np.arange(8)))
    assert found.calibration_error == pytest.approx((0.1 + 0.3) / 2)
    assert (found.error, found.by_known) == (3 / 8, {0: 0, 1: 0.75})


def test_raw_predictions_can_break_the_rules_and_decoded_ones_cannot():
    reasoner, model = Reasoner(compiled(bike())), sample_model()
    cargo = {"frame": "cargo", "motor": "yes", "gears": "8", "colour": "red"}
    impossible = {"frame": "cargo", "motor": "no", "gears": "8", "colour": "red"}
    popular, sequence = MostPopular(model.orders), np.array(model.layout.positions(cargo))
    found = measure_curves(reasoner, {"popular": popular}, [sequence], [1], Adviser(reasoner, model))
    # Most popular: no motor, 22 gears, red.
    assert found["popular"] == (CurvePoint(1, 1, quality=1 / 3, consistency=1 / 3, valid=0),)
    assert (found[DECODED][0].consistency, found[DECODED][0].valid) == (1, 1)
    assert measure_curves(reasoner, {"p": popular}, [np.array(model.layout.positions(impossible))], [2]) == {}


def test_evaluate_gives_json_and_a_page_that_needs_nothing_else(evaluate, tmp_path):
    result = evaluate("--methods", "popular,neighbours", "--json", "-o", tmp_path / "r.html")
    found = json.loads(result.out)
    assert found["training_orders"] + found["test_orders"] == 300
    assert found["steps"]["popular"]["excess"] > found["steps"]["neighbours"]["excess"] + 0.05
    assert list(found["curves"]) == ["usual", "basic_first", "unusual"]
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml") == 4
    assert "<b>" not in page


def test_evaluate_takes_a_test_file_and_prints_tables(evaluate, tmp_path):
    result = evaluate("--methods", "case_based", "--test", written(tmp_path / "t.csv", orders(25, seed=1)))
    assert "Learnt from 300 orders and tested on 25 others" in result.out
    assert "Unusual requirements, 1 variable known" in result.out


def test_evaluate_refuses_a_misspelt_method_and_a_tiny_history(evaluate, history):
    assert 'Did you mean "popular"' in evaluate("--methods", "populer").err
    written(history, orders(3))
    result = evaluate("--methods", "popular")
    assert (result.status, "holds 3 orders" in result.err) == (2, True)
