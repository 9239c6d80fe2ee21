import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

import kitwright as kw
from engine.base.errors import InputError
from engine.formats.files import load_knowledge_base
from engine.formats.toml.writing import toml_text
from engine.orders.context import customer_key
from engine.orders.history import HistorySource, read_history, record_order, recorded_since
from engine.orders.orders import NOBODY
from engine.orders.recorded import orders_since, recorded_orders
from tests.engine.recommending.bikes import bike, written

PRODUCT = {"frame": "road", "motor": "no", "gears": "22", "colour": "red", "bell": "brass"}


def recorded(kb):
    return [kb.layout.named(row) for row in read_history(kb, HistorySource()).orders.cells]


def test_an_order_is_recorded_once_and_without_its_key(tmp_path):
    kb = bike(path=tmp_path / "bike.toml")
    assert [record_order(kb, PRODUCT, key).is_new for key in ("Acme 1", "Acme 1", "Acme 2")] == [
        True,
        False,
        True,
    ]
    assert recorded(kb) == [PRODUCT, PRODUCT]
    assert [path.name for path in tmp_path.iterdir()] == ["bike.recorded.csv"]
    assert b"Acme" not in recorded_orders(kb).path.read_bytes()


def test_an_examples_orders_go_to_the_users_folder(home):
    record_order(kb := load_knowledge_base("car"), kw.Configurator(kb).complete(), "a")
    assert recorded_orders(kb).path.is_relative_to(home)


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
    assert ",=pink" not in recorded_orders(kb).path.read_text()
    assert recorded(kb) == [product, product]


def test_an_unknown_value_is_not_recorded():
    with pytest.raises(InputError, match="green"):
        record_order(bike(), PRODUCT | {"colour": "green"}, "a")


def test_simultaneous_orders_are_all_kept():
    kb = bike()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda key: record_order(kb, PRODUCT, key).is_new, "abcdefgh"))
    assert orders_since(kb, 0) == 8


def test_orders_since_training_leaves_out_those_that_the_model_learnt_from():
    kb = bike()
    for key in "abc":
        record_order(kb, PRODUCT, key)
    assert (orders_since(kb, 2), orders_since(kb, 0)) == (1, 3)


@pytest.fixture
def shop(tmp_path):
    """A product in a folder of its own, whose history has two orders like PRODUCT and one other."""
    (folder := tmp_path / "shop").mkdir()
    written(folder / "h.csv", [list(PRODUCT.values())] * 2 + [["city", "no", "3", "blue", ""]], list(PRODUCT))
    text = toml_text(replace(bike(), product=replace(bike().product, history="h.csv")))
    (folder / "bike.toml").write_text(text)
    return load_knowledge_base(folder / "bike.toml")


def total(path):
    return read_history(load_knowledge_base(path), HistorySource()).orders.total


def test_orders_follow_a_renamed_knowledge_base_but_not_a_copy(shop):
    record_order(shop, PRODUCT, "a")
    assert total(shutil.copy(shop.path, shop.path.with_name("copy.toml"))) == 3
    renamed = load_knowledge_base(shop.path.rename(shop.path.with_name("cycle.toml")))
    assert [record_order(renamed, PRODUCT, key).is_new for key in "ab"] == [False, True]
    assert total(renamed.path) == 5


def test_another_products_orders_are_not_taken(shop):
    shop.path.with_name("gone.recorded.csv").write_text(
        "(order key),(recorded on),colour,a,b\nk1,2026-01-01,red,1,2\n"
    )
    assert total(shop.path) == 3


def test_an_order_recorded_after_the_folder_was_moved_counts(shop):
    record_order(shop, PRODUCT, "a")
    moved = shop.path.parent.rename(shop.path.parent.with_name("elsewhere"))
    assert record_order(shop, PRODUCT, "b").only_here
    assert (total(moved / "bike.toml"), shop.path.parent.exists()) == (5, False)


def test_a_user_who_may_only_read_counts_the_shared_orders_and_their_own(shop, monkeypatch):
    record_order(shop, PRODUCT, "a")
    usual = os.open

    def refusing(path, flags, *rest, **more):
        if Path(path).parent == shop.path.parent and flags & (os.O_RDWR | os.O_WRONLY):
            raise PermissionError(13, "Permission denied")
        return usual(path, flags, *rest, **more)

    monkeypatch.setattr(os, "open", refusing)
    assert record_order(shop, PRODUCT, "b").only_here
    assert total(shop.path) == 5


def test_an_order_that_reaches_the_history_counts_once(shop):
    for key in "ab":
        record_order(shop, PRODUCT, key)
    totals = [total(shop.path)]
    for _ in range(3):
        with shop.history_path.open("a") as stream:
            stream.write(",".join(PRODUCT.values()) + "\n")
        totals.append(total(shop.path))
    assert totals == [5, 5, 5, 6]


def test_a_history_that_has_the_recorded_rows_themselves_counts_them_once(shop):
    record_order(shop, PRODUCT, "a")
    shutil.copy(recorded_orders(shop).path, shop.history_path)
    assert total(shop.path) == 1


def test_only_the_private_file_tells_who_placed_an_order(shop):
    file = shop.path.with_name("bike.recorded.csv")
    texts = []
    for customer in ("Shop A", "Shop B", ""):
        file.unlink(missing_ok=True)
        record_order(shop, PRODUCT, "a", customer)
        texts.append(file.read_bytes())
    assert len(set(texts)) == 1
    record_order(shop, PRODUCT, "b", "Shop A")
    assert recorded_since(shop, 1).customers.tolist() == [customer_key("Shop A")]
    file.with_name("bike.private-customers.csv").unlink()
    assert recorded_since(shop, 0).customer_keys.tolist() == [NOBODY, NOBODY]


def test_customers_that_an_earlier_version_left_among_the_orders_move_to_the_private_file(shop):
    file, key = shop.path.with_name("bike.recorded.csv"), customer_key("Shop A")
    header = ["(order key)", "(recorded on)", "(customer key)", *PRODUCT]
    written(file, [["k1", "2024-01-01", f"c{key:x}", *PRODUCT.values()]], header)
    assert recorded_since(shop, 0).customers.tolist() == [key]
    record_order(shop, PRODUCT, "b")
    assert f"{key:x}" not in file.read_text("utf-8")
    assert recorded_since(shop, 0).customers.tolist() == [key, NOBODY]


def test_a_damaged_file_of_customers_costs_no_order_and_is_left_alone(shop):
    record_order(shop, PRODUCT, "a", "Shop A")
    (private := shop.path.with_name("bike.private-customers.csv")).write_bytes(b"PK\x03\x04\0\0")
    assert record_order(shop, PRODUCT, "b", "Shop B").only_here
    assert (total(shop.path), private.read_bytes()) == (5, b"PK\x03\x04\0\0")


@pytest.mark.parametrize(
    ("arriving", "left"),
    [(["Shop A", "Shop B"], 1), (["Shop A", "new shop"], 0), (["1001", "1002"], 0)],
    ids=["another customer", "the same customer", "a history of customer numbers cannot tell"],
)
def test_another_customers_equal_order_does_not_stand_in_for_a_recorded_one(shop, arriving, left):
    rows = [[*PRODUCT.values(), customer] for customer in arriving]
    written(shop.history_path, rows[:1], [*PRODUCT, "customer"])
    record_order(shop, PRODUCT, "a", "New Shop")
    written(shop.history_path, rows, [*PRODUCT, "customer"])
    assert read_history(shop, HistorySource()).recorded == left


def test_one_arrival_accounts_for_one_recorded_order(shop):
    rows = [[*PRODUCT.values(), "Shop A"]]
    written(shop.history_path, rows, [*PRODUCT, "customer"])
    for key, customer in enumerate(["", "Shop A", "Shop A"]):
        record_order(shop, PRODUCT, str(key), customer)
    written(shop.history_path, rows * 2, [*PRODUCT, "customer"])
    assert read_history(shop, HistorySource()).orders.customers.tolist().count(NOBODY) == 1
    assert total(shop.path) == 4


@pytest.fixture
def paints(tmp_path):
    (tmp_path / "p.toml").write_text(
        'format = 1\n[product]\nhistory = "o.csv"\n[variables.c]\nvalues = ["red", "blue"]\n'
    )
    (tmp_path / "o.csv").write_text("date,customer,c\n2021-01-20,Other Ltd,red\n2022-06-20,Other Ltd,blue\n")
    return load_knowledge_base(tmp_path / "p.toml")


@pytest.mark.parametrize("customer", ["Other Ltd", "Other Limited"])
def test_an_arrival_counts_once_though_old_rows_are_gone_or_the_name_is_spelt_otherwise(paints, customer):
    record_order(paints, {"c": "red"}, "k", customer)
    assert read_history(paints, HistorySource()).orders.total == 3
    paints.history_path.write_text(
        f"date,customer,c\n2022-06-20,Other Ltd,blue\n{date.today()},Other Ltd,red\n"
    )
    os.utime(paints.history_path, (time.time() + 5,) * 2)
    assert read_history(paints, HistorySource()).orders.total == 2


def test_an_offer_that_is_no_longer_won_is_no_order_until_it_is_won_again(paints):
    configurator = kw.Configurator(paints)
    configurator.choose("c", "blue")
    offer, totals = kw.Offer(customer="Example Ltd").with_position(configurator), []
    for status in ("won", "lost", "won", "won"):
        offer = offer.marked(status)
        totals.append(
            (read_history(paints, HistorySource()).orders.total, len(recorded_since(paints, 0) or ()))
        )
    assert totals == [(3, 1), (2, 0), (3, 1), (3, 1)]
