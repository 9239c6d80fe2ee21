"""Starts the real app, waits for suggestions, visits each tab and quits. Status 0 if all of that worked."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gui import app
from gui.window import Window

start = Window.start


def tour(window, *arguments):
    def visit():
        for number in (1, 2, 3, 4, 0):
            window.tabs.setCurrentIndex(number)
            QApplication.processEvents()
        window.close()
        QApplication.exit(0 if window.configure.session.state.suggestions else 1)

    window.configure.session.replaced.connect(lambda: QTimer.singleShot(0, visit))
    QTimer.singleShot(100_000, lambda: QApplication.exit(1))
    start(window, *arguments)


Window.start = tour
status = app.run()
sys.exit(status or "tensorflow" in sys.modules)
