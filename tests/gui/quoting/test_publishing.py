import kitwright as kw
from gui.quoting import publishing
from gui.window import EDITOR, STUDY
from tests.offers import pump


def shown_tabs(window):
    return [window.tabs.tabText(n) for n in range(window.tabs.count()) if window.tabs.isTabVisible(n)]


def test_the_editor_lists_what_it_publishes_and_the_file_opens_for_selling_only(clerk, tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "ask_to_save", lambda *arguments: arguments[-1])
    modeller = clerk(pump(tmp_path).kb.path)
    modeller.window.tabs.setCurrentIndex(EDITOR)
    modeller.wait()
    modeller.window.editor.file_actions[-1].trigger()
    modeller.wait()
    assert (
        "Product",
        "Pump: 6 options, 1 rule and all prices and their formulas",
    ) in modeller.dialog.contents.cells.rows
    modeller.press(modeller.dialog.ok)
    assert modeller.window.editor.banner.text() == "Wrote pump.kitwright."
    modeller.window.hide()

    dealer = clerk(tmp_path / "pump.kitwright")
    assert shown_tabs(dealer.window) == ["Configure", "Offer", "All offers"]
    dealer.keys("Ctrl+2")
    assert dealer.window.tabs.currentIndex() not in (EDITOR, STUDY)
    dealer.window.open(kw.load_knowledge_base("car").path)
    dealer.wait()
    assert len(shown_tabs(dealer.window)) == 5


def test_the_bound_of_an_imported_model_can_be_set(clerk, tmp_path):
    (tmp_path / "bike.coom").write_text("product { 0..* Bag bags }\nenumeration Bag { Small Large }")
    user = clerk(tmp_path / "bike.coom")
    user.press(user.tab.banner.action)
    user.enter(user.dialog.bound, "3")
    assert user.state.kb.variables["bags"].values[-1] == "3"
