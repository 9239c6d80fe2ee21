from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

import kitwright as kw
from engine.offers.export.content import quantity_text
from engine.offers.parts import parts_list
from engine.offers.saving.file_format import read_offer
from tests.offers import blind

RACK = """format = 1
[product]
currency = "{currency}"
base_price = 999
[variables.trays]
values = [0, {{ id = 3, part = "T" }}]
price_per_unit = 10
[variables.rail]
unit = "m"
range = {{ from = 0, to = 9, step = 0.25 }}
price_per_unit = 4
[variables.front]
values = [{{ id = "mesh", part = "P" }}]
[variables.back]
values = [{{ id = "mesh", part = "P" }}]
[variables.plug]
values = [{{ id = "se", label = "Sweden" }}, {{ id = "no", label = "Norway" }}]
"""


@pytest.fixture
def saved(tmp_path):
    def save(currency="EUR", trays="3"):
        (tmp_path / "rack.toml").write_text(RACK.format(currency=currency))
        configurator = kw.Configurator(kw.load_knowledge_base(tmp_path / "rack.toml"))
        configurator.apply({"trays": trays, "rail": "1.25", "plug": "no"})
        configurator.offer = replace(configurator.offer, quantity=2, discount=3)
        configurator.save(tmp_path / "offer.toml")
        return tmp_path / "offer.toml"

    return save


def quote_in(path):
    return read_offer(path).quotes[-1]


def test_a_priced_number_is_that_many_parts_and_equal_parts_are_added_up(saved):
    parts = [(part.number, part.title, quantity_text(part)) for part in parts_list(quote_in(saved()))]
    assert parts == [
        ("T", "trays", "6"),
        ("", "rail", "2.5 m"),
        ("P", "front: mesh; back: mesh", "4"),
        ("", "plug: Norway", ""),
    ]
    assert parts_list(quote_in(saved(trays="0")))[0].title == "rail"


@pytest.mark.parametrize(("currency", "total"), [("¥", "2006"), ("XPF", "2006"), ("EUR", "2005.96")])
def test_sums_are_rounded_to_the_currencys_digits(saved, currency, total):
    assert quote_in(saved(currency)).totals.total == Decimal(total)


def test_a_quote_of_format_1_keeps_the_digits_that_it_was_sent_with(tmp_path):
    sample = Path(__file__).parents[2] / "samples" / "configuration-1.toml"
    (tmp_path / "a.toml").write_text(sample.read_text().replace("EUR", "RWF"))
    assert quote_in(tmp_path / "a.toml").totals.total == Decimal("72485.28")


def test_parts_are_added_up_over_the_positions_but_not_the_alternatives():
    offer = kw.Offer().with_position(blind(1400), quantity=3).with_line("Freight", 9)
    offer = offer.with_position(blind(2500), alternative=True).with_position(blind(1000), quantity=2)
    assert [(p.number, p.title, p.quantity, p.positions) for p in parts_list(offer.quote())] == [
        ("MO-230", "Control: Mains motor", 5, (1, 4)),
        ("TU-38", "Tube, cut to 1,370 mm", 3, (1,)),
        ("CL-dimout", "Cloth", 3 * Decimal("2.9") + 2 * Decimal("2.1"), (1, 4)),
        ("BR-2", "Bracket", 3 * 3 + 2 * 2, (1, 4)),
        ("TU-38", "Tube, cut to 970 mm", 2, (4,)),
    ]
