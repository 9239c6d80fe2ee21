"""Works the Knowledge base tab as a person would."""

import shutil
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from engine.base.files import shipped
from engine.editing.draft import Item
from gui.tasks import TaskRunner
from tests.engine.editing.drafts import CAR
from tests.window_user import User

LEFT = Qt.MouseButton.LeftButton
ORDERS = shipped("knowledge_bases", "car-synthetic-orders.csv")


def own_car(folder, text=CAR):
    """The example and its history, as files of the user's own."""
    shutil.copy(ORDERS, folder)
    (folder / "car.toml").write_bytes(text.replace('model = "', '# model = "').encode())
    return folder / "car.toml"


class Modeller:
    def __init__(self, qtbot, product="car"):
        self.qtbot, self.user = qtbot, User(qtbot, product)
        self.window = self.user.window
        self.tab = self.window.editor
        self.page, self.outline = self.tab.model, self.tab.model.outline
        self.keys("Ctrl+2")
        self.wait()

    @property
    def form(self):
        return self.page.form

    @property
    def text(self):
        return self.tab.session.draft.text

    @property
    def kb(self):
        self.wait()
        assert [str(problem.error) for problem in self.tab.checks.current.problems] == []
        return self.tab.checks.current.kb

    @property
    def findings(self):
        self.wait()
        entries = self.tab.findings.list
        return [entries.text_of(row) for row in range(entries.count)]

    @property
    def dialog(self):
        return next((dialog for dialog in self.tab.findChildren(QDialog) if dialog.isVisible()), None)

    def _until_idle(self, runners):
        for _ in range(2):
            self.qtbot.wait(1)
            if any(runner.busy for runner in runners):
                self.qtbot.waitUntil(lambda: not any(runner.busy for runner in runners), timeout=180_000)

    def pause(self):
        """Until the edits are made."""
        self._until_idle([self.tab.session.runner, self.tab.session.queries, self.tab.filing.runner])

    def wait(self):
        """Until they are checked too."""
        for _ in range(2):
            self.pause()
            self.tab.checks.hurry()
            self._until_idle(self.tab.findChildren(TaskRunner))

    def keys(self, *shortcuts):
        if not self.window.isActiveWindow():  # no window manager does it after a dialog
            with self.qtbot.waitActive(self.window):
                self.window.activateWindow()
        for shortcut in shortcuts:
            pressed = QKeySequence(shortcut)[0]
            QTest.keyClick(
                self.window.focusWidget() or self.window, pressed.key(), pressed.keyboardModifiers()
            )
            self.pause()

    def type(self, text):
        """Without a pause between keys. Tab and Enter are written as in a text."""
        self.keys()
        for character in text:
            key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(character, character)
            QTest.keyClick(self.window.focusWidget(), key)
            QApplication.processEvents()
        self.pause()

    def click(self, widget, place=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.keys() if widget.window() is self.window else None
        QTest.mouseClick(widget, LEFT, pos=place or widget.rect().center())
        self.pause()

    def fill(self, field, text):
        self.keys()
        field.setFocus()
        self.keys("Ctrl+A")
        self.type(text) if text else self.keys("Del")

    def choose(self, box, title):
        box.setFocus()
        for _ in range(abs(steps := box.findText(title) - box.currentIndex())):
            self.keys("Down" if steps > 0 else "Up")
        assert box.currentText() == title

    def paste(self, text):
        QGuiApplication.clipboard().setText(text)
        self.keys("Ctrl+V")

    def _box(self, item):
        row = self.outline.row_of(item)
        self.outline.scrollTo(self.outline.model().index(row, 0))
        return self.outline.box_of(row)

    def visit(self, kind, name):
        self.click(self.outline.viewport(), self._box(Item(kind, name)).center())
        assert self.page.item == Item(kind, name)

    def add(self, kind, name):
        """By the plus sign of its heading."""
        box = self._box(Item(kind))
        self.click(self.outline.viewport(), QPoint(box.right() - 12, box.center().y()))
        self.type(f"{name}\t")
        assert self.page.item == Item(kind, name)

    def cell(self, row, column):
        grid = self.form.grid
        self.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center())

    def turn_to(self, title):
        pages = self.tab.pages
        number = next(n for n in range(pages.count()) if pages.tabText(n) == title)
        self.click(pages, pages.tabRect(number).center())
        self.wait()

    @contextmanager
    def answering(self, *answers, path=None):
        """Presses these buttons of the questions that come up, and yields the questions."""
        timer, wanted, questions = QTimer(interval=5), list(answers), []

        def look():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                questions.append(box.text())
                buttons = {button.text(): button for button in box.buttons()}
                buttons.get(wanted.pop(0) if wanted else "", box.escapeButton()).click()

        timer.timeout.connect(look)
        timer.start()
        with patch("gui.editor.filing.ask_to_save", return_value=path):
            yield questions
            self.wait()
        timer.stop()
        assert len(questions) == len(answers)

    def save(self, *answers, path=None):
        with self.answering(*answers, path=path):
            self.keys("Ctrl+S")
