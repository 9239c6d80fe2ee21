import re

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from engine.base.messages import tr
from engine.offers.company import remembered_company
from engine.offers.file_format import read_document
from engine.orders.recorded import recorded_orders
from gui.quoting import comparison, filing, offer_bar
from gui.recovery_copies import OFFER, abandoned
from tests.engine.recommending.bikes import TEXT, written
from tests.engine.recommending.shops import HEADER, PINK_SHOP, SIZE, dated_orders, shop_model
from tests.offers import PUMP, WHOLE, edit, pdf_text, pump, workbook_rows
from tests.window_user import User, confirm_import


class Clerk(User):
    """Also answers file dialogs and questions."""

    def __init__(self, qtbot, monkeypatch, product=None):
        self.file = None
        for module, name in (
            (filing, "ask_to_save"),
            *((m, "ask_to_open") for m in (filing, offer_bar, comparison)),
        ):
            monkeypatch.setattr(module, name, lambda *_: self.file)
        super().__init__(qtbot, product)
        self.offer_bar = self.tab.offer_bar

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def menu(self, title, file=None):
        self.file = file
        next(
            entry for entry in self.offer_bar.file_actions if entry.text().replace("&", "") == title
        ).trigger()
        self.wait()

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)


@pytest.fixture
def clerk(qtbot, monkeypatch):
    return lambda product=None: Clerk(qtbot, monkeypatch, product)


@pytest.fixture
def answer(qapp):
    """Clicks this button in the next question. The list that it returns gets the question's text."""
    timer, asked, wanted = QTimer(interval=10), [], []

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox) and wanted:
            asked.append(box.text())
            text = wanted.pop(0)
            next(button for button in box.buttons() if button.text() == text).click()

    timer.timeout.connect(look)
    timer.start()
    yield lambda text: wanted.append(text) or asked
    timer.stop()


@pytest.fixture
def offer(tmp_path):
    pump(tmp_path).save(tmp_path / "offer.toml")
    return tmp_path / "offer.toml"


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
        (form.quantity, "3"),
        (form.discount, "7"),
        (form.tax, "19"),
    ):
        user.type(field, text)
    shown = form.amounts.text().splitlines()
    user.press(form.ok)
    total = user.offer_bar.total.text()
    assert (shown[0], shown[-1]) == (one, total)
    assert total != one
    for name in ("q.pdf", "q.xlsx"):
        user.file = tmp_path / name
        user.press(user.offer_bar.export)
    amount = next(row[3] for row in workbook_rows(tmp_path / "q.xlsx") if row[0] == "Total")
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
    promised = review.remedies.cells.rows[1][1]
    user.press(review.update_offer)
    assert (user.state.choices["housing"], user.state.choices["seal"]) == ("inox", "gland")
    assert user.offer_bar.total.text() == promised
    assert path.read_bytes() == before

    user.menu("Save offer")
    user.file = tmp_path / "later.pdf"
    user.offer_bar.earlier.aboutToShow.emit()
    next(entry for entry in user.offer_bar.earlier.actions() if "sent" in entry.text()).trigger()
    user.wait()
    assert user.file.read_bytes() == (tmp_path / "sent.pdf").read_bytes()
    assert read_document(path).offer.quotes[-1].total_text == promised


def test_closing_asks_only_about_unsaved_work(clerk, answer, offer):
    user = clerk(offer)
    assert user.offer_bar.may_discard()
    user.click("seal", "gland")
    assert "unsaved" in user.offer_bar.status.text()
    answer("Cancel")
    assert not user.window.close()
    answer("Save")
    assert user.window.close()
    assert read_document(offer).choices["seal"] == "gland"


def test_a_save_that_fails_keeps_the_window_open(clerk, answer, tmp_path):
    user = clerk("car")
    user.click("type", "limo")
    user.file = tmp_path / "nowhere" / "a.toml"
    answer("Save")
    assert not user.window.close()
    assert "cannot be written" in user.tab.banner.text()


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
    assert read_document(offer).choices["seal"] == "gland"
    assert not list((home / "unsaved-offers").iterdir())


def test_a_lost_knowledge_base_is_asked_for(clerk, answer, offer):
    user = clerk("car")
    user.file = offer.with_name("pump.toml").rename(offer.with_name("moved.toml"))
    answer("Find it…")
    user.window.open(offer)
    user.wait()
    assert user.state.choices == WHOLE
    user.menu("Save offer")
    assert read_document(offer).source.knowledge_base == "moved.toml"


def test_saved_prices_outlive_an_edit_of_the_product_under_the_open_offer(clerk, offer):
    user = clerk(offer)
    user.click("seal", "gland")
    user.menu("Save offer")
    user.tab.follow(pump(offer.parent, text=PUMP.replace("price = 200", "price = 300")).kb)
    user.wait()
    user.menu("Save offer")
    totals = [quote.total_text for quote in read_document(offer).offer.quotes]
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


def test_an_order_is_recorded_once_and_counted(clerk, answer, tmp_path):
    user = clerk("car")
    assert not user.offer_bar.record.isEnabled()
    user.press(user.tab.accept_all)
    user.press(user.offer_bar.record)
    assert user.tab.banner.text() == "Recorded as an order. 1 order since the last training."
    user.menu("Save offer", tmp_path / "a.toml")
    user.window.open(tmp_path / "a.toml")
    user.wait()
    answer("Record if changed")
    user.press(user.offer_bar.record)
    assert "already recorded" in user.tab.banner.text()
    user.menu("Duplicate offer")
    user.press(user.offer_bar.record)
    assert len(recorded_orders(user.state.kb)) == 2


def test_requirements_and_a_past_order_are_ways_to_start(clerk, tmp_path):
    user = clerk("car")
    (tmp_path / "r.csv").write_text("Type,City\nSki bag,yes\n")
    user.menu("Import requirements…", tmp_path / "r.csv")
    confirm_import(user.qtbot, user.window)
    user.wait()
    assert "A ski bag does not fit into the City." in user.dialog.grid.cells.rows[0][3]
    user.dialog.accept()
    assert user.state.choices == {"type": "city"}
    user.menu("Start from a past order…")
    user.press(user.dialog.start)
    assert user.state.is_complete
    assert user.state.choices["type"] == "city"


def test_suggestions_follow_the_customer_and_a_recorded_order(clerk, tmp_path):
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
    user.press(user.offer_bar.record)
    evidence = user.tab.session.configurator.adviser.evidence({}, "colour")
    assert evidence.sentence("pink") == "21 of this customer's 21 orders have this."


def test_the_company_is_set_once(clerk):
    user = clerk("car")
    user.menu("Your company…")
    user.type(user.dialog.name, "Acme")
    user.press(user.dialog.ok)
    assert remembered_company().name == "Acme"


@pytest.mark.parametrize(("name", "typed"), [("en_US", "2,5"), ("de_DE", "2.5"), ("de_DE", "2,5 %")])
def test_a_discount_takes_either_decimal_mark(clerk, locale, name, typed):
    locale(name)
    user = clerk("car")
    user.menu(tr("Offer de&tails…").replace("&", ""))
    user.type(user.dialog.discount, typed)
    user.press(user.dialog.ok)
    assert str(user.tab.offer_bar.filing.offer.discount) == "2.5"


def test_details_with_a_refused_number_stay_open(clerk):
    user = clerk("car")
    user.menu("Offer details…")
    user.type(user.dialog.tax, "190")
    user.press(user.dialog.ok)
    assert (user.dialog.tax.text(), user.dialog.tax.fault) == ("190", "190 % is too much: at most 100 %.")


def test_an_export_from_a_second_window_keeps_the_first_ones_sent_quote_and_choices(clerk, offer):
    first, second = clerk(offer), clerk(offer)
    first.click("seal", "gland")
    first.menu("Save offer")
    second.file = offer.with_name("first.pdf")  # the later clerk answers both windows' dialogs
    first.menu("Export quote…")
    second.menu("Export quote…", offer.with_name("second.pdf"))
    saved = read_document(offer)
    assert [(quote.sent, quote.total_text) for quote in saved.offer.quotes if quote.sent] == [
        (True, "1,203.13 EUR"),
        (True, "1,268.63 EUR"),
    ]
    assert saved.choices["seal"] == "gland"


def test_a_save_over_anothers_work_asks_and_keeps_its_quotes(clerk, answer, offer):
    first, second = clerk(offer), clerk(offer)
    first.click("seal", "gland")
    first.menu("Save offer")
    second.click("housing", "iron")
    asked = answer("Overwrite")
    second.menu("Save offer")
    assert "changed by another program" in asked[0]
    assert (read_document(offer).choices["housing"], len(read_document(offer).offer.quotes)) == ("iron", 3)


def test_an_export_does_not_save_other_work(clerk, offer):
    user = clerk(offer)
    user.click("seal", "gland")
    user.menu("Export quote…", offer.with_name("q.pdf"))
    assert (read_document(offer).choices["seal"], read_document(offer).offer.quotes[-1].sent) == (
        "ring",
        True,
    )
    assert "unsaved" in user.offer_bar.status.text()
