"""Every screen in German, whose words are the longest, on a display of 1280 by 720."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from gui import theme
from gui.controls import Button, action, column, label, panel
from tests.gui import flaws
from tests.gui.screens import WALKS

CHECKS = (flaws.clipped, flaws.unnamed, flaws.ambiguous, flaws.unreachable)


@pytest.fixture
def styled(qapp):
    """Sizes depend on the style sheet."""
    theme.apply(qapp, "light")
    yield
    qapp.setStyleSheet("")


@pytest.mark.parametrize("walk", WALKS)
def test_every_text_fits_and_every_control_has_a_name_and_can_be_reached(
    walk, qtbot, locale, styled, tmp_path
):
    locale("de_DE")
    found = [
        f"{name}: {check.__name__}: {flaw}"
        for name, screen in walk(qtbot, tmp_path)
        for check in CHECKS
        for flaw in check(screen)
    ]
    assert not found, "\n".join(found)


def test_the_checks_find_a_cut_text_a_missing_name_a_shared_key_and_a_control_out_of_reach(qtbot):
    text, button = label("Far too long for its room"), Button("Mouse only", bool)
    text.setFixedWidth(20)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    qtbot.addWidget(screen := panel(column(text, QLineEdit(), button)))
    screen.addActions([action(screen, title, bool, "Ctrl+L") for title in "ab"])
    with qtbot.waitActive(screen):
        screen.show()
    assert [check(screen) for check in CHECKS] == [
        ["QLabel “Far too long for its room” in QFrame"],
        ["QLineEdit “” in QFrame"],
        ["Ctrl+L"],
        ["Button “Mouse only” in QFrame"],
    ]
