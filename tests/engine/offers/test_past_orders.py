import pytest

import kitwright as kw
from engine.offers.past_orders import similar_orders
from engine.orders.history import record_order
from tests.offers import PUMP, pump


def test_the_closest_orders_that_are_still_valid_come_first(tmp_path):
    rows = ["iron,gland,no"] * 5 + ["steel,gland,yes"] * 2 + ["steel,ring,yes", "steel,ring,no"]
    (tmp_path / "orders.csv").write_text("\n".join(["housing,seal,anode", *rows]))
    product = PUMP.replace("[product]", '[product]\nhistory = "orders.csv"')
    configurator = pump(tmp_path, {"housing": "steel", "heater": "yes"}, product)
    orders = similar_orders(configurator)
    assert [(o.choices["seal"], o.orders, o.differs) for o in orders] == [
        ("gland", 2, ("heater",)),
        ("ring", 1, ("heater",)),
        ("gland", 5, ("housing", "heater")),
    ]
    orders[2].take(configurator)
    assert configurator.choices == {"housing": "iron", "seal": "gland", "anode": "no"}
    configurator.undo()
    assert configurator.choices == {"housing": "steel", "heater": "yes"}


def test_a_product_without_a_history_has_only_its_recorded_orders(tmp_path):
    configurator = pump(tmp_path)
    with pytest.raises(kw.InputError, match="Pump has no past orders"):
        similar_orders(configurator)
    record_order(configurator.kb, configurator.settled(), "first")
    assert [order.choices["housing"] for order in similar_orders(configurator)] == ["steel"]


def test_past_orders_are_searched_by_a_customers_name_or_a_part_of_it(tmp_path):
    rows = ["iron,gland,Dock 1", "iron,gland,Dock 12", "steel,ring,Dock 12", "steel,gland,Mill"]
    (tmp_path / "orders.csv").write_text("\n".join(["housing,seal,customer", *rows]))
    configurator = pump(tmp_path, {}, PUMP.replace("[product]", '[product]\nhistory = "orders.csv"'))

    def found(text):
        return [(o.orders, o.customers) for o in similar_orders(configurator, customer=text)]

    assert found("DOCK") == [(2, ("Dock 1", "Dock 12")), (1, ("Dock 12",))]
    assert found("dock 1") == [(1, ("Dock 1",))]
    assert found("Yard") == []
