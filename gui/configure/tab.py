"""The Configure tab: opening a product, and the actions on the configuration as a whole."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from gui.configure.finishing import FinishDialog
from gui.configure.session import Session
from gui.configure.workspace import Workspace
from gui.controls import STRETCH, Banner, BusyBar, Button, ShortLabel, action, column, label, panel, row, tip
from gui.notices import Notices
from gui.quoting.bound import SET_THE_BOUND, BoundDialog
from gui.quoting.offer_bar import OfferBar
from gui.quoting.office import Office
from gui.tab import Tab, ask_to_open
from gui.tasks import message_for

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

_Opened = tuple["Configurator", list[str]]


class ConfigureTab(Tab):
    open_wanted = Signal()
    editor_wanted = Signal(object)  # the path of a knowledge base that has errors
    model_attached = Signal(object)  # its path

    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(self)
        self.banner = Banner()
        self.office = Office(session, self)
        self.offer_bar = OfferBar(self.office)
        self.workspace = workspace = Workspace(session, self.offer_bar)
        self._product, self._status = label(role="title"), ShortLabel("muted")
        self.undo = Button(
            "", self._changer("undo"), icon="undo", role="flat", hint=tr("Undo"), keys="Ctrl+Z"
        )
        self.redo = Button(
            "", self._changer("redo"), icon="redo", role="flat", hint=tr("Redo"), keys="Ctrl+Shift+Z"
        )
        self.reset = Button(
            "", self._changer("reset"), icon="reset", role="flat", hint=tr("Retract all choices")
        )
        self.ask_next = Button(tr("Ask me what matters next"), self._ask_next, icon="question", keys="Ctrl+J")
        self.accept_all = Button(
            tr("Accept all"), self._changer("accept"), icon="spark", hint=tr("Take every suggestion")
        )
        self.finish = Button(tr("Finish it for me…"), self._finish, role="primary", keys="Ctrl+Shift+F")
        self._make_actions()
        buttons = (self.undo, self.redo, self.reset, self.ask_next, self.accept_all, self.finish)
        header = row(self._product, self._status, *buttons)
        header.setStretch(1, 1)
        body = column(header, workspace, spacing=10)
        body.setStretch(1, 1)
        self._waiting = label(role="title")
        hint = label(
            tr("Open a product or an offer, or drop one here: TOML, UVL, COOM, FeatureIDE, XCSP or DIMACS."),
            "muted",
        )
        invitation = (self._waiting, hint, Button(tr("Open…"), self.open_wanted.emit, icon="folder"))
        welcome = column(STRETCH, *(row(STRETCH, part, STRETCH) for part in invitation), STRETCH)
        self._pages = QStackedWidget()
        self._pages.addWidget(panel(welcome, ""))
        self._pages.addWidget(panel(body, ""))
        self.setLayout(column(self._pages, margin=12))
        Notices(self, self.banner, BusyBar(session.runner))
        session.told.connect(self.banner.say)
        session.offered.connect(lambda text, offer: self.banner.say(text, "warning", offer))
        session.replaced.connect(self.banner.clear)
        session.changed.connect(self._follow)
        session.runner.busy_changed.connect(self._follow_runner)
        self._follow_runner(False)

    def _make_actions(self) -> None:
        keys, workspace = QKeySequence.StandardKey, self.workspace
        self.file_actions = [
            action(self, tr("Use a &recommender…"), self._ask_for_model),
            *self.office.file_actions,
        ]
        self.edit_actions = [
            # Not through the buttons, which only follow a change once it is made.
            action(self, tr("&Undo"), self._changer("undo"), keys.Undo),
            action(self, tr("&Redo"), self._changer("redo"), "Ctrl+Shift+Z", "Ctrl+Y"),
            action(self, tr("Retract all &choices"), self._changer("reset")),
            action(self, tr("Accept this &suggestion"), workspace.accept_focused, "Ctrl+Return"),
            action(self, tr("Accept the s&tep's suggestions"), workspace.accept_shown, "Ctrl+Shift+Return"),
            action(self, tr("Accept &all suggestions"), self._changer("accept")),
            action(self, tr("Ask me what &matters next"), self._ask_next, "Ctrl+J"),
            action(self, tr("&Finish it for me…"), self._finish, "Ctrl+Shift+F"),
            workspace.instance_bar.menu.menuAction(),
            action(self, tr("S&earch"), workspace.search.setFocus, keys.Find),
            action(self, tr("&Next step"), lambda: workspace.turn(1), "Ctrl+PgDown"),
            action(self, tr("&Previous step"), lambda: workspace.turn(-1), "Ctrl+PgUp"),
        ]
        for button in (self.undo, self.redo, self.reset, self.ask_next, self.accept_all, self.finish):
            button.setEnabled(False)

    def _changer(self, method: str) -> Callable[[], None]:
        return lambda: self.session.change(lambda configurator: getattr(configurator, method)())

    def open(self, path: Path, model: Path | None = None, bound: int = limits.USUAL_BOUND) -> None:
        """A knowledge base that cannot be opened leaves the present configuration as it is."""

        def make(progress: Progress) -> _Opened:
            from engine.configuring.opening import open_product

            return open_product(path, model, progress, bound=bound)

        def refuse(error: Exception) -> None:
            mendable = isinstance(error, InputError) and path.suffix.lower() == ".toml" and path.is_file()
            mend = (tr("Mend it in the editor"), lambda: self.editor_wanted.emit(path)) if mendable else None
            self.banner.say(message_for(error), "error", mend)

        if self.office.filing.may_discard():
            self._replace(make, refuse)

    def follow(self, kb: KnowledgeBase, model: Path | None = None) -> None:
        """Takes over an edited knowledge base, with the choices that still fit."""
        from engine.configuring.opening import carried_over, is_same_product

        old = self.session.configurator
        if old and not is_same_product(old.kb, kb):
            if not self.office.filing.may_discard():
                return
            old = None

        self._replace(partial(carried_over, old, kb, model), self._lag_behind, goes_on=old is not None)

    def revert(self) -> None:
        """Goes back to the product as its file has it, once edits of it were given up."""

        def make(progress: Progress) -> _Opened:
            from engine.configuring.opening import carried_over
            from engine.formats.files import load_knowledge_base

            assert path
            return carried_over(old, load_knowledge_base(path), None, progress)

        if (old := self.session.configurator) and (path := old.kb.path):
            self._replace(make, self._lag_behind, goes_on=True)

    def _lag_behind(self, error: Exception) -> None:
        self.banner.say(
            tr(
                "This tab still shows the product before the edit. {message_for}",
                message_for=message_for(error),
            ),
            "warning",
        )

    def _replace(
        self,
        make: Callable[[Progress], _Opened],
        refuse: Callable[[Exception], None],
        *,
        goes_on: bool = False,
    ) -> None:
        notes: list[str] = []

        def noting(progress: Progress) -> "Configurator":
            configurator, notes[:] = make(progress)
            return configurator

        self.session.replace(noting, lambda: self._say(notes), refuse, goes_on=goes_on)

    def _say(self, notes: list[str]) -> None:
        kb, offer = self.session.state.kb if self.session.state else None, None
        if kb and (path := kb.path) and (bound := kb.bound):
            offer = tr(SET_THE_BOUND), lambda: BoundDialog(self, bound, partial(self.open, path, None)).open()
        if notes:
            self.banner.say("\n".join(notes), "warning", offer)

    def use_model(self, path: Path) -> None:
        def attach(configurator: "Configurator") -> list[str]:
            from engine.configuring.opening import attach_model

            return attach_model(configurator, path)

        def done(notes: list[str]) -> None:
            self.banner.say(tr("Suggestions now come from {name}.", name=path.name), "good")
            self._say(notes)
            self.model_attached.emit(path)

        if self.session.state is None and not self.session.runner.busy:
            self.banner.say(tr("Open a knowledge base first, and then its recommender."), "warning")
        self.session.change(attach, done)

    def may_close(self) -> bool:
        return self.office.filing.may_discard()

    def _ask_for_model(self) -> None:
        if path := ask_to_open(self, tr("Use a recommender"), tr("Recommenders (*.onnx)")):
            self.use_model(path)

    def _ask_next(self) -> None:
        self.session.ask(
            lambda configurator: configurator.next_question(), lambda name: self.workspace.visit(name or "")
        )

    def _finish(self) -> None:
        def show(_: object) -> None:
            if (state := self.session.state) and not state.is_complete:
                FinishDialog(self, self.session, state).open()

        self.session.ask(bool, show)  # once the changes before it are made

    def _follow_runner(self, busy: bool) -> None:
        self._waiting.setText(tr("Opening the product…") if busy else tr("No product is open"))

    def _follow(self) -> None:
        if (state := self.session.state) is None:
            return
        self._pages.setCurrentIndex(1)
        self._product.setText(
            self._product.fontMetrics().elidedText(state.kb.title, Qt.TextElideMode.ElideRight, 360)
        )
        self._product.setToolTip(tip(state.kb.product.description))
        remaining = int(state.is_open.sum())
        still_open = remaining + len(state.configuration.missing_texts)
        status = (
            plural("{count:,} option open", "{count:,} options open", still_open)
            if still_open
            else tr("Complete and valid")
        )
        source = (
            tr("suggestions from synthetic orders") * state.is_example
            if state.has_model
            else tr("no recommender")
        )
        self._status.setText(" · ".join(filter(None, (status, source))))
        self.undo.setEnabled(state.can_undo)
        self.redo.setEnabled(state.can_redo)
        self.reset.setEnabled(bool(state.configuration.entries))
        self.finish.setEnabled(bool(remaining))
        for button in (self.ask_next, self.accept_all):
            button.setEnabled(bool(state.suggestions))
        self.ask_next.setVisible(state.has_model)
        self.accept_all.setVisible(state.has_model or bool(state.kb.defaults))
