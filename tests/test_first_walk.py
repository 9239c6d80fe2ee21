"""Follows docs/first-quote.md in the window, step by step. docs/screenshots.py takes its pictures here."""

import os
import shutil
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

import kitwright as kw
from gui import theme
from gui.tasks import TaskRunner
from tests.gui.editor.modeller import Modeller
from tests.window_user import is_at_rest, preview_in

DOCS = Path(__file__).parents[1] / "docs"
PAGE = " ".join((DOCS / "first-quote.md").read_text("utf-8").split())
PICTURES = os.environ.get("KITWRIGHT_PICTURES")


def on_page(words, marks=""):
    """The test uses only words that the page has too, so that the two cannot drift apart."""
    assert f"{marks}{words}{marks}" in PAGE
    return words


class Reader(Modeller):
    """Starts Kitwright for the first time, with the page's files in a folder."""

    def __init__(self, qtbot, monkeypatch, folder):
        super().__init__(qtbot, None)
        self.keys("Ctrl+1")
        self.folder, self._file = shutil.copytree(DOCS / "first-quote", folder / "workbench"), None
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(self._file), ""))
        monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(self._file)])

    @property
    def front(self):
        return QApplication.activeModalWidget() or self.window

    def rest(self):
        self.wait()
        self.qtbot.waitUntil(
            lambda: is_at_rest(self.window, *self.window.findChildren(TaskRunner)), timeout=180_000
        )

    def will_pick(self, name):
        """In the next file dialog."""
        self._file = self.folder / on_page(name, "`")

    def shortcut(self, keys):
        self.keys(on_page(keys))
        self.rest()

    def button(self, title):
        """Qt shows a button that was just added only on a later turn of its loop."""

        def shown():
            return [b for b in self.front.findChildren(QPushButton) if b.text() == title and b.isVisible()]

        self.qtbot.waitUntil(lambda: bool(shown()), timeout=10_000)
        return shown()[0]

    def press(self, title):
        self.click(self.button(on_page(title, "**")))
        self.rest()

    def pick_from_menu(self, title, entry):
        on_page(f"{title} ▸ {entry}", "**")
        next(a for a in self.button(title).menu().actions() if a.text().replace("&", "") == entry).trigger()
        self.rest()

    def enter(self, field, text):
        self.click(field)
        self.qtbot.keySequence(field, "Ctrl+A")
        self.qtbot.keyClicks(field, on_page(text, "`"))
        self.qtbot.keyClick(field, Qt.Key.Key_Tab)
        self.rest()

    def look(self, name):
        on_page(f"(images/{name}.png)")
        if PICTURES:
            self.qtbot.wait(500)
            self.front.grab().save(f"{PICTURES}/{name}.png")


def make_the_product(reader):
    reader.will_pick("synthetic-orders.csv")
    reader.shortcut("Ctrl+O")
    on_page(preview_in(reader.qtbot, reader.window).summary.text(), '"')
    reader.look("walk-orders")
    reader.press("Import")
    reader.enter(reader.form.title, "Workbench")
    reader.enter(reader.form.currency, "EUR")
    reader.enter(reader.form.base_price, "390")

    reader.will_pick("synthetic-prices.csv")
    reader.press("Import a price list…")
    on_page(preview_in(reader.qtbot, reader.window).summary.text(), '"')
    reader.press("Import")

    reader.turn_to(on_page("Rules from history", "**"))
    reader.rest()
    reader.look("walk-rule")
    reader.press("Accept as a rule")
    reader.will_pick("workbench.toml")
    reader.shortcut("Ctrl+S")
    (rule,) = kw.load_knowledge_base(reader.folder / "workbench.toml").rules.values()
    on_page(rule.text, '"')

    reader.turn_to(on_page("Recommender", "**"))
    reader.rest()
    reader.press("Train")
    reader.look("walk-training")
    reader.press("Use the new model")


def configure_a_bench(reader):
    user = reader.user
    reader.shortcut("Ctrl+1")
    reader.press("Details…")
    reader.enter(reader.front.customer, "Example Joinery Ltd")
    reader.enter(reader.front.tax, "20")
    reader.press("OK")

    reader.keys()
    for option, value in (("Top", "Beech"), ("Frame", "Adjustable"), ("Castors", "yes")):
        user.click(option, on_page(value, "**"))
    assert user.standing("Castors", "yes") == "ruled out"
    assert "Frame: Adjustable → Fixed" in user.reads()
    reader.look("walk-repair")
    reader.press("Apply")
    reader.press("Accept all")
    assert user.state.is_complete
    on_page(f"comes to {user.tab.session.configurator.price():.2f} EUR")


def send_the_quote(reader):
    reader.press("Offer")
    offer = reader.window.offer
    reader.enter(offer.form.quantity, "4")
    reader.press("Add a free line")
    reader.enter(offer.form.title, "Delivery")
    reader.enter(offer.form.amount, "180")
    on_page(f"The total is {offer.sums.amounts.text().splitlines()[-1]}.")
    reader.look("walk-offer")

    reader.pick_from_menu("More", "Your company…")
    reader.enter(reader.front.name, "Example Benches Ltd")
    reader.press("OK")
    reader.will_pick("quote.pdf")
    reader.press("Export quote…")
    reader.shortcut("Ctrl+L")


def test_the_first_walk_leads_from_two_spreadsheets_to_a_sent_quote(qtbot, qapp, monkeypatch, tmp_path, cli):
    if PICTURES:
        theme.apply(qapp, "light")
    reader = Reader(qtbot, monkeypatch, tmp_path)
    make_the_product(reader)
    configure_a_bench(reader)
    send_the_quote(reader)

    assert (reader.folder / "quote.pdf").read_bytes().startswith(b"%PDF")
    (line,) = (line for line in cli("offers").out.splitlines() if "Example Joinery Ltd" in line)
    assert "4,440.00" in line
    assert "sent" in line.lower()
    if PICTURES:
        shutil.copy(reader.folder / "quote.pdf", PICTURES)
