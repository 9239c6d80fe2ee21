"""The main window: its tabs, and which of them a file belongs to."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QTabWidget

from engine.base.files import shipped
from engine.base.messages import later, speaking, spoken, tr
from engine.formats.files import READABLE
from engine.formats.published import is_published
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.tables.rows import TABLE_SUFFIXES
from gui import theme
from gui.configure.tab import ConfigureTab
from gui.controls import Banner, column, panel
from gui.language import speech_for, use_language
from gui.menus import Menus
from gui.notices import Notices
from gui.quoting.list_tab import OfferListTab
from gui.quoting.offer_tab import OfferTab
from gui.quoting.office import OFFER_TITLE, OFFERS_TITLE
from gui.recovery_copies import DRAFT, is_abandoned
from gui.settings import Preferences
from gui.tab import TABLES, Tab, ask_to_open, patterns
from gui.tab_order import move_focus

if TYPE_CHECKING:
    from gui.editor.tab import EditorTab
    from gui.study.tab import StudyTab

T = TypeVar("T", bound=Tab)

CONFIGURE, OFFER, OFFERS, EDITOR, STUDY = range(5)
_TITLES = (later("Configure"), OFFER_TITLE, OFFERS_TITLE, later("Knowledge base"), later("Context study"))
_PRODUCT_FILES = later(
    "Products and offers ({products});;Order tables ({tables});;Recommenders (*.onnx);;All files (*)"
)
_STUDY_FILES = later("Ratings and studies ({tables} *.study.json);;All files (*)")


class Window(QMainWindow):
    """All tabs but the first are built when first shown, so that the window appears at once."""

    renewal_wanted = Signal()  # it has closed, so that a window in another language can take its place

    def __init__(self) -> None:
        super().__init__()
        self.settings = Preferences()
        use_language(self.settings.language)
        self.setWindowTitle("Kitwright")
        self.setWindowIcon(theme.icon("kitwright"))
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Pages"))
        for title in map(tr, _TITLES):
            self.tabs.addTab(panel(column(), ""), title)
        self._trouble = Banner()
        self.setCentralWidget(page := panel(column(self.tabs), ""))
        Notices(page, self._trouble)
        self._built: dict[int, Tab] = {}
        # What the editor has made waits until the Configure tab is looked at.
        self._edited: KnowledgeBase | None = None
        self._adopted: Path | None = None
        self._edited_product: Path | None = None
        self._opened_since: Path | None = None  # what was opened for selling since the editor was on show
        self.configure = self._install(CONFIGURE, ConfigureTab())
        self.configure.open_wanted.connect(self.ask_for_file)
        self.configure.editor_wanted.connect(self._open_in_editor)
        self.configure.model_attached.connect(self._remember_model)
        self.configure.session.replaced.connect(self._product_changed)
        self.configure.office.positions.configuring.connect(self._show_position)
        self.configure.office.positions.listing.connect(self._show_offer)

        self._menus = Menus(self, self.tabs, self.settings)
        self._menus.open_wanted.connect(self.ask_for_file)
        self._menus.file_chosen.connect(self.open)
        self._menus.language_chosen.connect(self._offer_renewal)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.settings.restore_layout(self)
        self._tab_changed()

    def start(self, path: Path | None = None, model: Path | None = None) -> None:
        """Opens the file, or else the product of the last run, or else the example."""
        last = self.settings.last_product
        product = last if last and last.is_file() else shipped("knowledge_bases", "switchgear.toml")
        self.open(path or product, model)
        QTimer.singleShot(0, self, self._offer_recovery)

    def _offer_recovery(self) -> None:
        self.configure.office.opening.offer_recovery()
        if is_abandoned(DRAFT):
            self.tabs.setCurrentIndex(EDITOR)

    def _install(self, number: int, tab: T) -> T:
        self._built[number] = tab
        if (page := self.tabs.widget(number)) and (layout := page.layout()):
            layout.addWidget(tab)
        self.settings.restore_layout(tab)
        return tab

    @cached_property
    def offer(self) -> OfferTab:
        return self._install(OFFER, OfferTab(self.configure.office))

    @cached_property
    def offers(self) -> OfferListTab:
        tab = self._install(OFFERS, OfferListTab(self.configure.office))
        tab.open_wanted.connect(self.open)
        return tab

    def _show_position(self) -> None:
        if self.tabs.currentIndex() != CONFIGURE:
            self.tabs.setCurrentIndex(CONFIGURE)
            self.configure.workspace.board.setFocus()

    def _show_offer(self, key: int) -> None:
        self.tabs.setCurrentIndex(OFFER)
        self.offer.pick(key)

    @cached_property
    def editor(self) -> "EditorTab":
        from gui.editor.tab import EditorTab
        from gui.quoting.publishing import publish_action

        editor = self._install(EDITOR, EditorTab())
        editor.file_actions.append(publish_action(editor))
        editor.compiled.connect(self._keep_edit)
        editor.model_adopted.connect(self._adopt_model)
        editor.filing.discarded.connect(self._drop_edit)
        return editor

    @cached_property
    def study(self) -> "StudyTab":
        from gui.study.tab import StudyTab

        return self._install(STUDY, StudyTab())

    @property
    def product(self) -> Path | None:
        state = self.configure.session.state
        return state.kb.path if state else None

    def _tab_changed(self) -> None:
        number = self.tabs.currentIndex()
        if number in (EDITOR, STUDY):  # a file may lead to one that a published product had hidden
            self._menus.offer_tab(number, True)
        self._menus.show_for(
            getattr(self, ("configure", "offer", "offers", "editor", "study")[min(number, STUDY)])
        )
        if number == EDITOR:
            self._opened_since = None
        if number == EDITOR and (state := self.configure.session.state):
            self.editor.model.try_with(state.settled)
        if (
            number == EDITOR
            and self.product
            and self.product != self._edited_product
            and not is_published(self.product)
        ):
            self._edited_product = self.product
            self.editor.follow(self.product)
        if number in (CONFIGURE, OFFER):
            edited, adopted, self._edited, self._adopted = self._edited, self._adopted, None, None
            if edited:
                self.configure.follow(edited, adopted)
            elif adopted:
                self.configure.use_model(adopted)

    def _keep_edit(self, kb: KnowledgeBase) -> None:
        """An edit whose check ends late does not displace what the user has opened meanwhile."""
        if self._opened_since not in (None, kb.path):
            return
        self._edited = kb
        if self.tabs.currentIndex() in (CONFIGURE, OFFER):
            self._tab_changed()

    def _drop_edit(self, path: Path | None) -> None:
        self._edited = None
        if path and path == self.product:
            self.configure.revert()

    def _adopt_model(self, path: Path) -> None:
        self._adopted = path

    def _product_changed(self) -> None:
        if state := self.configure.session.state:
            self.setWindowTitle(f"{state.kb.title} – Kitwright")
        for number in (EDITOR, STUDY):  # one that has been used stays, with whatever work is in it
            self._menus.offer_tab(number, number in self._built or not is_published(self.product))
        if self.product and self.product.is_file():
            self.settings.last_product = self.product
            self.settings.add_recent(self.product)

    def _remember_model(self, model: Path) -> None:
        if self.product:
            self.settings.remember_model(self.product, model)

    def _open_in_editor(self, path: Path) -> None:
        self._edited_product = self.product
        self.tabs.setCurrentIndex(EDITOR)
        self.editor.open(path)

    def _offer_renewal(self) -> None:
        speech = speech_for(self.settings.language)
        if speech == spoken():
            self._trouble.clear()
            return
        with speaking(speech):
            text = tr("Kitwright will speak English when it is next opened.")
            self._trouble.say(text, "info", (tr("Reopen now"), self._renew))

    def _renew(self) -> None:
        if self.close():
            self.renewal_wanted.emit()

    def say_error(self, text: str) -> None:
        self._trouble.error(text)

    def ask_for_file(self) -> None:
        kinds = _STUDY_FILES if self.tabs.currentIndex() == STUDY else _PRODUCT_FILES
        tables = TABLES + " *.dat *.data *.inter" * (kinds == _STUDY_FILES)
        if path := ask_to_open(self, tr("Open"), tr(kinds, products=patterns(READABLE), tables=tables)):
            self.open(path)

    def open(self, path: Path, model: Path | None = None) -> None:
        """A table holds ratings on the study's tab, and orders on the others."""
        from engine.base.writing import is_offer

        name, showing = path.name.lower(), self.tabs.currentIndex()
        is_table = name.endswith(TABLE_SUFFIXES)
        if name.endswith((".json", ".dat", ".data", ".inter")) or (is_table and showing == STUDY):
            self.tabs.setCurrentIndex(STUDY)
            self.study.open(path)
        elif is_table:
            self._edited_product = self.product
            self.tabs.setCurrentIndex(EDITOR)
            self.editor.start_from_orders(path)
        elif name.endswith(".onnx"):
            self.tabs.setCurrentIndex(CONFIGURE)
            self.configure.use_model(path)
        elif is_offer(path):
            if showing not in (OFFER, OFFERS):
                self.tabs.setCurrentIndex(CONFIGURE)
            self._opened_since = path.absolute()
            self.configure.office.open(path)
            self.settings.add_recent(path)
        elif showing == EDITOR and not is_published(path):
            self.editor.open(path)
        else:
            self._edited = self._adopted = None
            self._opened_since = path.absolute()
            self.tabs.setCurrentIndex(CONFIGURE)
            self.configure.open(path, model or self.settings.model_for(path))
            if model:
                self.settings.remember_model(path, model)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        paths.sort(key=lambda path: path.suffix.lower() == ".onnx")
        if paths:
            model = paths[-1] if len(paths) > 1 and paths[-1].suffix.lower() == ".onnx" else None
            # Later, so that a question about unsaved work does not hold up the file manager.
            QTimer.singleShot(0, self, lambda: self.open(paths[0], model))

    def may_close(self) -> bool:
        return all(tab.may_close() for tab in self._built.values())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        self.settings.keep_layout(self)
        for tab in self._built.values():
            tab.shut_down()
