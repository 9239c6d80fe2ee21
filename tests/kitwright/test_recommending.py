from dataclasses import replace

import kitwright as kw
from engine.orders.history import record_order
from tests.engine.recommending.shops import PINK_SHOP, shop_model, sized_bike


def test_suggestions_heed_the_offers_customer():
    configurator = kw.Configurator(sized_bike(), shop_model())
    anyones = configurator.suggest()
    configurator.offer = replace(configurator.offer, customer=PINK_SHOP)
    assert configurator.suggest()["colour"].value == "pink"
    configurator.offer = replace(configurator.offer, customer="")
    assert configurator.suggest() == anyones


def test_a_new_configurator_counts_the_recorded_orders(tmp_path):
    kb = sized_bike(path=tmp_path / "bike.toml")
    before = kw.Configurator(kb, shop_model())
    record_order(kb, before.complete(), "first")
    assert (
        kw.Configurator(kb, shop_model()).suggest()["frame"].probability
        > before.suggest()["frame"].probability
    )


def test_training_and_evaluating_are_public():
    assert kw.train.__name__ in kw.__all__
    scores = kw.evaluate("car", methods=["popular", "neighbours"]).scores
    assert scores.error["neighbours"] < scores.error["popular"]
