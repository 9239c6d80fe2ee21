"""Walks through the screens. Each walk yields a screen's name and its window, while it is on show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

from engine.editing.draft import Item
from engine.formats.files import knowledge_base_path
from engine.study.settings import Search, Settings
from gui.editor.tab import MODEL
from gui.tasks import TaskRunner
from gui.window import EDITOR, OFFER, OFFERS, STUDY
from tests.engine.study.plain import planted, write_csv
from tests.gui.editor.modeller import ORDERS
from tests.offers import WHOLE, pump
from tests.window_user import User, confirm_import, is_at_rest


def _rest(user):
    user.qtbot.waitUntil(
        lambda: is_at_rest(user.window, *user.window.findChildren(TaskRunner)), timeout=60_000
    )


def _page(user, name):
    _rest(user)
    yield name, user.window


def _dialog(user, name):
    """The one that has just been asked for. It is closed afterwards."""
    _rest(user)
    dialog = next(each for each in user.window.findChildren(QDialog) if each.isVisible())
    yield name, dialog
    dialog.reject()
    user.window.activateWindow()
    QApplication.processEvents()


def _open(user, product):
    user.window.configure.office.filing.may_discard = lambda: True
    user.window.open(knowledge_base_path(product))
    _rest(user)


def configuring(qtbot, _folder):
    user = User(qtbot, "switchgear")
    yield from _page(user, "switchgear")
    _open(user, "car")
    user.click("type", "combi")
    user.click("skibag", "no")
    yield from _page(user, "a value that is ruled out")
    user.press(user.tab.finish)
    yield from _dialog(user, "finishing")
    _open(user, "blind")
    user.click("width")
    yield from _page(user, "a range")
    user.key(Qt.Key.Key_Escape)
    _open(user, "substation")
    steps = list(enumerate(user.tab.session.outline.steps))
    user.workspace.steps.go_to(next(number for number, step in steps if step.component))
    yield from _page(user, "a component")
    user.workspace.steps.go_to(next(number for number, step in steps if step.instance))
    yield from _page(user, "an instance")


def quoting(qtbot, folder):
    pump(folder, WHOLE | {"housing": "titanium"}).save(folder / "offer.toml")
    user = User(qtbot, folder / "offer.toml")
    office = user.tab.office
    user.press(user.tab.offer_bar.price_lines)
    yield from _dialog(user, "what the price is made of")
    for name, ask in (("the terms", office.edit_terms), ("the company", office.edit_company)):
        ask()
        yield from _dialog(user, name)
    user.window.tabs.setCurrentIndex(OFFER)
    yield from _page(user, "a position")
    user.press(user.window.offer.add_line)
    yield from _page(user, "a free line")
    user.window.tabs.setCurrentIndex(OFFERS)
    yield from _page(user, "all offers")


def editing(qtbot, _folder):
    user = User(qtbot, "car")
    user.window.tabs.setCurrentIndex(EDITOR)
    tab, seen = user.window.editor, set()
    yield from _page(user, "the product's form")
    for page in reversed(range(tab.pages.count())):
        tab.pages.setCurrentIndex(page)
        yield from _page(user, f"the editor's page {page}") if page != MODEL else ()
    tab.model.visit(Item("variables", "type"))
    tab.model.delete.click()
    yield from _dialog(user, "deleting")
    tab.start_from_orders(ORDERS)
    yield from _dialog(user, "importing orders")
    for product in ("car", "blind", "switchgear", "substation"):
        tab.open(knowledge_base_path(product))
        _rest(user)
        draft = tab.session.draft
        for item in (Item(kind, name) for kind, names in draft.ids.items() for name in names):
            shape = [item.kind, *(key for key in ("values", "range", "grid") if key in draft.fields(item))]
            if (name := " with ".join(shape)) not in seen:
                seen.add(name)
                tab.model.visit(item)
                yield from _page(user, f"the form of {name}")
    tab.new()
    yield from _page(user, "a new product")


def studying(qtbot, folder):
    user = User(qtbot, "car")
    user.window.tabs.setCurrentIndex(STUDY)
    tab = user.window.study
    yield from _page(user, "the study's welcome")
    tab.open(path := write_csv(planted(), folder / "ratings.csv"))
    yield from _dialog(user, "importing ratings")
    tab.open(path)
    confirm_import(qtbot, tab)
    _rest(user)
    tab.form.show_settings(Settings(("dcr",), Search.BPSO, folds=2, seed=5))
    tab.run()
    _rest(user)
    for page in range(tab.pages.count()):
        tab.pages.setCurrentIndex(page)
        yield from _page(user, f"the study's page {page}")


WALKS = (configuring, quoting, editing, studying)
