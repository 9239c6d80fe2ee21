from dataclasses import replace
from decimal import Decimal

import pytest

import kitwright as kw
from engine.offers.export.exporting import proposed_stem
from engine.offers.opening import ProductChangedWarning
from engine.offers.storing import OfferFile
from tests.offers import blind, edit, own_blind, pdf_text, pump

pytestmark = pytest.mark.filterwarnings("ignore::engine.offers.opening.ProductChangedWarning")


@pytest.fixture
def offer(tmp_path):
    """A blind, quoted before its motor, its cassette and its list price went up."""
    product = own_blind(tmp_path)
    kw.Offer(customer="Inn").with_position(blind(product=product, housing="cassette")).save(
        tmp_path / "a.toml"
    )
    edit(
        product,
        ("price = 189", "price = 200"),
        ("price = 129", "price = 140"),
        ("max(38", "max(50"),
        ("| 129  |", "| 135  |"),
    )
    return tmp_path / "a.toml"


def prices(offer, place=0):
    lines = offer.quote().items[place].specification.lines
    return {line.variable.removeprefix("charge:"): (line.price, line.is_new) for line in lines if line.price}


def test_an_untouched_offer_keeps_its_total_until_todays_prices_are_asked_for(offer):
    with pytest.warns(ProductChangedWarning, match="189.00 EUR; today: 200.00 EUR"):
        opened = kw.open_offer(offer)
    assert opened.total() == Decimal("395.90") == opened.quotes[-1].totals.total
    assert replace(opened, holds_prices=False).total() == Decimal("395.90") + 11 + 6 + Decimal("16.80")
    assert len(opened.save(offer).quotes) == 1


def test_lines_that_stay_keep_their_price_and_new_ones_take_todays_and_are_marked(offer):
    configurator = kw.open_configuration(offer)
    configurator.apply({"control": "battery", "fabric": "blackout"})
    expected = {
        "control": (140, True),
        "blind": (129, False),
        "fabric": (Decimal("44.20"), True),
        "cassette": (Decimal("53.20"), False),
    }
    assert prices(configurator.offer) == expected
    assert configurator.offer.totals() == configurator.offer.quote().totals
    configurator.save(offer)
    assert prices(kw.open_offer(offer)) == expected


def test_a_charge_whose_inputs_change_takes_todays_formula(offer):
    configurator = kw.open_configuration(offer)
    configurator.choose("width", "1300")
    found = prices(configurator.offer)
    assert (found["cassette"], found["control"]) == ((65, True), (189, False))
    assert found["blind"] == (129, False)  # still the same cell of the grid


def test_a_quantity_keeps_the_promise_until_it_crosses_a_break(offer):
    configurator = kw.open_configuration(offer)
    for quantity, price in ((9, (129, False)), (10, (Decimal("121.50"), True))):
        configurator.offer = replace(configurator.offer, quantity=quantity)
        assert prices(configurator.offer)["blind"] == price


def test_a_surcharge_from_after_the_quote_is_not_slipped_into_a_revision(tmp_path):
    pump(tmp_path).save(tmp_path / "a.toml")
    edit(tmp_path / "pump.toml", ("[rules.", '[charges.energy]\namount = "50"\n[rules.'))
    configurator = kw.open_configuration(tmp_path / "a.toml")
    configurator.choose("seal", "gland")
    assert configurator.offer.total() == Decimal("1203.13")


def test_a_new_position_is_marked_and_the_revision_numbered_in_any_language(offer, tmp_path):
    revised = kw.open_offer(offer).with_position(blind(product=tmp_path / "blind.toml"))
    revised = replace(revised, language="de").save(offer)
    assert (prices(revised)["control"], prices(revised, 1)["control"][0]) == ((189, False), 200)
    revised.export(tmp_path / "q.pdf")
    text = pdf_text(tmp_path / "q.pdf")
    assert all(words in text for words in ("Revision 2", "Rollo *", "* Neu oder geändert", "Kassette"))
    assert "Cassette" not in text
    assert proposed_stem(revised.quotes[-1]) == "Angebot Inn Revision 2"


def test_a_position_whose_product_is_gone_stands_as_quoted(offer, tmp_path):
    (tmp_path / "blind.toml").rename(tmp_path / "away.toml")
    (tmp_path / "other").mkdir()
    moved = kw.open_offer(offer).with_line("Freight", 10).save(tmp_path / "other" / "b.toml")
    assert moved.total() == Decimal("405.90")
    (tmp_path / "away.toml").rename(tmp_path / "blind.toml")
    assert kw.open_offer(tmp_path / "other" / "b.toml").positions[0].configuration


def test_saves_from_the_window_share_a_revision_until_one_is_sent(tmp_path):
    file, offer = OfferFile(tmp_path / "a.toml"), kw.Offer().with_position(pump(tmp_path))
    for notes, is_sent in (("a", False), ("b", True), ("c", False), ("d", True), ("d", True)):
        offer = file.save(replace(offer, notes=notes), from_window=True)
        offer = offer.with_sent(offer.issued(offer.quote())) if is_sent else offer
    assert [(q.terms.notes, q.revision) for q in offer.quotes] == [("a", 1), ("b", 1), ("c", 2), ("d", 2)]
    assert [q.terms.notes for q in offer.revisions.values()] == ["b", "d"]
