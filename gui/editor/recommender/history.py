"""The card that shows the current model, the order history, and how that fits the rules."""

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
        self.recency = QComboBox()
        self.recency.setAccessibleName(tr("Weight of older orders"))
        self.recency.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.recency.activated.connect(lambda: self.examine(self._kb))
        self.recency.hide()
        content = column(
            label(tr("Current model"), "heading"),
            self.model,
            label(),
            row(label(tr("Order history"), "heading"), STRETCH, self.choose),
            self.recency,
            self.fault,
            self.fit,
            STRETCH,
        )
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scrolled.setWidget(panel(content, ""))
        self.setLayout(column(scrolled, BusyBar(self.runner), margin=14))

    @property
    def source(self) -> HistorySource:
        return HistorySource(date_column=self.recency.currentData() or "")

    def examine(self, kb: KnowledgeBase | None) -> None:
        if kb and self._kb and kb.history_path != self._kb.history_path:
            self.recency.clear()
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
        chosen = self.recency.currentData()
        self.recency.clear()
        self.recency.addItem(tr("All orders weigh the same"), "")
        date_columns = history.fit.date_columns if history.fit else ()
        for name in date_columns:
            self.recency.addItem(tr("Recent orders weigh more, by “{name}”", name=name), name)
        self.recency.setCurrentIndex(max(0, self.recency.findData(chosen)))
        self.recency.setVisible(bool(date_columns))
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
                self, kind, path, lambda found: self.chosen.emit(path, found.options), options
            ).open()
