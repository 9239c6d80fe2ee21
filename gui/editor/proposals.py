"""Rules from history: each is accepted or dismissed."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from engine.base.messages import figure, later, plural, tr
from engine.base.progress import Progress
from engine.editing.draft import Item
from engine.editing.edits import Add, Derived
from engine.editing.impact import has_history
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.history import HistorySource, read_history
from gui.controls import BusyBar, Button, column, label, row
from gui.dialogs import ResultTable
from gui.editor.checks import Checks
from gui.editor.session import EditorSession
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from engine.editing.mining import Dismissal, Proposal

_PURPOSE = later(
    "Nearly all past orders obey these, and no rule demands them yet. Each may be a "
    "forgotten rule, or only a habit of your customers: accept those that could not be "
    "built otherwise."
)
_COLUMNS = (
    (later("Proposed rule"), 11),
    (later("Orders that obey"), 3),
    (later("Exceptions"), 2),
    (later("Exceptions by chance"), 4),
)


class _Found(NamedTuple):
    kb: KnowledgeBase
    proposals: list["Proposal"]
    dismissed: set["Dismissal"]
    orders: int


def _mined(kb: KnowledgeBase, progress: Progress) -> _Found:
    from engine.editing.mining import dismissals, proposals_for

    progress.report(tr("Reading the history"))
    orders, dismissed = read_history(kb, HistorySource()).orders, dismissals(kb)
    return _Found(kb, proposals_for(kb, orders, dismissed, progress), dismissed, orders.total)


class ProposalsPage(QFrame):
    """Works only while it is on show."""

    history_wanted = Signal()

    def __init__(self, session: EditorSession, checks: Checks) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._checks = session, checks
        self._found: _Found | None = None
        self._is_stale = True
        self.runner = TaskRunner(self)
        self.table, self.status = ResultTable(tr("Proposed rules")), label(wrap=True)
        self.accept = Button(tr("Accept as a rule"), self._accept, icon="check", role="primary")
        self.dismiss = Button(tr("Dismiss"), self._dismiss, hint=tr("Do not propose this again"))
        self.recall = Button("", self._recall, role="flat")
        self.choose = Button(tr("Choose the history…"), self.history_wanted.emit, icon="folder")
        buttons = row(self.status, self.choose, self.recall, self.dismiss, self.accept)
        buttons.setStretch(0, 1)
        top = label(tr("Rules from history"), "title"), label(tr(_PURPOSE), "muted", wrap=True)
        self.setLayout(column(*top, buttons, self.table, BusyBar(self.runner), spacing=10, margin=16))
        self.runner.failed.connect(self._show_none)
        self.runner.cancelled.connect(lambda: self._show_none(tr("Cancelled.")))
        checks.compiled.connect(self._outdate)
        session.replaced.connect(lambda: self._show_none(""))
        self._show_none("")

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._outdate()

    def _outdate(self) -> None:
        self.runner.drop("mine")
        self._is_stale, kb = not self.isVisible(), self._checks.latest.kb
        if self._is_stale:
            self._show_none("")
        elif kb is None:
            self._show_none(tr("Mend the errors first.") if self._checks.latest.problems else "")
        elif not has_history(kb):
            self._show_none(tr("This product has no order history yet."))
            self.choose.show()
        else:
            self.choose.hide()
            self.status.setText(tr("Searching the orders…"))
            self.runner.run(lambda progress: _mined(kb, progress), self._show, key="mine")

    def _show_none(self, why: str) -> None:
        self._found = None
        self.status.setText(why)
        self.table.fill([(tr(title), width) for title, width in _COLUMNS], [])
        for button in (self.recall, self.choose):
            button.hide()
        for button in (self.accept, self.dismiss):
            button.setEnabled(False)

    def _show(self, found: _Found) -> None:
        self._found, place = found, max(self.table.currentIndex().row(), 0)
        rows = [
            (
                each.sentence(found.kb),
                figure(each.support, ","),
                figure(each.exceptions, ","),
                figure(each.expected, ",.0f"),
            )
            for each in found.proposals
        ]
        self.table.fill([(tr(title), width) for title, width in _COLUMNS], rows)
        self.table.selectRow(min(place, len(rows) - 1))
        count = plural("{count:,} proposal", "{count:,} proposals", len(rows)) if rows else tr("No proposals")
        self.status.setText(
            plural(
                "{number} from {count:,} order.",
                "{number} from {count:,} orders.",
                found.orders,
                number=count,
            )
        )
        self.recall.setText(tr("Bring back {count:,} dismissed", count=len(found.dismissed)))
        self.recall.setVisible(bool(found.dismissed))
        for button in (self.accept, self.dismiss):
            button.setEnabled(bool(rows))

    def _accept(self) -> None:
        if (found := self._found) and (place := self.table.currentIndex().row()) >= 0:
            proposal = found.proposals.pop(place)
            keys = {"text": proposal.sentence(found.kb), "expression": proposal.expression(found.kb)}
            edit = Derived(lambda draft: Add(Item("rules", draft.free_id("rules", "from_history")), keys))
            self.runner.drop("mine")
            told = partial(self._session.told.emit, tr("Added the rule: {text}", text=keys["text"]), "good")
            self._session.edit(edit, tr("accepting a rule"), slow=True, then=told)
            self._show(found)

    def _dismiss(self) -> None:
        if (found := self._found) and (place := self.table.currentIndex().row()) >= 0:
            proposal = found.proposals.pop(place)
            found.dismissed.add((proposal.given, proposal.then, proposal.excluded))
            self._keep(found)
            self._show(found)

    def _recall(self) -> None:
        if found := self._found:
            found.dismissed.clear()
            self._keep(found)
            self._outdate()

    def _keep(self, found: _Found) -> None:
        from engine.editing.mining import keep_dismissals

        dismissed = set(found.dismissed)
        self.runner.drop("mine")
        self.runner.run(lambda _: keep_dismissals(found.kb, dismissed), lambda _: None)
