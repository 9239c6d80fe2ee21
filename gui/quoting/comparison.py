"""Two or three offers side by side."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.offers.comparing import MOST_COMPARED, differences
from engine.offers.quote import Quote
from engine.offers.saving.file_format import read_offer
from gui.controls import STRETCH, Banner, Button, label, row
from gui.dialogs import Dialog, ResultTable
from gui.quoting.filing import OFFERS
from gui.tab import ask_to_open
from gui.tasks import TaskRunner


class ComparisonDialog(Dialog):
    def __init__(
        self, parent: QWidget, own: Quote, others: Sequence[tuple[str, Quote]], folder: Path | None
    ) -> None:
        super().__init__(parent, tr("Compare offers"), 900, 580)
        self._own, self._others, self._folder = own, list(others), folder
        self.banner, self.grid, self._runner = Banner(), ResultTable(tr("Differences")), TaskRunner(self)
        self._summary = label(role="muted", wrap=True)
        self.pickers = [QComboBox() for _ in range(MOST_COMPARED - 1)]
        for picker in self.pickers:
            picker.setAccessibleName(tr("Offer to compare"))
            picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            picker.setMinimumContentsLength(26)
            picker.addItems([tr("Nothing"), *(title for title, _ in others)])
        self.pickers[0].setCurrentIndex(int(bool(others)))
        for picker in self.pickers:
            picker.currentIndexChanged.connect(self._compare)
        self.add = Button(tr("Add a saved offer…"), self._ask, icon="plus")
        close = Button(tr("Close"), self.accept, role="primary")
        choosers = row(label(tr("This offer, and")), *self.pickers, STRETCH, self.add)
        parts = (choosers, self.banner, self.grid, row(self._summary, close))
        parts[-1].setStretch(0, 1)
        self.arrange(tr("Compare offers"), *parts, default=close)
        self._runner.failed.connect(self.banner.error)
        self.finished.connect(self._runner.close)
        self._compare()

    def _ask(self) -> None:
        if path := ask_to_open(self, tr("Compare with"), tr(OFFERS), self._folder):
            self.banner.clear()
            self._runner.run(lambda _: _last_quote(path), lambda quote: self._take(path.stem, quote))

    def _take(self, title: str, quote: Quote) -> None:
        self._others.append((title, quote))
        for picker in self.pickers:
            picker.addItem(title)
        free = next((picker for picker in self.pickers if not picker.currentIndex()), self.pickers[-1])
        free.setCurrentIndex(len(self._others))

    def _compare(self) -> None:
        picked = [self._others[picker.currentIndex() - 1] for picker in self.pickers if picker.currentIndex()]
        rows = differences([self._own, *(quote for _, quote in picked)]) if picked else []
        has_total = bool(rows) and any(quote.is_priced for quote in (self._own, *(q for _, q in picked)))
        count = len(rows) - has_total
        self.grid.fill(
            [(tr("Differs in"), 4), (tr("This offer"), 5), *((title, 5) for title, _ in picked)],
            [(each.subject, *map(str, each.entries)) for each in rows],
            ["strong"] * has_total + [""] * count,
        )
        figures = " " + tr("Figures in brackets are against this offer.") if has_total else ""
        found = (
            plural("{count:,} difference.", "{count:,} differences.", count) + figures
            if count
            else tr("They do not differ.")
        )
        self._summary.setText(
            found if picked else tr("Add a saved offer, or duplicate this one and change it.")
        )


def _last_quote(path: Path) -> Quote:
    if not (quotes := read_offer(path).quotes):
        raise InputError(tr("this offer holds no quote"), file=path, mend=tr("Open it and save it."))
    return quotes[-1]
