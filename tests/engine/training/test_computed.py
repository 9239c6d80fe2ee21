"""Computed values as inputs of the net."""

import numpy as np

from engine.compiling.compiler import compiled
from engine.formats.toml.reading import parse_toml
from engine.orders.history import HistorySource
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser
from engine.recommending.computed import INPUTS_EACH, ComputedInputs, worth_learning
from engine.recommending.model import Recommender
from engine.training.pipeline import train
from tests.engine.recommending.bikes import written

PLATE = """format = 1
[variables.width]
range = { from = 1, to = 200 }
[variables.length]
range = { from = 1, to = 200 }
[variables.brace]
type = "yes/no"
[computed.skew]
expression = "abs(width - length)"
[computed.half]
expression = "width / 2"
"""


def inputs(text, *choices):
    kb = parse_toml(text, None)
    known = np.zeros((len(choices), len(kb.layout)), np.float32)
    for row, each in zip(known, choices, strict=True):
        row[kb.layout.positions(each)] = 1
    return ComputedInputs(kb, ["skew"], np.arange(len(kb.layout)))(known)


def test_the_net_is_told_a_values_rank_once_its_inputs_are_known():
    kb = parse_toml(PLATE, None)
    assert worth_learning(kb, kb.layout) == ("skew",)
    sizes = [{"width": w, "length": n} for w, n in (("9", "19"), ("110", "100"), ("9", "150"))]
    low, same, high, unknown = found = inputs(PLATE, *sizes, {"width": "9"})
    assert (low == same).all()
    assert high.sum() > low.sum() + 5
    assert unknown.tolist() == [0] * INPUTS_EACH
    np.testing.assert_allclose(inputs(PLATE.replace("abs(", "3 * abs("), *sizes), found[:3], atol=1e-6)
    assert not inputs(PLATE.replace("skew", "other"), *sizes).any()


def test_a_choice_that_follows_a_computed_value_is_predicted_better_with_it(tmp_path):
    kb, sizes = parse_toml(PLATE, None), np.random.default_rng(0).integers(1, 201, (400, 2)).tolist()
    rows = [[str(w), str(n), "yes" if 30 < abs(w - n) < 90 else "no"] for w, n in sizes]
    source = HistorySource(written(tmp_path / "h.csv", rows[:200], list(kb.variables)), with_recorded=False)
    model = Recommender(train(kb, source)[0])
    adviser = Adviser(Reasoner(compiled(kb)), model)
    told = [adviser.suggest({"width": w, "length": n})["brace"].value == brace for w, n, brace in rows[200:]]
    untold = [model.predict({"width": w, "length": n})["brace"][brace] > 0.5 for w, n, brace in rows[200:]]
    assert np.mean(told) > max(0.85, np.mean(untold))
    choices = {"width": "20", "length": "80"}
    assert (
        model.for_product(kb).predict(choices)
        == adviser.recommender.predict(choices)
        != model.predict(choices)
    )
