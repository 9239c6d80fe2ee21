import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from datetime import date
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path

import pytest

import kitwright as kw
from engine.offers.folder import list_offers, matching, offers_folder
from engine.offers.offer import Status
from engine.offers.saving.file_format import read_offer
from engine.offers.storing import file_away
from engine.offers.winning import mark_file
from engine.orders.recorded import recorded_orders
from tests.offers import WHOLE, edit, pump

YEAR = date.today().year


def filed(customer=""):
    return file_away(kw.Offer(customer=customer).with_line("Service", 10))


def test_numbers_run_on_and_a_deleted_offers_is_not_given_again():
    numbers = [
        filed("A/B: Ltd.")[0].number,
        kw.Offer().with_line("a", 1).save(offers_folder() / "own name.toml").number,
    ]
    assert numbers == [f"{YEAR}-0001", f"{YEAR}-0002"]
    assert (offers_folder() / f"{YEAR}-0001 A-B- Ltd.toml").is_file()
    (offers_folder() / "own name.toml").unlink()
    assert filed()[0].number == f"{YEAR}-0003"
    (offers_folder() / ".last-offer-number").unlink()
    assert filed()[0].number == f"{YEAR}-0004"


def test_programs_that_share_the_folder_never_get_the_same_number():
    offers = [kw.Offer().with_line("Service", 10) for _ in range(12)]
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(file_away, offers))
    assert sorted(each.number for each in list_offers(offers_folder())) == [
        f"{YEAR}-{n:04}" for n in range(1, 13)
    ]


@pytest.mark.parametrize("customer", ['Müller "Söhne" \\', "a\nb\x7f", "x" * 3000])
def test_the_quick_way_lists_what_reading_the_whole_file_does(tmp_path, customer):
    (folder := tmp_path / "offers").mkdir()
    pump(tmp_path, WHOLE | {"housing": "titanium"}, customer=customer, reference="R-1").save(
        folder / "a.toml"
    )
    (folder / "b.toml").write_text("# edited\n" + (folder / "a.toml").read_text("utf-8"), "utf-8")
    one, other = list_offers(folder)
    assert one == replace(other, path=one.path)
    assert (one.customer, one.total_text) == (customer, "1,053.63 EUR plus prices on request")


def test_the_list_has_old_and_damaged_offers_and_no_products(tmp_path):
    (old := tmp_path / "2026").mkdir()
    shutil.copy(Path(__file__).parents[2] / "samples" / "configuration-1.toml", old)
    pump(tmp_path, customer="Café Müller").save(tmp_path / "a.toml")
    shutil.copy(tmp_path / "a.toml", tmp_path / "b.toml")
    edit(tmp_path / "b.toml", ('status = "draft"', 'status = "maybe"'))
    found = {entry.path.name: entry for entry in list_offers(tmp_path)}
    assert set(found) == {"a.toml", "b.toml", "configuration-1.toml"}
    assert (found["configuration-1.toml"].status, found["configuration-1.toml"].total) == (
        "sent",
        Decimal("72485.28"),
    )
    assert 'no status "maybe"' in found["b.toml"].fault
    assert matching(found.values(), "MULL cafe") == [found["a.toml"]]


def test_winning_records_each_finished_position_once_and_no_alternative(tmp_path):
    offer = kw.Offer().with_position(pump(tmp_path)).with_position(pump(tmp_path, WHOLE | {"cable": "4"}))
    offer = offer.with_position(pump(tmp_path, WHOLE | {"cable": "9"}), alternative=True)
    offer.with_position(pump(tmp_path, {})).with_line("Freight", 5).save(tmp_path / "a.toml")
    assert mark_file(tmp_path / "a.toml", Status.WON) == (2, False, (4,))
    assert mark_file(tmp_path / "a.toml", Status.WON).orders == 0
    assert recorded_orders(pump(tmp_path).kb).column("cable").cells() == ["2.5", "4"]
    assert read_offer(tmp_path / "a.toml").ordered == date.today()


def test_a_save_keeps_the_status_that_a_colleague_set_meanwhile(tmp_path):
    pump(tmp_path).save(tmp_path / "a.toml")
    mine = kw.open_offer(tmp_path / "a.toml")
    mark_file(tmp_path / "a.toml", Status.LOST)
    mine = mine.with_line("Freight", 5).save(tmp_path / "a.toml")
    assert mine.status == "lost"
    assert mine.marked("sent").save(tmp_path / "a.toml").status == "sent"
