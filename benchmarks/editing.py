"""Times the Knowledge base tab: keystrokes, the checks that follow them, renaming and saving.

python -m benchmarks.editing MODEL_OR_FOLDER...     (with QT_QPA_PLATFORM=offscreen where there is no screen)

Keys are typed into the largest variable, rule and table, and into the source, while the checks run. A
keystroke lasts until the window is painted. The checks are timed from their start, after an edit.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from unittest.mock import patch

from benchmarks.measuring import figure, models_in, peak_megabytes, print_header, print_row
from benchmarks.stage import Stage, in_fresh_process

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

_TYPED = "and a few more words"
_BETWEEN_KEYS = 0.08


def _type(stage: Stage, field: "QWidget", name: str, text: str = _TYPED) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    field.setFocus()
    stage.window.editor.checks.start()
    for character in text:
        stage.rest(bool, _BETWEEN_KEYS)
        with stage.clock(name):
            target = stage.window.focusWidget() or field
            if character == "\n":
                QTest.keyClick(target, Qt.Key.Key_Return)
            else:
                QTest.keyClicks(target, character)
            stage.app.processEvents()
    stage.rest(lambda: stage.window.editor.session.runner.busy)


def _type_everywhere(stage: Stage) -> None:
    from engine.editing.draft import Item
    from gui.editor.forms.rule import RuleForm
    from gui.editor.forms.table import TableForm
    from gui.editor.forms.variable import VariableForm
    from gui.editor.tab import MODEL, SOURCE
    from gui.slices import Slices

    tab = stage.window.editor
    draft = tab.session.draft
    kinds = (kind for kind in ("variables", "tables", "rules") if draft.ids[kind])
    largest = [max((Item(kind, name) for name in draft.ids[kind]), key=draft.size) for kind in kinds]
    stage.rest(lambda: bool(tab.findChildren(Slices)))
    stage.phase = "in use"
    for item in largest:
        tab.model.visit(item)
        match form := tab.model.form:
            case VariableForm():
                _type(stage, form.help, "form")
                _type(stage, form.condition.field, "rule", f"not {draft.ids['variables'][-1]}"[:24])
            case RuleForm():
                _type(stage, form.formula.field, "rule")
            case TableForm():
                _type(stage, form.sentence, "form")
                form.grid.setCurrentIndex(form.rows.index(0, 0))
                _type(stage, form.grid, "cell", "*\n" * 10)
    _type(stage, tab.model.search, "form")
    tab.model.search.clear()
    tab.pages.setCurrentIndex(SOURCE)
    _type(stage, tab.source.view, "source")
    tab.pages.setCurrentIndex(MODEL)
    while tab.session.copy.done:
        tab.session.undo()
        stage.rest(bool)


def measure(model: str) -> list[str]:
    stage = Stage()
    from gui.window import EDITOR

    stage.turn_to(EDITOR)
    from engine.editing.draft import Item
    from engine.editing.renaming import Rename

    clock, tab = stage.clock, stage.window.editor
    with clock("open"):
        tab.open(Path(model))
        stage.wait(lambda: not tab.filing.runner.busy)
    if not (names := tab.session.draft.ids["variables"]):
        raise SystemExit(tab.banner.text() or f"{model} has no variables")
    stage.wait(lambda: not tab.checks.busy)
    _type_everywhere(stage)
    with clock("rename"):
        edit = Rename(Item("variables", names[0]), tab.session.draft.free_id("variables", "renamed"))
        tab.session.edit(edit, "renaming", slow=True)
        stage.wait(lambda: not tab.session.runner.busy)
    with clock("all"):
        with clock("impact"):
            with clock("errors"):
                tab.checks.start()
                stage.wait(lambda: tab.checks.current)
            stage.wait(lambda: tab.checks.latest.is_weighed)
        stage.wait(lambda: not tab.checks.busy)
    with TemporaryDirectory() as folder:
        target = Path(folder, "saved.toml")
        # The file is never the model's own, which saving without a new name would overwrite.
        with patch("gui.editor.filing.ask_to_save", return_value=target), clock("save"):
            tab.filing.save(anew=True)
            stage.wait(
                lambda: tab.session.copy.home.path == target or tab.banner.property("banner") == "error"
            )
        stage.close()
    keys = [clock.p95(name) for name in ("form", "rule", "cell", "source")]
    checks = [clock.median(name) for name in ("errors", "impact", "all", "rename", "save")]
    stalls = [*map(stage.longest_stall, ("tab", "opening", "in use")), stage.longest_work("in use")]
    return [clock.median("open"), *keys, *stalls, *checks, figure(peak_megabytes())]


def report(models: list[str]) -> None:
    keys = ["key in a form, p95", "in a rule", "in a table", "in the source"]
    stalls = ["longest stall: first showing the tab", "opening", "in use", "in use, processor time"]
    checks = ["errors", "dead values, tests and impact", "all checks"]
    print_header(["editor, ms", "open", *keys, *stalls, *checks, "rename", "save", "peak MB"])
    for model in models:
        print_row([Path(model).name, *in_fresh_process(measure, model)])


if __name__ == "__main__":
    report(models_in(sys.argv[1:] or ["switchgear"]))
