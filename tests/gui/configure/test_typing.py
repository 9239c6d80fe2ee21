import threading

import pytest
from PySide6.QtCore import Qt

from gui.controls import BusyBar
from tests.window_user import User

BLIND = """format = 1
[variables.width]
unit = "mm"
range = { from = 400, to = 2400, step = 10 }
[variables.drop]
unit = "mm"
range = { from = 500, to = 3000 }
[variables.motor]
type = "yes/no"
[rules.heavy]
expression = "width > 2000 -> motor"
"""
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def user(qtbot, tmp_path):
    (tmp_path / "blind.toml").write_text(BLIND)
    user = User(qtbot, tmp_path / "blind.toml")
    user.click("width")
    return user


@pytest.fixture
def write(qtbot, user):
    def press(text):
        for sign in text:
            qtbot.keyClick(
                user.window.focusWidget(), {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(sign, sign)
            )

    return press


@pytest.fixture
def busy(user):
    """Keeps the worker busy until it is set."""
    release = threading.Event()
    user.tab.session.runner.run(lambda _: release.wait(30), bool)
    yield release
    release.set()


@pytest.mark.parametrize(("typed", "offers"), [("24000", ["2400 mm"]), ("1234", ["1230 mm", "1240 mm"])])
def test_a_number_that_is_not_allowed_is_refused_with_its_neighbours(user, write, typed, offers):
    write(f"{typed}\n")
    user.wait()
    field = user.board.field
    assert (field.text(), field.hasFocus(), dict(user.state.choices)) == (typed, True, {})
    assert [offer.text() for offer in field.refusal.offers] == offers
    user.press(field.refusal.offers[0])
    assert user.state.choices == {"width": offers[0].removesuffix(" mm")}


def test_tab_takes_the_number_and_goes_to_the_next_option(user, write):
    write("1,2 m\t1500\t ")
    user.wait()
    assert user.state.choices == {"width": "1200", "drop": "1500", "motor": "yes"}


def test_a_number_that_the_rules_refuse_is_said_with_the_nearest_that_works(user, write):
    user.click("motor", "no")
    user.workspace.visit("width")
    write("2200\n")
    user.wait()
    assert "ruled out" in user.tab.banner.text()
    user.press("Take 2000 mm")
    assert user.state.choices["width"] == "2000"


def test_work_and_banners_leave_the_field_and_the_page_as_they_are(qtbot, user, write, busy):
    write("12")
    field, page = user.board.field, user.board.geometry()
    qtbot.waitUntil(user.tab.findChild(BusyBar).isVisible)
    user.tab.banner.say("News.")
    user.window.say_error("Trouble.")
    qtbot.waitUntil(lambda: user.tab.banner.height() > 20)
    assert user.board.geometry() == page
    user.window.resize(1200, 700)
    busy.set()
    user.tab.follow(user.state.kb)
    user.wait()
    assert (user.board.field, field.hasFocus()) == (field, True)
    write("00\n")
    user.wait()
    assert user.state.choices == {"width": "1200"}


def test_a_shortcut_acts_after_the_work_before_it(qtbot, user, write, busy):
    write("1200\t900\n")
    qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Z, CONTROL)
    busy.set()
    user.wait()
    assert user.state.choices == {"width": "1200"}


def test_a_choice_made_while_the_product_is_replaced_is_kept(user, write, busy):
    user.tab.follow(user.state.kb)
    write("1200\n")
    busy.set()
    user.wait()
    assert user.state.choices == {"width": "1200"}


def test_a_shortcut_first_takes_the_open_field(user, write):
    write("1200")
    user.key(Qt.Key.Key_F, CONTROL)
    assert (dict(user.state.choices), user.workspace.search.hasFocus()) == ({"width": "1200"}, True)
