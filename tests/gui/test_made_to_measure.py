from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.editor.modeller import Modeller
from tests.window_user import User


def test_sizes_and_a_text_are_typed_and_the_price_opens_into_its_lines(qtbot):
    user = User(qtbot, "blind")
    for name, number in (("width", "1000"), ("drop", "1150")):
        user.click(name)
        qtbot.keyClicks(user.board.field, number)
        user.key(Qt.Key.Key_Return)
    assert user.state.computed == {"area": "1.15 m²", "load": "–"}
    user.click("printed", "yes")
    lettering = next(question for question in user.workspace.questions.questions if question.text)
    qtbot.mouseClick(
        user.board.viewport(), Qt.MouseButton.LeftButton, pos=user.board.box_of(lettering).center()
    )
    qtbot.keyClicks(QApplication.focusWidget(), "Room 4")
    user.key(Qt.Key.Key_Return)
    user.press(user.tab.offer_bar.price_lines)
    rows = QApplication.activeModalWidget().lines.cells.rows
    QApplication.activeModalWidget().accept()
    assert rows[0] == ("Blind, 1000 mm × 1150 mm", "104.00 EUR")
    assert rows[-2:] == [("Artwork for “Room 4” (once)", "45.00 EUR"), ("Total", "149.00 EUR")]


def test_a_formula_shows_its_result_and_a_label_keeps_its_other_language(qtbot):
    user = Modeller(qtbot, "blind")
    user.form.session.settled = {"width": "2000", "drop": "1500"}
    user.visit("tests", "kitchen")
    assert user.form.computed.fields["area"].text() == "1.15"
    user.visit("computed", "area")
    assert user.form.formula.verdict.text() == "With the choices in the Configure tab: 3"
    user.fill(user.form.label, "Surface")
    assert user.kb.computed["area"].label.versions == {"en": "Surface", "de": "Fläche"}
