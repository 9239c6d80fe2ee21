"""Suggestions that heed the customer, the time, sizes, and what came after the training."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from engine.compiling.compiler import compiled
from engine.orders.context import customer_key
from engine.orders.history import record_order
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser
from engine.recommending.model import Recommender, load_recommender
from engine.recommending.model_files import ModelFiles
from engine.recommending.order_counts import OrderCounts
from tests.engine.recommending.bikes import bike, sample_model
from tests.engine.recommending.shops import PINK_SHOP, dated_orders, shop_model, sized_bike

TEAL = '"pink"', '"pink", "teal"'
CITY = {"frame": "city", "motor": "no", "gears": "3", "colour": "blue", "bell": "brass"}


def adviser(kb=None, model=None):
    return Adviser(Reasoner(compiled(kb or sized_bike())), model or shop_model())


def share(advice, name, value, **choices):
    return advice.probabilities(choices)[advice.reasoner.layout.position(name, value)]


def test_a_known_customers_orders_come_first_and_an_unknown_customer_changes_nothing():
    advice = adviser()
    anyones = advice.suggest({})
    assert PINK_SHOP in advice.customers
    advice.serve(" pink SHOP")
    assert advice.suggest({})["colour"].value == "pink" != anyones["colour"].value
    assert advice.evidence({}, "colour").sentence("pink") == "20 of this customer's 20 orders have this."
    assert "customer's" not in advice.evidence({}, "colour").sentence("red")
    roads = sum(row[1:3] == [PINK_SHOP, "road"] for row in dated_orders())
    told = advice.evidence({"frame": "road"}, "colour").sentence("pink")
    assert told == f"{roads} of this customer's {roads} orders like this one have this."
    advice.serve("Another shop")
    assert advice.suggest({}) == anyones


def test_a_customers_prediction_of_a_whole_sequence_is_that_of_each_step():
    model = shop_model().for_customer(customer_key("Shop 3"))
    order = {"size": "600", "colour": "red", "frame": "road", "bell": "brass"}
    sequence = np.array(model.layout.positions(order))
    found = model.along(sequence, np.arange(4))
    for step, branch in enumerate(map(model.layout.span, order)):
        np.testing.assert_allclose(found[branch], model.distribution(sequence[:step])[branch], atol=1e-5)


def test_similar_sizes_are_counted_as_a_plain_search_counts_them():
    model = shop_model()
    sizes, reach = np.array([row[6] for row in dated_orders()]), model.sizes.reach["size"]
    counter = OrderCounts(model.orders, model.orders.counts, model.sizes)
    for size in np.unique(sizes):
        found = counter.matching(np.array([model.layout.position("size", str(size))]))
        assert found[model.layout.span("frame")].sum() == (abs(sizes - size) <= reach).sum() > 1


def test_a_size_that_nobody_ordered_learns_from_its_neighbours():
    advice = adviser()
    assert advice.suggest({"size": "651"})["frame"].value == "road"
    assert advice.suggest({"size": "451"})["frame"].value == "city"
    assert advice.evidence({"size": "651"}, "frame").counts["road"] > 20
    assert advice.unusual({"size": "651", "frame": "road"}) == {}
    assert share(advice, "size", "651", frame="road") > 5 * share(advice, "size", "451", frame="road")
    assert shop_model().predict({"size": "451"})["frame"]["road"] < 0.1


def test_a_new_value_is_marked_gets_a_fair_share_and_is_not_unusual():
    advice = adviser(bike(*TEAL), sample_model())
    assert share(advice, "colour", "teal", frame="road") == pytest.approx(1 / 4)
    assert advice.probabilities({})[advice.reasoner.layout.span("colour")].sum() == pytest.approx(1)
    assert advice.evidence({}, "colour").sentence("teal").startswith("This is new.")
    assert advice.new_values == {("colour", "teal")}
    assert advice.unusual({"frame": "road", "colour": "teal"}) == {}


def test_recorded_orders_count_at_once_for_new_values_and_variables_without_history(tmp_path):
    kb = bike(*TEAL, path=tmp_path / "bike.toml")
    advice = adviser(kb, sample_model())
    before = advice.evidence({"frame": "city"}, "gears")
    for key in "abcdef":
        record_order(kb, CITY | {"colour": "teal"}, key)
    advice.catch_up()
    advice.catch_up()
    after, found = advice.evidence({"frame": "city"}, "gears"), advice.suggest({"frame": "city"})
    assert (after.matching, after.counts["3"]) == (before.matching + 6, before.counts["3"] + 6)
    assert (found["colour"].value, found["colour"].is_new) == ("teal", True)
    assert (found["bell"].value, found["bell"].probability > 0.5) == ("brass", True)
    assert "6 orders like this one have it already" in advice.evidence({}, "colour").sentence("teal")


@pytest.mark.parametrize("alone", [False, True])
def test_a_recorded_order_makes_its_customer_known(tmp_path, alone):
    kb, path = bike(path=tmp_path / "bike.toml"), sample_model().path.with_name("model-2.onnx")
    advice = adviser(kb, load_recommender(shutil.copy(path, tmp_path) if alone else path))
    advice.serve("New Shop")
    before = share(advice, "frame", "cargo")
    record_order(kb, CITY | {"frame": "cargo", "motor": "yes"}, "a", "New Shop")
    advice.catch_up()
    assert share(advice, "frame", "cargo") > 2 * before
    assert advice.evidence({}, "frame").sentence("cargo") == "This customer's only order has this."


def test_orders_that_the_model_has_learnt_are_not_counted_again(tmp_path):
    kb, model = bike(path=tmp_path / "bike.toml"), load_recommender(sample_model().path)
    model.origin = replace(model.origin, recorded=2)
    for key in "abc":
        record_order(kb, CITY, key)
    advice = adviser(kb, model)
    advice.catch_up()
    assert advice.evidence({}, "frame").matching == model.orders.total + 1


@pytest.mark.parametrize(
    "fields", [{"customers": [1]}, {"customer_keys": "AAAA"}, {"recent": 5}, {"relaxation": ["", ""]}]
)
def test_a_private_file_with_a_damaged_context_is_not_used(fields):
    files = ModelFiles.read(shop_model().path)
    model = Recommender(replace(files, private=json.dumps(json.loads(files.private) | fields).encode()))
    assert (len(model.orders), "is not used" in model.notes[0]) == (0, True)
