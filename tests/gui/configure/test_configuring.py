from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.configuring.questions import Answer
from engine.formats.files import knowledge_base_path
from gui.configure.finishing import FinishDialog
from gui.configure.pickers import DropDown
from tests.plain_meaning import obeys
from tests.window_user import User

CONTROL = Qt.KeyboardModifier.ControlModifier

BIKE = """features
    Bike
        mandatory
            Frame
                alternative
                    Steel {price 100}
                    Carbon {price 900}
                    Bamboo {price 400}
        optional
            Engine {price 700}
constraints
    Engine => !Bamboo
"""


@pytest.fixture
def car(qtbot):
    return User(qtbot, "car")


def is_valid(state):
    return state.is_complete and all(
        obeys(c, state.kb.variables, state.settled) for c in state.kb.constraints.values()
    )


def test_the_first_start_shows_the_switchgear_with_suggestions(qtbot):
    user = User(qtbot)
    assert "switchgear" in user.window.windowTitle()
    assert len(user.state.suggestions) == 60


def test_clicking_through_the_car_shows_all_five_standings_and_the_running_price(car):
    car.click("type", "combi")
    assert car.standing("type", "combi") == "chosen"
    assert car.standing("type", "limo") == "possible"
    assert car.standing("skibag", "yes") == "forced by the rules"
    assert car.standing("fuel", "1.7") == "ruled out"
    assert car.standing("fuel", car.state.suggestions["fuel"].value) == "suggested"
    assert car.tab.offer_bar.total.text() == "25,940.00 EUR"
    for choice in (("fuel", "4.2"), ("color", "white"), ("pdc", "no")):
        car.click(*choice)
    assert is_valid(car.state)
    assert car.tab.offer_bar.total.text() == "30,540.00 EUR"


def test_accepting_step_by_step_ends_in_a_valid_switchgear(qtbot):
    user = User(qtbot, "switchgear")
    user.click("rated_voltage", "245")
    user.workspace.steps.go_to(0)
    for step in user.tab.session.outline.steps:
        user.press(user.workspace.accept_step)
        assert set(step.variables) <= set(user.state.settled)
        user.key(Qt.Key.Key_PageDown, CONTROL)
    assert is_valid(user.state)
    assert user.state.accepted == set(user.state.choices) - {"rated_voltage"}


def test_a_second_click_retracts_and_undo_redo_and_reset_follow(car):
    car.click("type", "limo")
    car.click("type", "limo")
    assert not car.state.choices
    car.key(Qt.Key.Key_Z, CONTROL)
    assert car.state.choices == {"type": "limo"}
    car.press(car.tab.accept_all)
    assert is_valid(car.state)
    car.press(car.tab.undo)
    car.press(car.tab.redo)
    assert is_valid(car.state)
    car.press(car.tab.reset)
    assert not car.state.choices


def test_a_ruled_out_value_is_explained_and_repaired_and_one_undo_takes_it_back(car):
    car.click("type", "combi")
    car.click("skibag", "no")
    assert car.state.choices == {"type": "combi"}
    assert car.state.kb.rules["c5"].text in car.reads()
    assert "Type: Combi →" in car.reads()
    car.press("Apply")
    assert car.state.choices["skibag"] == "no"
    assert "Type: Combi →" in car.tab.banner.text()
    car.press(car.tab.undo)
    assert car.state.choices == {"type": "combi"}


def test_another_value_of_a_chosen_variable_is_explained_by_the_other_choices(car):
    car.click("fuel", "1.7")
    car.click("color", "black")
    car.click("color", "white")
    car.click("fuel", "4.2")
    car.click("type", "xdrive")
    car.click("fuel", "1.7")
    assert car.state.choices == {"color": "white", "fuel": "4.2", "type": "xdrive"}
    assert "Type: xDrive" in car.reads()
    assert car.standing("fuel", "1.7") == "ruled out"


def test_the_focus_shows_evidence_runners_up_and_the_cheapest_totals(car):
    car.workspace.visit("type")
    car.wait()
    for expected in ("orders like this one", "Likeliest values", "18,500.00 EUR", "27,840.00 EUR"):
        assert expected in car.reads()


def test_the_keyboard_alone_configures(car):
    car.key(Qt.Key.Key_J, CONTROL)
    asked = car.workspace.questions.questions[car.board.currentIndex().row()].variables[0]
    suggested = car.state.suggestions[asked].value
    car.key(Qt.Key.Key_Right)
    car.key(Qt.Key.Key_Space)
    assert car.state.choices[asked] != suggested
    car.key(Qt.Key.Key_Delete)
    car.key(Qt.Key.Key_Return, CONTROL)
    assert car.state.choices == {asked: suggested}


def test_search_finds_variables_of_any_step_by_their_values(car):
    car.key(Qt.Key.Key_F, CONTROL)
    car.qtbot.keyClicks(car.workspace.search, "SKI b")
    assert [question.title for question in car.workspace.questions.questions] == ["Ski bag"]


def test_a_completion_is_previewed_then_applied_and_a_low_budget_is_refused(car):
    car.click("type", "limo")
    car.press(car.tab.finish)
    dialog = car.tab.findChild(FinishDialog)
    car.qtbot.keyClicks(dialog.budget, "20000")
    car.qtbot.waitUntil(lambda: "The cheapest costs 30,490.00 EUR" in dialog.banner.text())
    assert not dialog.apply.isEnabled()
    dialog.cheapest.click()
    car.wait()
    assert (dialog.total.text(), car.state.choices) == ("30,490.00 EUR", {"type": "limo"})
    car.press(dialog.apply)
    assert is_valid(car.state)
    assert car.tab.offer_bar.total.text() == "30,490.00 EUR"


def test_long_lists_and_ranges_are_typed(qtbot, tmp_path):
    codes = ", ".join(f'"code {n}"' for n in range(40))
    (tmp_path / "kb.toml").write_text(
        f"format = 1\n[variables.code]\nvalues = [{codes}]\n"
        "[variables.length]\nrange = { from = 0.5, to = 2500, step = 0.5 }\n"
        '[rules.r]\ntext = "Code 31 is short."\nexpression = \'code = "code 31" -> length < 100\'\n'
    )
    user = User(qtbot, tmp_path / "kb.toml")
    user.click("code")
    popup = user.board.findChild(DropDown)
    qtbot.keyClicks(popup.filter, "31")
    qtbot.keyClick(popup.filter, Qt.Key.Key_Return)
    user.wait()
    for typed, expected in (("12,5", "12.5"), ("700", "12.5")):
        user.click("length")
        box = user.board.field
        qtbot.keyClicks(box, typed)
        qtbot.keyClick(box, Qt.Key.Key_Return)
        user.wait()
        assert user.state.choices == {"code": "code 31", "length": expected}
    assert "Code 31 is short." in user.reads()


def test_an_alternative_group_is_one_choice(qtbot, tmp_path):
    (tmp_path / "bike.uvl").write_text(BIKE)
    user = User(qtbot, tmp_path / "bike.uvl")
    assert user.question("Steel").variables == ("Steel", "Carbon", "Bamboo")
    user.click("Engine", "yes")
    user.click("Steel", "yes")
    user.click("Carbon", "yes")
    assert user.state.choices == {"Engine": "yes", "Carbon": "yes"}
    user.click("Bamboo", "yes")
    assert "Engine: yes" in user.reads()


def test_users_text_is_never_markup(qtbot, tmp_path):
    (tmp_path / "kb.toml").write_text(
        'format = 1\n[product]\nname = "<h1>A</h1>"\n[variables.a]\nlabel = "<b>a</b>"\ntype = "yes/no"\n'
    )
    user = User(qtbot, tmp_path / "kb.toml")
    user.click("a", "yes")
    marked = [each for each in user.tab.findChildren(QLabel) if "<" in each.text()]
    assert len(marked) > 1
    assert {each.textFormat() for each in marked} == {Qt.TextFormat.PlainText}


def test_a_screen_reader_hears_a_chips_price_standing_and_badge(car):
    session, questions = car.tab.session, car.workspace.questions
    car.click("type", "combi")
    session.state = replace(session.state, new_values=frozenset({("type", "combi"), ("type", "xdrive")}))
    row = questions.index(questions.questions.index(car.question("type")))
    assert row.data(Qt.ItemDataRole.AccessibleTextRole) == "Type: Combi, +7,200, chosen, New"
    car.key(Qt.Key.Key_Right)
    assert car.board.accessibleDescription() == "xDrive, +16,800, possible, New"


def test_idle_time_goes_to_the_answer_under_the_pointer_and_the_suggestions_in_view(car, monkeypatch):
    prepared = []
    monkeypatch.setattr(car.tab.session.configurator, "prepare_choices", prepared.extend)
    car.click("color", "white")
    suggested = {(name, car.state.suggestions[name].value) for name in ("type", "fuel")}
    car.qtbot.waitUntil(lambda: suggested <= set(prepared))
    car.qtbot.mouseMove(
        car.board.viewport(), car.board.box_of(car.question("type"), Answer("type", "xdrive")).center()
    )
    car.qtbot.waitUntil(lambda: ("type", "xdrive") in prepared)
    assert len(prepared) == len(set(prepared))
    assert "color" not in dict(prepared)


def test_looking_ahead_forgets_the_answers_of_a_product_that_was_closed(car):
    car.click("type", "combi")
    car.tab.office.filing.may_discard = lambda: True
    car.window.open(knowledge_base_path("blind"))
    car.wait()
    car.board.pointed.emit()
    car.wait()
    assert car.state.kb.path.name == "blind.toml"
    assert not car.tab.banner.text()
