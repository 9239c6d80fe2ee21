from PySide6.QtCore import Qt

from engine.editing.draft import Item
from tests.assemblies import SHELF, write_wall
from tests.gui.editor.modeller import Modeller
from tests.window_user import User

ONE_DRAWER = "count(u.kind = drawer for u in units) <= 1"


def listed(user):
    steps = enumerate(user.tab.session.outline.steps)
    return [step.title for number, step in steps if not user.workspace.steps.isRowHidden(number)]


def test_instances_are_added_copied_moved_and_removed_and_absent_ones_never_shown(qtbot, tmp_path):
    user = User(qtbot, write_wall(tmp_path))
    bar = user.workspace.instance_bar
    assert listed(user) == ["General", "Units", "Unit 1"]
    user.click("units[1].kind", "door")
    user.press(bar.duplicate)
    user.press(bar.add)
    assert listed(user)[2:] == ["Unit 1", "Unit 2", "Unit 3"]
    assert not bar.add.isEnabled()
    user.click("units[3].kind", "drawer")
    user.press(bar.up)
    assert [line.summary for line in user.state.instances.values()] == ["door", "drawer", "door"]
    user.click("units[2].size", "40")
    user.press(bar.for_all)
    user.press(bar.remove)
    assert [*user.state.instances.values()] == [("door · 40 cm", "60.00 EUR")] * 2
    user.press(user.tab.undo)
    assert user.state.choices["units[2].kind"] == "drawer"


def test_a_refusal_shows_its_reason_and_a_repair_carries_it_out(qtbot, tmp_path):
    user = User(qtbot, write_wall(tmp_path, ONE_DRAWER))
    user.click("units[1].kind", "drawer")
    user.press(user.workspace.instance_bar.duplicate)
    assert "The extra rule." in user.reads()
    assert "Unit 2: Kind: drawer → open" in user.reads()
    assert listed(user)[-1] == "Unit 1"
    user.press("Apply")
    assert listed(user)[-1] == "Unit 2"
    assert "The extra rule." not in user.reads()


def test_the_table_has_a_column_for_each_instance_and_leads_to_a_cells_question(qtbot, tmp_path):
    user = User(qtbot, write_wall(tmp_path))
    user.click("units", "2")
    table = user.workspace.instance_table
    cells = table.model()
    assert [cells.index(row, 1).data() for row in range(2)] == ["40.00 EUR", "open"]
    qtbot.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(cells.index(2, 1)).center()
    )
    questions = user.workspace.questions.questions
    assert questions[user.workspace.board.currentIndex().row()].variables == ("units[2].size",)


def test_the_product_is_checked_again_when_its_component_changes(qtbot, tmp_path):
    modeller = Modeller(qtbot, write_wall(tmp_path, ONE_DRAWER))
    assert not modeller.kb.variables["units[1].size"].help
    (tmp_path / "shelf.toml").write_text(SHELF.replace('label = "Size"', 'help = "Outside"'))
    qtbot.waitUntil(lambda: modeller.kb.variables["units[1].size"].help == "Outside", timeout=10_000)
    modeller.visit("components", "units")
    modeller.click(modeller.form.open)
    modeller.wait()
    assert modeller.tab.banner.text() == "This is a component of wall.toml."
    modeller.tab.banner.hide()
    modeller.page.visit(Item("computed", "width"))
    modeller.fill(modeller.form.name, "breadth\n")
    modeller.save()
    qtbot.waitUntil(lambda: "wall.toml no longer opens" in modeller.tab.banner.text(), timeout=10_000)
    modeller.click(modeller.tab.banner.action)
    modeller.wait()
    assert 'no variable "width"' in str(modeller.tab.checks.current.problems[0].error)


def test_the_actions_on_an_instance_have_keys_and_entries_that_act_only_where_one_is_shown(qtbot, tmp_path):
    user = User(qtbot, write_wall(tmp_path))
    entries = user.workspace.instance_bar.menu.actions()
    assert not any(entry.isEnabled() for entry in entries)
    user.click("units[1].kind", "door")
    assert [entry.text() for entry in entries if entry.isEnabled()] == ["Add Unit", "Duplicate"]
    user.key(Qt.Key.Key_Insert)
    user.click("units[2].kind", "drawer")
    user.key(Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    assert user.state.choices["units[1].kind"] == "drawer"


def test_quick_presses_follow_the_instance_as_it_moves(qtbot, tmp_path):
    user = User(qtbot, write_wall(tmp_path))
    user.click("units", "3")
    user.click("units[3].kind", "door")
    for _ in range(3):
        user.workspace.instance_bar.up.click()
    user.wait()
    assert user.state.choices == {"units": "3", "units[1].kind": "door"}
    assert not user.tab.banner.text()
