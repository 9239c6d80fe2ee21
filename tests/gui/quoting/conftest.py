import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.quoting import comparison, filing, opening, positions, sending
from gui.tasks import TaskRunner
from tests.offers import pump
from tests.window_user import User, is_at_rest


class Clerk(User):
    """Also answers file dialogs and questions."""

    def __init__(self, qtbot, monkeypatch, product=None):
        self.file = self.proposal = None
        for module in (filing, sending):
            monkeypatch.setattr(module, "ask_to_save", self._save_as)
        for module in (opening, positions, comparison):
            monkeypatch.setattr(module, "ask_to_open", lambda *_: self.file)
        super().__init__(qtbot, product)
        self.offer_bar, self.office = self.tab.offer_bar, self.tab.office

    def _save_as(self, parent, title, kinds, proposal):
        self.proposal = proposal
        return self.file

    def wait(self):
        self.qtbot.waitUntil(
            lambda: is_at_rest(self.window, *self.window.findChildren(TaskRunner)), timeout=60_000
        )

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def offer(self):
        return self.office.filing.offer

    def menu(self, title, file=None):
        self.file = file
        entries = (*self.office.file_actions, *self.office.statuses.actions())
        next(entry for entry in entries if entry.text().replace("&", "") == title).trigger()
        self.wait()

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClicks(field, text)

    def enter(self, field, text):
        self.type(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def keys(self, sequence):
        with self.qtbot.waitActive(self.window):
            self.window.activateWindow()
        self.qtbot.keySequence(self.window.focusWidget() or self.window, sequence)
        self.wait()


@pytest.fixture
def clerk(qtbot, monkeypatch):
    return lambda product=None: Clerk(qtbot, monkeypatch, product)


@pytest.fixture
def answer(qapp):
    """Clicks this button in the next question. The list that it returns gets the question's text."""
    timer, asked, wanted = QTimer(interval=10), [], []

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox) and wanted:
            asked.append(box.text())
            text = wanted.pop(0)
            next(button for button in box.buttons() if button.text() == text).click()

    timer.timeout.connect(look)
    timer.start()
    yield lambda text: wanted.append(text) or asked
    timer.stop()


@pytest.fixture
def offer(tmp_path):
    pump(tmp_path).save(tmp_path / "offer.toml")
    return tmp_path / "offer.toml"
