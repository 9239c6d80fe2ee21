import re

import pytest
from PySide6.QtCore import Qt

from engine.base.messages import tr
from engine.offers.company import Company, Practice, remember, remembered_company
from engine.offers.saving.file_format import read_offer
from engine.orders.recorded import recorded_orders
from gui.recovery_copies import OFFER, abandoned
from tests.engine.recommending.bikes import TEXT, written
from tests.engine.recommending.shops import HEADER, PINK_SHOP, SIZE, dated_orders, shop_model
from tests.offers import PUMP, WHOLE, edit, pdf_text, pump, workbook_rows
from tests.window_user import confirm_import


def test_from_an_empty_switchgear_to_a_pdf_and_a_workbook_with_the_windows_total(clerk, tmp_path):
    user = clerk("switchgear")
    assert user.offer_bar.total.text() == "148,000.00 EUR"
    user.click("rated_voltage", "145")
    user.press(user.tab.accept_all)
    assert user.state.is_complete
    one = user.offer_bar.total.text()
    user.press(user.offer_bar.details)
    form = user.dialog
    for field, text in (
        (form.customer, "Grid <b>North"),
        (form.discount.number, "7"),
        (form.tax, "19"),
    ):
        user.type(field, text)
    shown = form.sums.amounts.text().splitlines()
    user.press(form.ok)
    total = user.offer_bar.total.text()
    assert (shown[0], shown[-1]) == (one, total)
    assert total != one
    for name in ("q.pdf", "q.xlsx"):
        user.file = tmp_path / name
        user.press(user.offer_bar.export)
    amount = next(row[-1] for row in workbook_rows(tmp_path / "q.xlsx") if row[0] == "Total")
    assert f"{amount:,.2f} EUR" == total
    text = pdf_text(tmp_path / "q.pdf")
    assert re.search(rf"Total +{re.escape(total)}", text)
    assert "Grid <b>North" in text
    assert "Draft" not in text


def test_reopening_shows_exactly_the_renamed_the_retired_and_the_repriced(clerk, tmp_path):
    pump(tmp_path, {"cable": "2.5", "heater": "yes", "power": "100"}).save(path := tmp_path / "offer.toml")
    user = clerk(path)
    user.click("housing", "steel")
    user.click("seal", "ring")
    user.menu("Save offer")
    user.menu("Export quote…", tmp_path / "sent.pdf")
    before = path.read_bytes()
    edit(
        tmp_path / "pump.toml",
        ('id = "steel"', 'id = "inox", former = ["steel"]'),
        ("= steel", "= inox"),
        ('{ id = "ring", price = 45.50 }', '{ id = "lip", price = 50 }'),
        ("price = 80", "price = 95"),
    )
    user.window.open(path)
    user.wait()
    review = user.dialog
    assert review.changes.cells.rows == [
        ("Retired", "Seal", "ring", "no longer offered"),
        ("New price", "Heater", "80.00 EUR", "95.00 EUR"),
        ("Renamed", "Housing: Steel", "steel", "inox"),
    ]
    assert user.state.choices["seal"] == "ring"
    user.file = tmp_path / "again.pdf"
    user.press(review.export)
    assert user.file.read_bytes() == (tmp_path / "sent.pdf").read_bytes()
    user.qtbot.keyClick(review.remedies, Qt.Key.Key_Down)
    user.wait()
    assert "At the promised prices: 1,283.13 EUR (−65.50 EUR)" in review.totals.text()
    promised = "1,298.13 EUR"
    assert f"At today’s prices: {promised}" in review.totals.text()
    user.press(review.reprice)
    assert (user.state.choices["housing"], user.state.choices["seal"]) == ("inox", "gland")
    assert user.offer_bar.total.text() == promised
    assert path.read_bytes() == before

    user.menu("Save offer")
    user.file = tmp_path / "later.pdf"
    user.office.earlier.aboutToShow.emit()
    next(entry for entry in user.office.earlier.actions() if "sent" in entry.text()).trigger()
    user.wait()
    assert user.file.read_bytes() == (tmp_path / "sent.pdf").read_bytes()
    assert read_offer(path).quotes[-1].total_text == promised


def test_closing_asks_only_about_unsaved_work(clerk, answer, offer):
    user = clerk(offer)
    assert user.office.filing.may_discard()
    user.click("seal", "gland")
    assert "unsaved" in user.offer_bar.status.text()
    answer("Cancel")
    assert not user.window.close()
    answer("Save")
    assert user.window.close()
    assert read_offer(offer).positions[0].choices["seal"] == "gland"


def test_a_save_that_fails_keeps_the_window_open(clerk, answer, tmp_path):
    user = clerk("car")
    user.click("type", "limo")
    (tmp_path / "share").mkdir()
    remember(Company(), Practice(folder=str(tmp_path / "share")))
    (tmp_path / "share").rmdir()
    answer("Save")
    assert not user.window.close()
    assert "the offers folder is not there" in user.tab.banner.text()


def test_a_crash_loses_nothing(clerk, answer, offer, qtbot, home):
    crashed = clerk(offer)
    crashed.click("seal", "gland")
    recovery = crashed.offer_bar.filing.spare
    qtbot.waitUntil(lambda: not recovery.runner.busy)
    assert abandoned(OFFER) is None
    recovery.copy.release()
    crashed.window.hide()

    asked = answer("Restore")
    user = clerk("car")
    user.wait()
    assert "offer.toml" in asked[0]
    assert user.state.choices == WHOLE | {"seal": "gland"}
    user.menu("Save offer")
    assert read_offer(offer).positions[0].choices["seal"] == "gland"
    assert not list((home / "unsaved-offers").iterdir())


def test_a_lost_knowledge_base_is_asked_for(clerk, answer, offer):
    user = clerk("car")
    user.file = offer.with_name("pump.toml").rename(offer.with_name("moved.toml"))
    answer("Find it…")
    user.window.open(offer)
    user.wait()
    assert user.state.choices == WHOLE
    user.menu("Save offer")
    assert read_offer(offer).positions[0].place.knowledge_base == "moved.toml"


def test_saved_prices_outlive_an_edit_of_the_product_under_the_open_offer(clerk, offer):
    user = clerk(offer)
    user.click("seal", "gland")
    user.menu("Save offer")
    user.tab.follow(pump(offer.parent, text=PUMP.replace("price = 200", "price = 300")).kb)
    user.wait()
    user.menu("Save offer")
    totals = [quote.total_text for quote in read_offer(offer).quotes]
    assert totals == ["1,268.63 EUR", "1,203.13 EUR", "1,303.13 EUR"]


def test_a_duplicate_is_compared_with_its_original_and_a_third_offer(clerk, offer):
    pump(offer.parent, WHOLE | {"cable": "4"}).save(third := offer.with_name("third.toml"))
    user = clerk(offer)
    user.menu("Duplicate offer")
    assert user.offer_bar.filing.path is None
    user.click("seal", "gland")
    user.menu("Compare offers…", third)
    dialog = user.dialog
    assert [row[0] for row in dialog.grid.cells.rows] == ["Total", "Seal"]
    user.press(dialog.add)
    user.qtbot.waitUntil(lambda: len(dialog.grid.cells.titles) == 4)
    assert dialog.grid.cells.rows[2][3] == "4 m\n13.00 EUR (+4.875 EUR)"
    dialog.accept()


def test_a_won_offer_is_recorded_once(clerk, answer):
    user = clerk("car")
    user.press(user.tab.accept_all)
    for news in ("Recorded 1 order.", "There was no new order to record."):
        answer("Mark as won")
        user.menu("Won")
        assert user.tab.banner.text() == f"Marked as won. {news}"
    assert read_offer(user.office.filing.path).status == "won"
    user.menu("Duplicate offer")
    answer("Mark as won")
    user.menu("Won")
    assert len(recorded_orders(user.state.kb)) == 2


def test_requirements_and_a_past_order_are_ways_to_start(clerk, tmp_path):
    user = clerk("car")
    (tmp_path / "r.csv").write_text("Type,City\nSki bag,yes\n")
    user.menu("Import a request…", tmp_path / "r.csv")
    confirm_import(user.qtbot, user.window)
    user.wait()
    assert "A ski bag does not fit into the City." in user.dialog.grid.cells.rows[0][3]
    user.dialog.accept()
    assert user.state.choices == {"type": "city"}
    user.menu("Start from a past order…")
    user.press(user.dialog.start)
    assert user.state.is_complete
    assert user.state.choices["type"] == "city"


def test_suggestions_follow_the_customer_and_a_recorded_order(clerk, answer, tmp_path):
    written(tmp_path / "orders.csv", dated_orders(), HEADER)
    files = f'[product]\nhistory = "orders.csv"\nmodel = "{shop_model().path.as_posix()}"'
    (tmp_path / "bike.toml").write_text(TEXT.replace(*SIZE).replace("[product]", files))
    user = clerk(tmp_path / "bike.toml")
    assert user.state.suggestions["colour"].value != "pink"
    user.menu("Offer details…")
    dialog = user.dialog
    user.type(dialog.customer, "pink")
    completer = dialog.customer.completer()
    completer.popup().hide()
    dialog.customer.setText(completer.currentCompletion())
    user.press(dialog.ok)
    assert user.state.suggestions["colour"].value == "pink"

    user.menu("Start from a past order…")
    user.type(user.dialog.search, "pink")
    user.qtbot.waitUntil(user.dialog.start.isEnabled)
    assert {row[0] for row in user.dialog.grid.cells.rows} == {PINK_SHOP}
    user.press(user.dialog.start)
    answer("Mark as won")
    user.menu("Won")
    evidence = user.tab.session.configurator.adviser.evidence({}, "colour")
    assert evidence.sentence("pink") == "21 of this customer's 21 orders have this."


def test_the_company_is_set_once(clerk):
    user = clerk("car")
    user.menu("Your company…")
    user.type(user.dialog.name, "Acme")
    user.type(user.dialog.tax, "8,1")
    user.type(user.dialog.rounding, "0.05")
    user.dialog.version.setCurrentText("Deutsch")
    user.type(user.dialog.small_print, "Netto")
    user.press(user.dialog.ok)
    assert remembered_company() == Company("Acme", small_print_in={"de": "Netto"})
    assert user.offer_bar.total.text() == "19,998.50 EUR"
    assert "unsaved" not in user.offer_bar.status.text()


@pytest.mark.parametrize(("name", "typed"), [("en_US", "2,5"), ("de_DE", "2.5"), ("de_DE", "2,5 %")])
def test_a_discount_takes_either_decimal_mark(clerk, locale, name, typed):
    locale(name)
    user = clerk("car")
    user.menu(tr("Offer de&tails…").replace("&", ""))
    user.type(user.dialog.discount.number, typed)
    user.press(user.dialog.ok)
    assert str(user.tab.offer_bar.filing.offer.discount) == "2.5"


def test_details_with_a_refused_number_stay_open(clerk):
    user = clerk("car")
    user.menu("Offer details…")
    user.type(user.dialog.tax, "190")
    user.press(user.dialog.ok)
    assert (user.dialog.tax.text(), user.dialog.tax.fault) == ("190", "190 % is too much: at most 100 %.")


def test_a_save_over_anothers_work_asks_and_keeps_its_quotes(clerk, answer, offer):
    first, second = clerk(offer), clerk(offer)
    first.click("seal", "gland")
    first.menu("Save offer")
    second.click("housing", "iron")
    asked = answer("Overwrite")
    second.menu("Save offer")
    assert "changed by another program" in asked[0]
    assert (read_offer(offer).positions[0].choices["housing"], len(read_offer(offer).quotes)) == ("iron", 3)


def test_an_export_over_anothers_work_asks_and_continues_their_revisions(clerk, answer, offer):
    first, second = clerk(offer), clerk(offer)
    first.click("seal", "gland")
    second.file = offer.with_name("first.pdf")  # the later clerk answers both windows' dialogs
    first.menu("Export quote…")
    answer("Overwrite")
    second.menu("Export quote…", offer.with_name("second.pdf"))
    sent = [(quote.revision, quote.total_text) for quote in read_offer(offer).quotes if quote.sent]
    assert sent == [(2, "1,203.13 EUR"), (3, "1,268.63 EUR")]
    assert "Revision 3" in pdf_text(offer.with_name("second.pdf"))
    assert second.offer_bar.status.text() == "offer · sent"
