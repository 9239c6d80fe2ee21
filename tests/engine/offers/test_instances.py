import csv
from decimal import Decimal

import pytest

import kitwright as kw
from engine.offers.export.options import blocks
from engine.offers.opening import ProductChangedWarning
from engine.offers.parts import parts_list
from engine.offers.saving.file_format import read_offer
from engine.orders.recorded import recorded_orders
from tests.assemblies import SHELF, WALL, write_wall
from tests.offers import edit, pdf_text

pytestmark = pytest.mark.filterwarnings("ignore::engine.offers.opening.ProductChangedWarning")

LONG_WALL = WALL.replace("to = 3", "to = 6")
KINDS = ("door", "drawer", "drawer", "open", "drawer")


def wall(product, prefixes=("",), kinds=KINDS):
    configurator = kw.Configurator(kw.load_knowledge_base(product))
    choices = {"wood": "oak"} | ({"walls": str(len(prefixes))} if prefixes[0] else {})
    for prefix in prefixes:
        choices[f"{prefix}units"] = str(len(kinds))
        for number, kind in enumerate(kinds, 1):
            choices[f"{prefix}units[{number}].kind"] = kind
            choices |= {} if kind == "open" else {f"{prefix}units[{number}].size": "40"}
    configurator.apply(choices)
    return configurator


@pytest.fixture
def product(tmp_path):
    return write_wall(tmp_path, wall=LONG_WALL)


def listed(configurator):
    whole = configurator.offer.quote().items[0].specification
    return [
        (block.title, block.count, block.subtotal(whole).price) for block in blocks(whole, with_prices=True)
    ]


def test_equal_instances_are_folded_and_their_subtotals_make_the_price(product, tmp_path):
    configurator = wall(product)
    assert listed(configurator) == [
        ("", 1, 100),
        ("Unit 1", 1, 85),
        ("Units 2–3, 5", 3, 285),
        ("Unit 4", 1, 65),
    ]
    assert configurator.offer.total() == configurator.price() == 535
    configurator.offer.export(tmp_path / "q.pdf")
    text = pdf_text(tmp_path / "q.pdf")
    assert "3 × 95.00 EUR" in text
    assert "Unit 6" not in text
    assert "Unit 1:" not in text
    configurator.offer.export(tmp_path / "q.csv")
    rows = [
        row
        for row in csv.DictReader((tmp_path / "q.csv").read_text("utf-8-sig").splitlines())
        if row["Record"] == "option"
    ]
    assert sum(Decimal(row["Price"] or 0) * int(row["Quantity"] or 1) for row in rows) == 535


def test_instances_inside_equal_instances_are_counted_for_each(product, tmp_path):
    room = '[components.walls]\nlabel = "Wall"\nfile = "wall.toml"\ncount = { from = 1, to = 3 }\n'
    room += 'shared = ["wood"]'
    (tmp_path / "room.toml").write_text(
        f'format = 1\n[product]\ncurrency = "EUR"\n[variables.wood]\nvalues = ["pine", "oak"]\n{room}'
    )
    configurator = wall(tmp_path / "room.toml", ("walls[1].", "walls[2]."), ("open", "open", "door"))
    assert listed(configurator)[1:] == [
        ("Walls 1–2", 2, 200),
        ("Walls 1–2 › Units 1–2", 4, 260),
        ("Walls 1–2 › Unit 3", 2, 170),
    ]
    assert configurator.price() == 630


def test_the_parts_of_all_instances_are_added_up(product):
    configurator = wall(product)
    found = [(part.number, part.title, part.quantity) for part in parts_list(configurator.offer.quote())]
    assert sorted(found) == sorted((part.number, part.label, part.quantity) for part in configurator.parts())
    assert ("S-1", "screws", 32) in found


def test_a_draft_asks_nothing_of_instances_that_may_not_exist(product):
    whole = kw.Configurator(kw.load_knowledge_base(product)).offer.quote().items[0].specification
    asked = {(each.section, each.option) for each in whole.open if not each.implied}
    assert asked == {("", "Wood"), ("", "Units"), ("Unit 1", "Kind"), ("Unit 1", "Size")}


def test_an_offer_survives_changes_to_its_component_at_the_promised_prices(product, tmp_path):
    wall(product).save(tmp_path / "a.toml")
    assert read_offer(tmp_path / "a.toml").quotes[0] == wall(product).offer.quote()
    edit(
        tmp_path / "shelf.toml",
        ("base_price = 40", "base_price = 50"),
        ('id = "oak", price = 25', 'id = "oak", price = 26'),
    )
    edit(
        tmp_path / "shelf.toml",
        ("[variables.size]", '[variables.breadth]\nformer = ["size"]'),
        ("{size}", "{breadth}"),
    )
    edit(tmp_path / "shelf.toml", ("30, size", "30, breadth"), ('"size", "wood"', '"breadth", "wood"'))
    edit(
        product,
        ("[components.units]", '[components.shelves]\nformer = ["units"]'),
        ("in units", "in shelves"),
    )
    with pytest.warns(Warning, match="New price: Unit 1 .as quoted: 40.00 EUR; today: 50.00 EUR"):
        configurator = kw.open_configuration(tmp_path / "a.toml")
    assert (configurator.choices["shelves[2].breadth"], configurator.offer.total()) == ("40", 535)
    configurator.apply({"shelves": "6", "shelves[6].kind": "open"})
    assert configurator.offer.total() == 535 + 50 + 26


def test_a_won_offer_records_each_instance_as_an_order_of_its_component(product):
    configurator = wall(product)
    for _ in range(2):
        configurator.offer.marked("won")
    assert len(recorded_orders(configurator.kb)) == 1
    assert recorded_orders(configurator.kb.components["units"].kb).column("kind").cells() == list(KINDS)


def test_an_offer_keeps_the_bound_that_its_imported_model_was_opened_with(tmp_path):
    (tmp_path / "bike.coom").write_text("product { 0..* Bag bags }\nenumeration Bag { Small Large }")
    configurator = kw.Configurator(kw.load_knowledge_base(tmp_path / "bike.coom", 37))
    configurator.choose("bags", "37")
    configurator.save(tmp_path / "a.toml")
    assert kw.open_configuration(tmp_path / "a.toml").choices == {"bags": "37"}


def test_an_instance_keeps_its_promised_prices_when_it_moves_and_a_copy_takes_todays(tmp_path):
    c = kw.Configurator(kw.load_knowledge_base(write_wall(tmp_path)))
    c.apply(
        {
            "wood": "pine",
            "units": "2",
            "units[1].kind": "open",
            "units[2].kind": "door",
            "units[2].size": "40",
        }
    )
    c.save(tmp_path / "offer.toml")
    write_wall(tmp_path, shelf=SHELF.replace("price = 20", "price = 27"))
    with pytest.warns(ProductChangedWarning):
        c = kw.open_configuration(tmp_path / "offer.toml")
    kw.Arranger(c).remove("units[1]")
    assert c.offer.total() == 100 + 40 + 20
    kw.Arranger(c).duplicate("units[1]")
    assert c.offer.total() == 100 + 2 * 40 + 20 + 27


def test_a_draft_costs_what_the_configuration_does_while_the_count_is_open(product):
    c = kw.Configurator(kw.load_knowledge_base(product))
    c.choose("units[3].kind", "door")
    assert c.offer.quote().items[0].specification.price.amount == c.price() == 100 + 3 * 40 + 20
