from dataclasses import replace
from decimal import Decimal

import pytest

import kitwright as kw
from engine.offers.company import Company, Practice, remember
from engine.offers.document import OfferDocument
from engine.offers.items import FreeLine
from engine.offers.saving.file_format import read_offer
from tests.offers import PUMP, WHOLE, blind, pump


def test_an_offer_of_several_products_and_free_lines_is_saved_and_reopened_whole(tmp_path):
    first = pump(tmp_path)
    offer = kw.Offer(customer="Example Ltd", tax=19, language="de").with_position(
        first, quantity=2, discount=5
    )
    offer = offer.with_position(blind(), title="Hall", note="Two\nlines", discount_amount=42.7, tax=7)
    offer = offer.with_position(blind(900), alternative=True).with_line("Freight", 380)
    first.choose("seal", "gland")  # too late for the offer
    net = Decimal("2537.25") - Decimal("126.86") + 380
    assert offer.total() == net + Decimal("530.17") + 300 + 21
    offer.save(tmp_path / "a.toml")
    again = kw.open_offer(tmp_path / "a.toml")
    assert (again.items, again.terms, again.total()) == (offer.items, offer.terms, offer.total())
    assert (len(again.positions), again.positions[0].choices) == (3, WHOLE)
    assert again.totals() == again.quote().totals == again.quotes[-1].totals
    assert len(again.save(tmp_path / "a.toml").quotes) == 1


def test_configuring_one_position_keeps_the_others(tmp_path):
    kw.Offer().with_position(pump(tmp_path)).with_line("Freight", 5).with_position(blind(), quantity=4).save(
        tmp_path / "a.toml"
    )
    configurator = kw.open_configuration(tmp_path / "a.toml", position=2)
    configurator.choose("width", "1000")
    configurator.save(tmp_path / "a.toml")
    one, freight, other = read_offer(tmp_path / "a.toml").items
    assert (one.choices, freight.amount, other.choices["width"], other.quantity) == (WHOLE, 5, "1000", 4)


def test_different_currencies_are_refused_but_a_sign_is_its_code(tmp_path):
    offer = kw.Offer().with_position(blind()).with_position(pump(tmp_path, text=PUMP.replace("EUR", "€")))
    with pytest.raises(kw.InputError, match=r"one currency.*Pump \(CHF\)"):
        offer.with_position(pump(tmp_path, text=PUMP.replace("EUR", "CHF")))


def test_a_product_without_prices_is_on_request_beside_priced_items(tmp_path):
    unpriced = pump(tmp_path, {}, 'format = 1\n[variables.a]\nvalues = ["x"]')
    assert kw.Offer().with_position(unpriced).quote().total_text == ""
    assert (
        kw.Offer().with_position(unpriced).with_line("Freight", 5).quote().total_text
        == "5.00 plus prices on request"
    )


def test_a_typed_price_counts_only_for_the_value_that_it_was_typed_for(tmp_path):
    text = PUMP.replace("price = 260", 'price = "on request"')
    configurator = pump(tmp_path, WHOLE | {"housing": "titanium"}, text)
    kw.Offer().with_position(configurator, prices={"housing": 900}).save(tmp_path / "a.toml")
    assert kw.open_offer(tmp_path / "a.toml").quote().total_text == "1,953.63 EUR"
    again = kw.open_configuration(tmp_path / "a.toml")
    again.choose("housing", "bronze")
    assert again.offer.quote().total_text == "1,053.63 EUR plus prices on request"
    with pytest.raises(kw.InputError, match="not on request"):
        kw.Offer().with_position(configurator, prices={"seal": 1})


def test_new_offers_follow_the_company_and_old_quotes_do_not(tmp_path):
    kw.Offer().with_position(pump(tmp_path, text=PUMP.replace("EUR", "CHF"))).save(tmp_path / "a.toml")
    remember(Company("Acme"), Practice(Decimal("8.1"), 14, "fr", Decimal("0.05"), "CHF"))
    offer = kw.Offer()
    assert (offer.tax, offer.valid_days, offer.language) == (Decimal("8.1"), 14, "fr")
    assert offer.with_position(pump(tmp_path, text=PUMP.replace("EUR", "CHF"))).total() == Decimal("1371.40")
    assert offer.with_position(pump(tmp_path)).total() == Decimal("1371.39")
    old = read_offer(tmp_path / "a.toml")
    assert (old.tax, old.language, old.quotes[0].totals.total) == (0, "en", Decimal("1268.63"))


def test_a_request_with_a_column_for_each_position_gives_that_many(tmp_path):
    rows = [
        "Enquiry 17;;;",
        "Option;Hall;Kitchen;Store",
        "Anzahl;2 Stk;;10",
        "Width;1,4 m;900;99",
        "Fabric;Screen;;Blackout",
    ]
    (tmp_path / "r.csv").write_text("\n".join(rows), "utf-8")
    configurator = blind()
    before = dict(configurator.choices)
    with pytest.warns(UserWarning, match="line 4, Store"):
        offer = kw.Offer().with_request(configurator, tmp_path / "r.csv")
    assert [(each.title, each.quantity, each.choices) for each in offer.positions] == [
        ("Hall", 2, {"width": "1400", "fabric": "screen"}),
        ("Kitchen", 1, {"width": "900"}),
        ("Store", 10, {"fabric": "blackout"}),
    ]
    assert configurator.choices == before
    (tmp_path / "r.csv").write_text("\n".join(rows).replace("2 Stk", "2-3"), "utf-8")
    with pytest.raises(kw.InputError, match='line 3: "2-3" is no clear quantity'):
        kw.Offer().with_request(configurator, tmp_path / "r.csv")


def test_each_edit_of_a_document_is_one_step_and_records_are_never_undone(tmp_path):
    document = OfferDocument(kw.Offer().with_position(pump(tmp_path)))
    states = [document.offer.items]
    for edit in (
        lambda: document.add([FreeLine(title="Freight", amount=5)]),
        lambda: document.duplicate(1),
        lambda: document.move(2, -1),
        lambda: [document.change_item(1, {"note": text}, is_typing=True) for text in ("a", "ab")],
        lambda: document.edit(document.offer.without(1)),
    ):
        edit()
        states.append(document.offer.items)
    assert [[item.key for item in items] for items in states[1:4]] == [[1, 2], [1, 3, 2], [1, 2, 3]]
    document.was_recorded(lambda offer: replace(offer, status="lost"), None)
    for items in reversed(states[:-1]):
        document.undo()
        assert (document.offer.items, document.offer.status) == (items, "lost")
    document.redo()
    assert (document.offer.items, document.is_unsaved) == (states[1], True)
