"""Works the window's Configure tab as a person would."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from engine.configuring.questions import Answer
from engine.formats.files import knowledge_base_path
from gui.importing.dialog import ImportDialog
from gui.window import Window


def preview_in(qtbot, parent):
    """The import preview that is open, once it has read its table."""

    def shown():
        return [dialog for dialog in parent.findChildren(ImportDialog) if dialog.isVisible()]

    qtbot.waitUntil(lambda: bool(shown()) and not shown()[0].runner.busy, timeout=60_000)
    return shown()[0]


def confirm_import(qtbot, parent):
    dialog = preview_in(qtbot, parent)
    assert dialog.ok.isEnabled(), dialog.problem.text()
    qtbot.mouseClick(dialog.ok, Qt.MouseButton.LeftButton)
    with qtbot.waitActive(parent.window()):
        parent.activateWindow()


def is_at_rest(window, *runners):
    """No work is running, and no timer is about to ask for any."""
    for _ in range(2):  # a result may queue a signal in its turn
        QApplication.processEvents()
    timers = (timer for timer in window.findChildren(QTimer) if timer.isActive() and timer.isSingleShot())
    return not any(runner.busy for runner in runners) and all(timer.interval() > 100 for timer in timers)


class User:
    def __init__(self, qtbot, product=None, model=None):
        self.qtbot, self.window = qtbot, Window()
        qtbot.addWidget(self.window, before_close_func=self._leave)
        self.tab = self.window.configure
        self.workspace, self.board = self.tab.workspace, self.tab.workspace.board
        with qtbot.waitActive(self.window):
            self.window.show()
        self.window.start(product and knowledge_base_path(product), model)
        self.wait()

    def _leave(self, window):
        window.may_close = lambda: True

    @property
    def state(self):
        return self.tab.session.state

    def wait(self):
        """Until the answers to what was done, and the questions that they lead to, are in."""
        self.qtbot.waitUntil(lambda: is_at_rest(self.window, self.tab.session.runner), timeout=60_000)

    def question(self, variable):
        return self.tab.session.outline.places[variable][1]

    def standing(self, variable, value):

        return self.workspace.questions.standing(self.question(variable), Answer(variable, value)).value

    def click(self, variable, value=None):
        """A chip or, without a value, the variable's field."""
        self.workspace.visit(variable)
        box = self.board.box_of(self.question(variable), value and Answer(variable, value))
        self.qtbot.mouseClick(self.board.viewport(), Qt.MouseButton.LeftButton, pos=box.center())
        self.wait()

    def press(self, button):
        if isinstance(button, str):
            button = next(
                b for b in self.window.findChildren(QPushButton) if b.text() == button and b.isVisible()
            )
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        self.wait()

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.window.focusWidget(), key, modifier)
        self.wait()

    def reads(self):
        return self.workspace.inspector.text()
