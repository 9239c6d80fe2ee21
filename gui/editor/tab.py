"""The Knowledge base tab: its pages, and what it tells the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QTabBar

from engine.base.messages import later, tr
from engine.editing import working_copy
from engine.editing.draft import PRODUCT, Item
from engine.editing.edits import Set
from engine.editing.values import worded
from engine.editing.working_copy import WorkingCopy
from engine.formats.starter.building import Starter, StarterTable
from engine.tables.importing import Reading
from engine.tables.options import TableOptions
from gui.controls import Banner, BusyBar, Button, ShortLabel, action, caption, column, label, row, tip
from gui.dialogs import asked
from gui.editor.checks import Checks
from gui.editor.components import ComponentLinks
from gui.editor.filing import KnowledgeBaseFiling
from gui.editor.findings import FindingsCard
from gui.editor.impact import ImpactCard
from gui.editor.model_page import ModelPage
from gui.editor.proposals import ProposalsPage
from gui.editor.recommender.panel import RecommenderPanel
from gui.editor.recovery import RecoveryOffer
from gui.editor.session import EditorSession
from gui.editor.source import SourcePage
from gui.editor.starting import ask_for_table
from gui.importing.dialog import ImportDialog
from gui.notices import Notices
from gui.tab import Tab

MODEL, SOURCE, PROPOSALS, RECOMMENDER = range(4)
_PAGES = (later("Model"), later("Source"), later("Rules from history"), later("Recommender"))


class EditorTab(Tab):
    compiled = Signal(object)  # a KnowledgeBase, after an edit that compiles
    model_adopted = Signal(object)  # its path

    def __init__(self) -> None:
        super().__init__()
        self.session = session = EditorSession(self)
        self.checks = checks = Checks(session)
        self.banner, self.recovery = Banner(), RecoveryOffer()
        self.filing = KnowledgeBaseFiling(self, session, checks, self.banner)
        self.components = ComponentLinks(session, checks, self.banner, self.open)
        self.model, self.source = ModelPage(session), SourcePage(session, checks)
        self.proposals, self.recommender = ProposalsPage(session, checks), RecommenderPanel()
        self.findings, self.impact = FindingsCard(session, checks), ImpactCard(session, checks)
        self._followed: object = None  # the draft and file that the Configure tab has already
        self._refusal = ""
        self._make_actions()
        self._arrange()
        session.told.connect(self.banner.say)
        session.refused.connect(self._refuse)
        session.edited.connect(self._forget_refusal)
        session.changed.connect(self._follow)
        session.visited.connect(self._visit)
        checks.compiled.connect(self._announce)
        self.components.whole_changed.connect(self.compiled)
        checks.compiled.connect(self._follow)
        self.pages.currentChanged.connect(self._turn)
        self.findings.marked.connect(self.model.outline.mark)
        self.model.source_wanted.connect(lambda: self.pages.setCurrentIndex(SOURCE))
        self.model.orders_wanted.connect(self._ask_for_orders)
        self.proposals.history_wanted.connect(lambda: self.pages.setCurrentIndex(RECOMMENDER))
        self.recommender.history_chosen.connect(self._use_history)
        self.recommender.model_adopted.connect(self._adopt)
        self.recommender.save_wanted.connect(self.filing.save)
        self.recovery.accepted.connect(self._restore)
        self._follow()

    def _make_actions(self) -> None:
        keys = QKeySequence.StandardKey
        self.file_actions = [
            action(self, tr("&New product"), self.new, keys.New),
            action(self, tr("New product from or&ders…"), self._ask_for_orders),
            action(self, tr("&Save"), self.filing.save, keys.Save),
            action(self, tr("Save &as…"), partial(self.filing.save, True), "Ctrl+Shift+S"),
        ]
        self.edit_actions = [
            action(self, tr("&Undo"), self.session.undo, keys.Undo),
            action(self, tr("&Redo"), self.session.redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            action(self, tr("S&earch"), self._search, keys.Find),
            *self.model.additions,
            action(self, tr("&Next page"), partial(self._leaf, 1), "Ctrl+PgDown"),
            action(self, tr("&Previous page"), partial(self._leaf, -1), "Ctrl+PgUp"),
        ]

    def _arrange(self) -> None:
        self._title, self.status = label(role="title"), ShortLabel("muted")
        self.pages = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.pages.setObjectName("segments")
        self.pages.setAccessibleName(tr("Pages"))
        self.undo = Button("", self.session.undo, icon="undo", role="flat", hint=tr("Undo"))
        self.redo = Button("", self.session.redo, icon="redo", role="flat", hint=tr("Redo"))
        self.start = Button(tr("New"), lambda: None, icon="document")
        self.save = Button(tr("Save"), self.filing.save, icon="save", role="primary", keys="Ctrl+S")
        menu = QMenu(self)
        menu.addActions(self.file_actions[:2])
        self.start.setMenu(menu)
        self.start.setProperty("menu", True)
        header = row(self._title, self.status, self.pages, self.undo, self.redo, self.start, self.save)
        header.setStretch(1, 1)
        header.insertSpacing(3, 16)
        self._stack = QStackedWidget()
        self._side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        self._side.setObjectName("editor-side")
        self._side.setMinimumWidth(240)
        columns = QSplitter(childrenCollapsible=False, handleWidth=10)
        columns.setObjectName("editor-columns")
        layout = column(header, columns, spacing=10, margin=12)
        layout.setStretchFactor(columns, 1)
        # From the outside in, since Qt styles a widget and all in it anew whenever it gets another parent.
        self.setLayout(layout)
        for splitter, parts, sizes in (
            (columns, (self._stack, self._side), [946, 300]),
            (self._side, (self.findings, self.impact), [640, 360]),
        ):
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes(sizes)
        columns.setStretchFactor(0, 1)
        pages = (self.model, self.source, self.proposals, self.recommender)
        for title, page in zip(_PAGES, pages, strict=True):
            self.pages.addTab(tr(title))
            self._stack.addWidget(page)
        bars = BusyBar(self.filing.runner), BusyBar(self.session.runner)
        Notices(self, self.recovery, self.banner, *bars)

    def open(self, path: Path) -> None:
        self._replace(path.name, partial(working_copy.opened, path))

    def new(self) -> None:
        self._replace("", working_copy.empty)

    def follow(self, path: Path) -> None:
        """Shows the product that the Configure tab shows, unless there is unsaved work."""

        def note() -> None:
            self._followed = self.session.draft, self.session.copy.home.path

        if path.absolute() in (self.session.copy.home.path, self.components.whole):
            return
        if self.session.copy.is_modified or self.recommender.is_training:
            text = tr(
                "The Configure tab shows {name}. This tab keeps your work on {other_name}.",
                name=path.name,
                other_name=self.filing.name,
            )
            self.banner.say(
                text, action=(caption(tr("Edit {name}", name=path.name)), partial(self.open, path))
            )
        else:
            self.filing.load(path.name, partial(working_copy.opened, path), note)

    def _replace(
        self, name: str, make: Callable[[], WorkingCopy], then: Callable[[], object] | None = None
    ) -> None:
        def done() -> None:
            self.pages.setCurrentIndex(MODEL)
            if then:
                then()

        if self.may_close():
            self.filing.load(name, make, done)

    def _restore(self, spare: Path) -> None:
        def done() -> None:
            if copy := self.recovery.hand_over():
                self.filing.spare.take_over(copy)
            self.filing.look_at_file()

        self._replace(tr("the unsaved work"), partial(working_copy.recovered, spare), done)

    def _ask_for_orders(self) -> None:
        if path := ask_for_table(self, tr("Start from a table of orders")):
            self.start_from_orders(path)

    def start_from_orders(self, path: Path) -> None:
        def take(reading: Reading[Starter]) -> None:
            self._replace(path.name, partial(working_copy.from_starter, reading.taken().kb))

        ImportDialog(self, StarterTable(), path, take, without_role=later("No option")).open()

    def may_close(self) -> bool:
        if self.recommender.is_training:
            if not asked(self, tr("Stop the training?"), tr("The current model stays as it is."), tr("Stop")):
                return False
            self.recommender.runner.cancel()
        return self.filing.may_discard()

    def shut_down(self) -> None:
        self.filing.close()
        self.recovery.postpone()
        super().shut_down()

    def _follow(self) -> None:
        copy = self.session.copy
        title, path = str(worded(copy.draft.field(PRODUCT, "name")) or ""), copy.home.path
        title = title or (path.stem if path else tr("New product"))
        self._title.setText(self._title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 300))
        origin = (
            path.name
            if path and copy.home.can_be_saved
            else tr("a copy of {name}", name=path.name)
            if path
            else ""
        )
        orders = tr("synthetic orders") * bool((kb := self.checks.latest.kb) and kb.has_synthetic_orders)
        self.status.setText(
            " · ".join(filter(None, (tr("unsaved changes") * copy.is_modified, orders, origin)))
        )
        self.status.setToolTip(tip(str(path or "")))
        self.save.setText(tr("Save") if copy.home.can_be_saved else tr("Save as…"))
        self.save.setEnabled(copy.is_modified or not copy.home.can_be_saved)
        for verb, steps, button, entry in (
            (tr("Undo"), copy.done, self.undo, self.edit_actions[0]),
            (tr("Redo"), copy.undone, self.redo, self.edit_actions[1]),
        ):
            text = f"{verb} {steps[-1].what[:60]}" if steps else verb
            button.setEnabled(bool(steps))
            button.setToolTip(tip(text))
            entry.setEnabled(bool(steps))
            entry.setText(f"&{caption(text)}")

    def _refuse(self, text: str) -> None:
        self._refusal = text
        self.banner.error(text)

    def _forget_refusal(self) -> None:
        if self.banner.text() == self._refusal:
            self.banner.clear()

    def _announce(self) -> None:
        checked, home = self.checks.latest, self.session.copy.home
        self.recommender.show_product(checked.kb, home.path if home.can_be_saved else None)
        if checked.kb and self._followed != (checked.draft, home.path) and not self.components.whole:
            self._followed = checked.draft, home.path
            self.compiled.emit(checked.kb)
        is_untouched = not (self.session.copy.done or self.session.copy.undone)
        if is_untouched and checked.problems and checked.problems[0].item is None:
            self._visit(checked.problems[0].error.line or 1)

    def _use_history(self, path: Path, options: TableOptions) -> None:
        self._name_file("history", path, history_options=options.stated or None)

    def _name_file(self, key: str, path: Path, **more: object) -> None:
        written = working_copy.path_from(self.session.copy.home, path)
        self.session.edit(Set({PRODUCT: {key: written, **more}}), tr("choosing the {key}", key=key), PRODUCT)
        self.checks.hurry()

    def _adopt(self, path: Path) -> None:
        """If nothing else is unsaved, the file is saved too: or the next start would use the old model."""
        was_saved = not self.session.copy.is_modified
        self._name_file("model", path)
        self.model_adopted.emit(path)
        if was_saved and self.session.copy.is_modified:
            self.filing.save()

    def _visit(self, place: Item | int) -> None:
        if isinstance(place, int):
            self.pages.setCurrentIndex(SOURCE)
            self.source.go_to(place)
            self.source.setFocus()
        elif self.pages.currentIndex() == SOURCE:
            self.model.visit(place)
            self.source.go_to(self.session.draft.line_of(place))
        else:
            self.pages.setCurrentIndex(MODEL)
            self.model.visit(place)
            if problem := next((each for each in self.checks.latest.problems if each.item == place), None):
                self.model.form.reveal(problem.error.line or 0)

    def _search(self) -> None:
        self.pages.setCurrentIndex(MODEL)
        self.model.search.setFocus()
        self.model.search.selectAll()

    def _leaf(self, step: int) -> None:
        self.pages.setCurrentIndex((self.pages.currentIndex() + step) % len(_PAGES))

    def _turn(self, page: int) -> None:
        if page == SOURCE:
            self.source.go_to(self.session.draft.line_of(self.model.item))
        self._stack.setCurrentIndex(page)
        self._side.setVisible(page != RECOMMENDER)
