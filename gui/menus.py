"""The menu bar. File and Edit also hold the actions of whichever tab is on show."""

from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QTabWidget

from engine.base.files import shipped
from engine.base.logbook import log_path
from engine.base.messages import LANGUAGES, later, tr
from gui import theme
from gui.controls import action, caption
from gui.settings import Preferences
from gui.tab import Tab

_EXAMPLES = {
    later("High-voltage &switchgear"): "switchgear.toml",
    later("S&ubstation, a row of bays"): "substation.toml",
    later("&Car"): "car.toml",
    later("Roller &blind, made to measure"): "blind.toml",
}


_TAB_KEYS = ("Ctrl+1", "Ctrl+B", "Ctrl+L", "Ctrl+2", "Ctrl+3")


class Menus(QObject):
    """Builds the window's menus. The window does the opening."""

    open_wanted = Signal()
    file_chosen = Signal(Path)
    language_chosen = Signal()

    def __init__(self, window: QMainWindow, tabs: QTabWidget, settings: Preferences) -> None:
        super().__init__(window)
        self._tabs, self._settings = tabs, settings
        self._tab_actions: list[QAction] = []
        self._window, bar = window, window.menuBar()
        self._file, self._edit = bar.addMenu(tr("&File")), bar.addMenu(tr("&Edit"))
        self._open = action(self, tr("&Open…"), self.open_wanted.emit, QKeySequence.StandardKey.Open)
        self._quit = action(self, tr("&Quit"), window.close, "Ctrl+Q")
        self._recent, self._examples = (
            QMenu(tr("Open &recent"), window),
            QMenu(tr("Open an e&xample"), window),
        )
        self._recent.aboutToShow.connect(self._list_recent)
        for title, name in _EXAMPLES.items():
            self._examples.addAction(
                action(self, tr(title), partial(self.file_chosen.emit, shipped("knowledge_bases", name)))
            )
        self._fill_view(bar.addMenu(tr("&View")))
        bar.addMenu(tr("&Help")).addActions(
            [action(self, tr("Show &log"), self._show_log), action(self, tr("&About Kitwright"), self._about)]
        )

    def show_for(self, tab: Tab) -> None:
        for menu in (self._file, self._edit):
            for entry in menu.actions():
                menu.removeAction(entry)
        self._file.addActions([self._open, self._recent.menuAction(), self._examples.menuAction()])
        self._file.addSeparator()
        self._file.addActions(tab.file_actions)
        self._file.addSeparator()
        self._file.addAction(self._quit)
        self._edit.addActions(tab.edit_actions)
        self._edit.menuAction().setEnabled(bool(tab.edit_actions))

    def offer_tab(self, number: int, is_offered: bool) -> None:
        """Shows or hides a tab, with its entry and its shortcut."""
        self._tabs.setTabVisible(number, is_offered)
        self._tab_actions[number].setVisible(is_offered)

    def _fill_view(self, menu: QMenu) -> None:
        tabs, schemes = self._tabs, QActionGroup(self)
        for number, keys in enumerate(_TAB_KEYS):
            self._tab_actions.append(
                action(self, tabs.tabText(number), partial(tabs.setCurrentIndex, number), keys)
            )
        menu.addActions(self._tab_actions)
        menu.addSeparator()
        for scheme, title in (
            ("system", tr("Colours of the &system")),
            ("light", tr("&Light")),
            ("dark", tr("&Dark")),
        ):
            entry = schemes.addAction(action(self, title, partial(self._use_scheme, scheme)))
            entry.setCheckable(True)
            entry.setChecked(scheme == self._settings.scheme)
            menu.addAction(entry)
        menu.addSeparator()
        self._fill_languages(menu)

    def _fill_languages(self, menu: QMenu) -> None:
        languages = QActionGroup(self)
        for language, title in {"": tr("Language of the system"), **LANGUAGES}.items():
            entry = languages.addAction(action(self, title, partial(self._use_language, language)))
            entry.setCheckable(True)
            entry.setChecked(language == self._settings.language)
            menu.addAction(entry)

    def _use_language(self, language: str) -> None:
        self._settings.language = language
        self.language_chosen.emit()

    def _use_scheme(self, scheme: str) -> None:
        self._settings.scheme = scheme
        if isinstance(app := QApplication.instance(), QApplication):
            theme.apply(app, scheme)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._settings.recent():
            title = caption(f"{path.name}  ({path.parent})")
            self._recent.addAction(action(self._recent, title, partial(self.file_chosen.emit, path)))
        if self._recent.isEmpty():
            self._recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _show_log(self) -> None:
        log_path().touch()
        QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))

    def _about(self) -> None:
        text = tr(
            "Kitwright {version}, under the MIT licence.\n\n"
            "It opens no network connection. The examples' order histories and ratings are synthetic.",
            version=version("kitwright"),
        )
        QMessageBox.about(self._window, tr("About Kitwright"), text)
