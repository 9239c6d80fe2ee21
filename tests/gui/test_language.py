from PySide6.QtGui import QAction

from engine.offers.export.exporting import export_quote
from gui.settings import Preferences
from gui.window import EDITOR
from tests.window_user import User


def test_a_german_system_gets_a_german_window_and_the_same_quote(qtbot, locale, tmp_path):
    locale("de_DE")
    user = User(qtbot, "car")
    user.click("type", "combi")
    user.click("skibag", "no")
    assert user.window.tabs.tabText(0) == "Konfigurieren"
    assert "„nein“ ist ausgeschlossen." in user.workspace.inspector.text()
    assert user.tab.offer_bar.total.text().endswith(",00 EUR")
    export_quote(user.tab.office.filing.offer.quote(), tmp_path / "quote.csv")
    assert "Draft quote" in (tmp_path / "quote.csv").read_text("utf-8")


def test_the_view_menu_sets_the_language_and_offers_to_reopen(qtbot):
    user = User(qtbot, "car")
    next(entry for entry in user.window.findChildren(QAction) if entry.text() == "Deutsch").trigger()
    assert Preferences().language == "de"
    user.wait()
    with qtbot.waitSignal(user.window.renewal_wanted):
        user.press("Jetzt neu öffnen")
    assert User(qtbot, "car").window.tabs.tabText(EDITOR) == "Wissensbasis"
