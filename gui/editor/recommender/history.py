"""The card that shows the current model, the order history, and how that fits the rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QLabel, QScrollArea

from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.history import HistorySource, OrderTable
from engine.tables.options import AS_FOUND
from gui.controls import STRETCH, Banner, BusyBar, Button, column, label, panel, row
from gui.importing.dialog import ImportDialog
from gui.tab import TABLES, ask_to_open
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from engine.recommending.status import HistoryStatus

_TABLES = later("Order tables ({suffixes});;All files (*)")
_NO_HISTORY = later("Choose a table with a column for each variable and a row for each past order.")


def _paragraphs(sentences: list[str]) -> str:
    return "".join(f"\n•{s[1:]}" if s.startswith("  ") else f"\n\n{s}" for s in sentences).strip()


def _text() -> QLabel:
    text = label(wrap=True)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return text


class ColumnChoice(QComboBox):
    """Says which column gives the orders' dates or customers: the one that is found, another, or none."""

    def __init__(self, name: str, none: str, by_column: str) -> None:
        super().__init__()
        self._none, self._by_column = none, by_column
        self.column: str | None = None  # None until the user chooses, and then "" for no column
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda: setattr(self, "column", self.currentData()))
        self.hide()

    def offer(self, used: str, others: Iterable[str]) -> None:
        self.clear()
        self.addItem(self._none, "")
        for name in sorted({used, self.column or "", *others} - {""}):
            self.addItem(tr(self._by_column, name=name), name)
        self.setCurrentIndex(self.findData(used or self.column or ""))
        self.setVisible(self.count() > 1)


class HistoryCard(QFrame):
    chosen = Signal(object, object)  # a Path, and how it is to be read
    checked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.usable = False
        self.runner = TaskRunner(self)
        self._kb: KnowledgeBase | None = None
        self.choose = Button(
            tr("Choose…"), self._ask, icon="folder", hint=tr("Choose the table of past orders")
        )
        self.model, self.fit, self.fault = _text(), _text(), Banner()
        self.runner.failed.connect(self.fault.error)
        self.recency = ColumnChoice(tr("Column of dates"), tr("Without dates"), later("Dates from “{name}”"))
        self.customers = ColumnChoice(
            tr("Column of customers"), tr("Without customers"), later("Customers from “{name}”")
        )
        for choice in (self.recency, self.customers):
            choice.activated.connect(lambda: self.examine(self._kb))
        content = column(
            label(tr("Current model"), "heading"),
            self.model,
            label(),
            row(label(tr("Order history"), "heading"), STRETCH, self.choose),
            self.recency,
            self.customers,
            self.fault,
            self.fit,
            STRETCH,
        )
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setAccessibleName(tr("The model and its history"))
        scrolled.setProperty("role", "reading")
        scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scrolled.setWidget(panel(content, ""))
        self.setLayout(column(scrolled, BusyBar(self.runner), margin=14))

    @property
    def source(self) -> HistorySource:
        dates, customers = self.recency.column, self.customers.column
        return HistorySource(
            date_column=dates or "",
            with_dates=dates != "",
            customer_column=customers or "",
            with_customers=customers != "",
        )

    def examine(self, kb: KnowledgeBase | None) -> None:
        if kb and self._kb and kb.history_path != self._kb.history_path:
            self.recency.column = self.customers.column = None
        self._kb = kb or self._kb
        self.choose.setEnabled(kb is not None)
        if kb is None:
            self.runner.drop("examine")
            return
        source = self.source

        def work(progress: Progress) -> tuple[list[str], "HistoryStatus"]:
            from engine.recommending.status import history_standing, model_standing

            return model_standing(kb), history_standing(kb, source, progress)

        self.runner.run(work, lambda found: self._show(*found), key="examine")

    def _show(self, model: list[str], history: "HistoryStatus") -> None:
        self.usable = history.fit is not None
        self.model.setText(_paragraphs(model))
        self.fit.setText(_paragraphs(history.fit.sentences()) if history.fit else tr(_NO_HISTORY))
        self.fault.error(history.fault) if history.fault else self.fault.clear()
        fit = history.fit
        self.recency.offer(fit.date_column if fit else "", fit.date_columns if fit else ())
        others = set(fit.unknown_columns) - set(fit.date_columns) if fit else ()
        self.customers.offer(fit.customer_column if fit else "", others)
        self.checked.emit()

    def _ask(self) -> None:
        near = self._kb and (self._kb.history_path or self._kb.path)
        if path := ask_to_open(
            self,
            tr("Choose the order history"),
            tr(_TABLES, suffixes=TABLES),
            Path(near).parent if near else None,
        ):
            self.preview(path)

    def preview(self, path: Path) -> None:
        """The product's own history is shown as it is read now."""
        if kb := self._kb:
            is_own = kb.history_path is not None and kb.history_path.resolve() == path.resolve()
            options = kb.product.history_options if is_own else AS_FOUND
            kind = OrderTable(kb, HistorySource(path))
            ImportDialog(
                self,
                kind,
                path,
                lambda found: self.chosen.emit(path, found.options),
                options,
                without_role=later("No option"),
            ).open()
