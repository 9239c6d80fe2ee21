from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine.base.errors import InputError
from engine.formats.files import load_knowledge_base
from engine.recommending.history import HistorySource, read_history
from engine.recommending.recorded import orders_since_training, record_order, recorded_orders_path
from tests.engine.recommending.bikes import bike, sample_model

PRODUCT = {"frame": "road", "motor": "no", "gears": "22", "colour": "red", "bell": "brass"}


def recorded(kb):
    return [kb.layout.named(row) for row in read_history(kb, HistorySource()).orders.cells]


def test_an_order_is_recorded_once_and_without_its_key(tmp_path):
    kb = bike(path=tmp_path / "bike.toml")
    assert [record_order(kb, PRODUCT, key) for key in ("Acme 1", "Acme 1", "Acme 2")] == [True, False, True]
    assert recorded(kb) == [PRODUCT, PRODUCT]
    assert [path.name for path in tmp_path.iterdir()] == ["bike.recorded.csv"]
    assert b"Acme" not in recorded_orders_path(kb).read_bytes()


def test_an_examples_orders_go_to_the_users_folder(home):
    assert recorded_orders_path(load_knowledge_base("car")).is_relative_to(home)


def test_orders_survive_a_renamed_variable():
    record_order(bike(), PRODUCT, "a")
    kb = bike("[variables.colour]", '[variables.paint]\nformer = ["colour"]')
    product = {name.replace("colour", "paint"): value for name, value in PRODUCT.items()}
    record_order(kb, product | {"paint": "blue"}, "b")
    assert recorded(kb) == [product, product | {"paint": "blue"}]


def test_a_value_that_looks_like_a_formula_stays_text_and_reads_back():
    kb, product = bike('"pink"', '"=pink"'), PRODUCT | {"colour": "=pink"}
    for key in "ab":
        record_order(kb, product, key)
    assert ",=pink" not in recorded_orders_path(kb).read_text()
    assert recorded(kb) == [product, product]


def test_an_unknown_value_is_not_recorded():
    with pytest.raises(InputError, match="green"):
        record_order(bike(), PRODUCT | {"colour": "green"}, "a")


def test_simultaneous_orders_are_all_kept():
    kb = bike()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda key: record_order(kb, PRODUCT, key), "abcdefgh"))
    assert orders_since_training(kb, None) == 8


def test_orders_since_training_leaves_out_those_that_the_model_learnt_from():
    kb = bike()
    for key in "abc":
        record_order(kb, PRODUCT, key)
    model = SimpleNamespace(origin=replace(sample_model().origin, recorded=2))
    assert (orders_since_training(kb, model), orders_since_training(kb, sample_model())) == (1, 3)
