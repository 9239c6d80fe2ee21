from datetime import date
from decimal import Decimal

from PySide6.QtCore import Qt

import kitwright as kw
from engine.offers.folder import offers_folder
from engine.offers.saving.file_format import read_offer
from engine.orders.recorded import recorded_orders
from gui.window import CONFIGURE, OFFER
from tests.offers import PUMP, WHOLE, edit, pdf_text, pump

YEAR = date.today().year


def column(page, number):
    return [row.cells[number].split("\n")[0] for row in page.items.cells.rows]


def test_positions_are_duplicated_configured_moved_and_removed_with_undo(clerk, offer):
    user = clerk(offer)
    user.press(user.offer_bar.offer)
    page = user.window.offer
    user.keys("Ctrl+D")
    user.enter(page.form.quantity, "3")
    user.press(page.configure)
    assert user.window.tabs.currentIndex() == CONFIGURE
    user.click("seal", "gland")
    assert user.offer_bar.remark.text().startswith("Position 2 · whole offer")
    user.keys("Ctrl+B")
    user.press(page.up)
    first = column(page, 5)
    assert (column(page, 2), first[1]) == (["3", "1"], "1,268.63 EUR")
    page.items.setFocus()
    user.keys("Del")
    assert (column(page, 5), user.state.choices) == (["1,268.63 EUR"], WHOLE)
    user.keys("Ctrl+Z")
    assert column(page, 5) == first
    for _ in range(2):
        user.keys("Ctrl+Z")
    assert [(each.quantity, each.choices) for each in user.offer.positions] == [(1, WHOLE), (3, WHOLE)]


def test_a_free_line_a_typed_price_and_an_amount_off_reach_the_quote(clerk, tmp_path):
    pump(tmp_path, WHOLE | {"housing": "titanium"}).save(tmp_path / "a.toml")
    user = clerk(tmp_path / "a.toml")
    user.keys("Ctrl+B")
    page = user.window.offer
    assert "1 price on request" in page.notices.text()
    user.enter(page.form.prices["housing=titanium"], "946,50")
    user.enter(page.form.discount.number, "100 EUR")
    user.press(page.add_line)
    user.qtbot.keyClicks(user.window.focusWidget(), "Freight <b>")
    user.enter(page.form.tax, "7")
    user.type(page.form.amount, "200")  # and not yet committed
    user.file = tmp_path / "q.pdf"
    page.form.amount.setFocus()
    user.keys("Ctrl+E")
    assert user.offer.total() == Decimal("1900.13") + 214
    assert all(
        words in pdf_text(user.file) for words in ("Freight <b>", "Tax 7 % on 200.00 EUR", "2,114.13 EUR")
    )


def test_another_product_joins_the_offer_unless_its_currency_differs(clerk, offer, tmp_path):
    (tmp_path / "swiss.toml").write_text(PUMP.replace("EUR", "CHF"))
    user = clerk(offer)
    user.office.positions.add(tmp_path / "swiss.toml")
    user.wait()
    assert "one currency" in user.tab.banner.text()
    assert (len(user.offer.items), user.state.choices) == (1, WHOLE)
    user.office.positions.add(kw.load_knowledge_base("car").path)
    user.wait()
    user.click("type", "limo")
    user.menu("Save offer")
    user.window.open(offer)
    user.wait()
    assert (user.window.tabs.currentIndex(), column(user.window.offer, 1)) == (OFFER, ["Pump", "Car"])
    user.keys("Down")
    user.keys("Return")
    assert user.state.choices == {"type": "limo"}


def test_hurried_clicks_keep_each_choice_with_its_own_position(clerk, offer):
    user = clerk(offer)
    session, positions = user.tab.session, user.office.positions
    session.change(lambda configurator: configurator.choose("cable", "3"))
    positions.add()
    user.wait()
    session.change(lambda configurator: configurator.choose("cable", "7"))
    positions.configure(1)
    positions.edit(lambda document: document.edit(document.offer.without(1)))
    positions.edit(lambda document: document.undo())
    user.wait()
    assert [each.choices for each in user.offer.positions] == [WHOLE | {"cable": "3"}, {"cable": "7"}]
    assert user.state.choices == user.office.filing.document.position.choices


def test_a_request_with_three_columns_becomes_three_positions_in_one_step(clerk, tmp_path):
    user = clerk("car")
    (tmp_path / "r.csv").write_text("Option,A,B,C\nQuantity,2,1,5\nType,City,Limo,Combi\nSki bag,yes,no,\n")
    user.menu("Import a request…", tmp_path / "r.csv")
    user.press("Import")
    assert user.dialog.grid.cells.rows[0][:2] == ("Not applied", "A")
    user.dialog.accept()
    page = user.window.offer
    assert (column(page, 1), column(page, 2)) == (["A: Car", "B: Car", "C: Car"], ["2", "1", "5"])
    user.press(page.undo)
    assert [each.choices for each in user.offer.positions] == [{}]


def test_a_revision_keeps_the_promised_prices_and_is_named_as_a_revision(clerk, tmp_path):
    user = clerk(pump(tmp_path).kb.path)
    user.tab.session.change(lambda configurator: configurator.apply(WHOLE))
    user.menu("Export quote…", tmp_path / "first.pdf")
    assert user.proposal.name == f"Quote {YEAR}-0001.pdf"
    edit(tmp_path / "pump.toml", ("price = 200", "price = 300"), ("price = -20", "price = 5"))
    user.window.open(user.office.filing.path)
    user.wait()
    user.press(user.dialog.keep)
    assert (user.offer_bar.total.text(), user.office.filing.document.is_unsaved) == ("1,268.63 EUR", False)
    user.click("seal", "gland")
    assert user.offer_bar.total.text() == "1,228.13 EUR"
    user.menu("Export quote…", tmp_path / "second.pdf")
    assert user.proposal.name == f"Quote {YEAR}-0001 Revision 2.pdf"
    assert "Seal *" in pdf_text(user.file)
    user.keys("Ctrl+B")
    user.window.offer.promised.click()
    assert user.offer.total() == Decimal("1328.13")


def test_an_edit_of_the_product_reaches_all_its_positions(clerk, tmp_path):
    kw.Offer().with_position(pump(tmp_path)).with_position(pump(tmp_path)).save(tmp_path / "a.toml")
    user = clerk(tmp_path / "a.toml")
    user.tab.follow(pump(tmp_path, text=PUMP.replace("price = 200", "price = 300")).kb)
    user.wait()
    assert column(user.window.offer, 5) == ["1,368.63 EUR"] * 2


def test_an_offer_whose_product_is_gone_still_takes_a_free_line(clerk, answer, offer):
    user = clerk("car")
    offer.with_name("pump.toml").unlink()
    answer("Keep as quoted")
    user.window.open(offer)
    user.wait()
    user.press(user.window.offer.add_line)
    user.enter(user.window.offer.form.amount, "10")
    user.keys("Ctrl+S")
    assert read_offer(offer).quotes[-1].total_text == "1,278.63 EUR"


def test_two_quick_saves_of_a_new_offer_take_one_number(clerk):
    user = clerk("car")
    user.click("type", "limo")
    user.office.filing.save()
    user.office.filing.save()
    user.wait()
    assert [path.name for path in offers_folder().glob("*.toml")] == [f"{YEAR}-0001.toml"]


def test_offers_are_searched_sorted_marked_and_opened_from_the_list(clerk, answer, tmp_path):
    for name, cable in (("North", "9"), ("South", "1"), ("Southwest", "4")):
        pump(tmp_path, WHOLE | {"cable": cable}, customer=name).save(offers_folder() / f"{name}.toml")
    user = clerk("car")
    user.keys("Ctrl+L")
    page = user.window.offers

    def customers():
        return [entry.customer for entry in page.offers.cells.rows]

    assert customers() == ["Southwest", "South", "North"]
    page.offers.horizontalHeader().setSortIndicator(4, Qt.SortOrder.AscendingOrder)
    assert customers() == ["South", "Southwest", "North"]
    user.enter(page.search, "west")
    assert (customers(), page.count.text()) == (["Southwest"], "1 of 3 offers")
    answer("Mark as won")
    page.statuses.actions()[2].trigger()
    user.wait()
    assert page.offers.current.status == "won"
    assert len(recorded_orders(pump(tmp_path).kb)) == 1
    user.keys("Return")
    assert (user.window.tabs.currentIndex(), user.state.choices["cable"]) == (CONFIGURE, "4")
