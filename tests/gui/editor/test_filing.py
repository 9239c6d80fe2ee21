import os
import signal
import subprocess
import sys

import pytest

from engine.base.files import shipped
from engine.editing.draft import Draft
from engine.formats.files import load_knowledge_base
from engine.training.extra import training_is_installed
from gui.recovery_copies import DRAFT, is_abandoned
from tests.engine.editing.drafts import CAR, diff
from tests.gui.editor.modeller import Modeller, own_car
from tests.window_user import confirm_import, preview_in

KILLED_WHILE_TRAINING = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gui.editor.tab import RECOMMENDER, EditorTab

def go_on():
    if tab.model.form.title.text() == "Car":
        QTest.keyClicks(tab.model.form.title, "Lost ")
        tab.pages.setCurrentIndex(RECOMMENDER)
    elif tab.filing.spare.copy.path.exists():
        tab.recommender.train.click()

app, tab, timer = QApplication([]), EditorTab(), QTimer(interval=20)
tab.show()
tab.open(Path(sys.argv[1]))
tab.recommender.runner.reported.connect(lambda report: report.detail and print("training", flush=True))
timer.timeout.connect(go_on)
timer.start()
QTimer.singleShot(120_000, app.quit)
app.exec()
"""


@pytest.fixture
def path(tmp_path):
    return own_car(tmp_path)


def retype(modeller, rule, formula):
    modeller.visit("rules", rule)
    modeller.fill(modeller.form.formula.field, formula)


def test_a_harmful_edit_is_shown_before_it_is_saved_as_a_one_line_diff(qtbot, path):
    modeller, before = Modeller(qtbot, path), path.read_text()
    retype(modeller, "c6", "type != limo")
    modeller.save()
    limos = path.with_name("car-synthetic-orders.csv").read_text().count("\nlimo,")
    assert f"{limos} of 400 past orders would now be rejected" in modeller.dialog.notes.plain
    assert "Lost: Type: Limo" in modeller.dialog.notes.plain
    modeller.click(modeller.dialog.back)
    assert path.read_text() == before
    modeller.save()
    modeller.click(modeller.dialog.save)
    lines = ['- expression = "type = limo -> pdc"', '+ expression = "type != limo"']
    assert diff(Draft.of(before), Draft.of(path.read_text())) == lines
    modeller.keys("Ctrl+Z")
    modeller.wait()
    assert "Regained: Type: Limo" in modeller.tab.impact.notes.plain


def test_closing_asks_also_about_a_name_that_is_still_being_typed(qtbot, path):
    modeller = Modeller(qtbot, path)
    modeller.visit("variables", "pdc")
    modeller.fill(modeller.form.name, "sensors")
    with modeller.answering("Cancel"):
        assert not modeller.window.close()
    with modeller.answering("Save"):
        assert modeller.window.may_close()
    assert "sensors" in load_knowledge_base(path).variables


def test_discarded_work_is_not_offered_again(qtbot, path):
    modeller = Modeller(qtbot, path)
    modeller.fill(modeller.form.title, "Van")
    qtbot.waitUntil((spare := modeller.tab.filing.spare.copy.path).exists)
    assert not is_abandoned(DRAFT)  # its window is still there
    with modeller.answering("Discard"):
        modeller.keys("Ctrl+N")
    qtbot.waitUntil(lambda: not spare.exists())
    assert "Van" not in modeller.text + path.read_text()


@pytest.mark.skipif(os.name != "posix" or not training_is_installed(), reason="kills a training's processes")
def test_a_kill_during_training_harms_no_file_and_unsaved_work_is_offered_again(qtbot, path):
    path.write_text(CAR.replace("../trained_models/", ""))
    path.with_suffix(".onnx").write_bytes(shipped("trained_models", "car.onnx").read_bytes())
    files = {file: file.read_bytes() for file in path.parent.iterdir()}
    command = [sys.executable, "-c", KILLED_WHILE_TRAINING, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        said = process.stdout.readline()
        os.killpg(process.pid, signal.SIGKILL)
    assert said == "training\n"
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == files

    modeller = Modeller(qtbot)
    modeller.click(modeller.tab.recovery.action)
    assert modeller.kb.title == "Lost Car"
    modeller.save()
    assert load_knowledge_base(path).title == "Lost Car"
    qtbot.waitUntil(lambda: not modeller.tab.filing.spare.copy.path.exists())


def test_a_change_on_disk_is_taken_over_or_asked_about(qtbot, path):
    modeller = Modeller(qtbot, path)
    path.write_text(path.read_text().replace('"Car"', '"Van"'))
    qtbot.waitUntil(lambda: modeller.form.title.text() == "Van")
    modeller.fill(modeller.form.title, "Mine")
    path.write_text(theirs := path.read_text().replace('"Van"', '"Theirs"'))
    qtbot.waitUntil(lambda: "you have unsaved changes" in modeller.tab.banner.text())
    modeller.save("Cancel")
    modeller.save("Save as…", path=path)  # the file dialog has asked whether to replace it
    assert path.read_text() == theirs.replace('"Theirs"', '"Mine"')
    modeller.fill(modeller.form.title, "Again")
    path.write_text(theirs)
    modeller.save("Save as…", path=path.with_name("copy.toml"))
    assert (path.read_text(), load_knowledge_base(path.with_name("copy.toml")).title) == (theirs, "Again")


@pytest.mark.parametrize("padding", [0, 9000], ids=["short", "long"])
def test_a_file_that_is_not_toml_opens_at_its_error_and_is_mended(qtbot, tmp_path, padding):
    remarks = "# a remark\r\n" * padding
    good = remarks + CAR.replace("\n", "\r\n") + remarks
    path = own_car(tmp_path, good.replace('-> skibag"', "-> skibag"))
    modeller = Modeller(qtbot)
    modeller.window.open(path)
    assert "not valid TOML" in modeller.findings[0]
    assert modeller.window.focusWidget() is modeller.tab.source.view
    assert modeller.tab.source.later.isVisible() == bool(padding)
    modeller.keys("End")
    modeller.type('"')
    assert modeller.findings == []
    modeller.save()
    assert path.read_bytes() == good.replace('model = "', '# model = "').encode()
    modeller.keys("Ctrl+Z")
    assert '-> skibag"' not in modeller.tab.source.view.text()
    modeller.turn_to("Model")
    modeller.visit("rules", "c5")
    assert not modeller.form.isVisible()


def test_an_imported_model_is_saved_as_a_toml_copy(qtbot, tmp_path):
    (source := tmp_path / "bike.uvl").write_text(text := "features\n\tBike\n\t\toptional\n\t\t\tBell\n")
    modeller = Modeller(qtbot, source)
    assert modeller.tab.status.text() == "a copy of bike.uvl"
    modeller.visit("variables", "Bell")
    modeller.fill(modeller.form.price, "12")
    modeller.save(path=tmp_path / "bike.toml")
    assert source.read_text() == text
    assert load_knowledge_base(tmp_path / "bike.toml").variables["Bell"].price_of("yes") == 12
    assert modeller.tab.status.text() == "bike.toml"


def test_another_product_in_the_configure_tab_does_not_displace_unsaved_work(qtbot, path):
    modeller = Modeller(qtbot, path)
    modeller.fill(modeller.form.title, "Mine")
    modeller.keys("Ctrl+1")
    modeller.window.open(shipped("knowledge_bases", "switchgear.toml"))
    modeller.user.wait()
    modeller.keys("Ctrl+2")
    assert (modeller.kb.title, "switchgear.toml" in modeller.tab.banner.text()) == ("Mine", True)


def test_a_product_starts_from_the_ticked_columns_of_an_order_table(qtbot, tmp_path):
    (orders := tmp_path / "orders.csv").write_text("Customer;Seal;Size\nA;007;1,7\nB;7;2,6\n")
    modeller = Modeller(qtbot)
    modeller.window.open(orders)
    assert list(preview_in(qtbot, modeller.window).reading.roles) == ["Seal", "Size"]
    confirm_import(qtbot, modeller.window)
    modeller.wait()
    modeller.save(path=tmp_path / "pump.toml")
    kb = load_knowledge_base(tmp_path / "pump.toml")
    assert {name: variable.values for name, variable in kb.variables.items()} == {
        "Seal": ("007", "7"),
        "Size": ("1.7", "2.6"),
    }
    assert kb.product.history == "orders.csv"


def test_the_configure_tab_gives_up_edits_that_are_discarded(qtbot, path):
    modeller = Modeller(qtbot, path)
    retype(modeller, "c6", "type != limo")
    modeller.wait()
    modeller.keys("Ctrl+1")
    modeller.user.wait()
    assert modeller.user.standing("type", "limo") == "ruled out"
    modeller.keys("Ctrl+2")
    with modeller.answering("Discard"):
        modeller.keys("Ctrl+N")
    modeller.wait()
    modeller.user.wait()
    assert modeller.user.standing("type", "limo") != "ruled out"
