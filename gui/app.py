"""Starts the window, or says why it cannot."""

import os
import signal
import sys
from pathlib import Path

from engine.base.errors import InputError
from gui.display import no_display, why_qt_failed


def run(path: Path | None = None, model: Path | None = None) -> int:
    if cause := no_display():
        raise InputError(cause)
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(why_qt_failed(str(error))) from None

    def instead_of_aborting(kind: QtMsgType, _context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"kitwright: {why_qt_failed(text)}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(2)

    qInstallMessageHandler(instead_of_aborting)
    app = QApplication(["kitwright"])
    qInstallMessageHandler(None)
    app.setApplicationName("Kitwright")
    app.setDesktopFileName("kitwright")
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    from gui import theme
    from gui.interpreter import share_the_interpreter
    from gui.settings import Preferences
    from gui.tasks import message_for
    from gui.window import Window

    share_the_interpreter(app)
    theme.apply(app, Preferences().scheme)
    windows: list[Window] = []

    def open_window(path: Path | None = None, model: Path | None = None) -> None:
        for closed in windows:
            closed.deleteLater()
        windows[:] = [window := Window()]
        window.renewal_wanted.connect(open_window)
        sys.excepthook = lambda _kind, error, _trace: window.say_error(message_for(error))
        window.show()
        window.start(path, model)

    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(app, Preferences().scheme))
    open_window(path, model)
    return app.exec()
