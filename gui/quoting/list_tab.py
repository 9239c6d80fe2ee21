"""The All offers tab: what the offers folder holds, to search, sort, open and mark."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from engine.base.messages import plural, tr
from engine.base.progress import Progress
from engine.offers.folder import Entry, list_offers, matching, offers_folder
from engine.offers.offer import Status
from engine.offers.winning import Won, mark_file
from engine.text.dates import day_text
from engine.text.wording import capitalised
from gui import theme
from gui.controls import Banner, BusyBar, Button, DropList, ShortLabel, action, column, row
from gui.notices import Notices
from gui.quoting.listing import Cell, Heading, Listing
from gui.quoting.office import Office, menu_button
from gui.quoting.sending import marked_text, may_record_orders
from gui.tab import Tab
from gui.tasks import TaskRunner

_TONES = {Status.DRAFT: "muted", Status.SENT: "text", Status.WON: "good", Status.LOST: "muted"}
_ORDERS: tuple[Callable[[Entry], Any], ...] = (
    lambda entry: entry.number or entry.path.stem,
    lambda entry: entry.customer.casefold(),
    lambda entry: entry.reference.casefold(),
    lambda entry: (entry.day or date.min, entry.number),
    lambda entry: (entry.currency, entry.total or Decimal(0)),
    lambda entry: list(Status).index(entry.status),
)
_DATE = 3


def _cell(entry: Entry, column: int) -> Cell:
    match column:
        case 0:
            return Cell(entry.number or entry.path.stem)
        case 1:
            return Cell(entry.fault, "danger") if entry.fault else Cell(entry.customer)
        case 2:
            return Cell(entry.reference, "muted")
        case 3:
            return Cell(day_text(entry.day, "medium") if entry.day else "")
        case 4:
            return Cell(entry.total_text)
    return Cell("" if entry.fault else capitalised(tr(entry.status)), _TONES[entry.status])


class OfferListTab(Tab):
    open_wanted = Signal(Path)

    def __init__(self, office: Office) -> None:
        super().__init__()
        self._office, self.runner, self.banner = office, TaskRunner(self), Banner()
        self._entries: list[Entry] = []
        self.search = QLineEdit(
            placeholderText=tr("Search number, customer or reference"), clearButtonEnabled=True
        )
        self.search.setAccessibleName(tr("Search"))
        self.search.addAction(
            theme.icon("search", theme.LIGHT.muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self.search.setFixedWidth(340)
        self.status = DropList(tr("Status"), [tr("Any status"), *(capitalised(tr(each)) for each in Status)])
        self.count, self._folder = ShortLabel("muted"), ShortLabel("muted")
        headings = [
            *(Heading(tr("Number"), 170), Heading(tr("Customer")), Heading(tr("Reference"))),
            *(Heading(tr("Date"), 130), Heading(tr("Total"), 220, True), Heading(tr("Status"), 130)),
        ]
        self.offers = Listing(tr("All offers"), headings, _cell)
        header = self.offers.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicator(_DATE, Qt.SortOrder.DescendingOrder)
        self.statuses, sorting = QMenu(tr("&Mark as"), self), QMenu(tr("&Sort by"), self)
        for status in Status:
            self.statuses.addAction(action(self, capitalised(tr(status)), partial(self._mark, status)))
        for number, heading in enumerate(headings):
            sorting.addAction(action(self, heading.title, partial(self._sort_by, number)))
        self.file_actions = [action(self, tr("&Your company…"), office.edit_company)]
        self.edit_actions = [
            action(self, tr("S&earch"), self.search.setFocus, QKeySequence.StandardKey.Find),
            action(self, tr("&Refresh"), self.refresh, "F5"),
            sorting.menuAction(),
            self.statuses.menuAction(),
        ]
        self.mark, self.open_offer = (
            menu_button(tr("Mark as"), self.statuses),
            Button(tr("Open"), self._open, role="primary"),
        )
        top = row(self.search, self.status, self.count, self.mark, self.open_offer)
        top.setStretch(2, 1)
        self.setLayout(column(top, self.offers, self._folder, spacing=10, margin=12))
        Notices(self, self.banner, BusyBar(self.runner))

        self.runner.failed.connect(self.banner.error)
        office.session.told.connect(lambda text, kind: self.banner.say(text * self.isVisible(), kind))
        office.filing.written.connect(self.refresh)
        for signal in (self.search.textChanged, self.status.currentIndexChanged, header.sortIndicatorChanged):
            signal.connect(lambda: self._show(keeps_row=False))
        self.search.returnPressed.connect(self.offers.setFocus)
        self.offers.opened.connect(self._open)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.banner.clear()
        self.search.setFocus()
        self.refresh()

    def refresh(self) -> None:
        def work(progress: Progress) -> tuple[Path, list[Entry]]:
            entries = list_offers(folder := offers_folder(), progress)
            matching(entries, " ".join(Status))  # prepares their words here, for the first letter typed
            return folder, entries

        def done(found: tuple[Path, list[Entry]]) -> None:
            folder, self._entries = found
            self._folder.setText(tr("In {folder}. File ▸ Your company sets another folder.", folder=folder))
            self._show(keeps_row=True)

        if self.isVisible():
            self.runner.run(work, done, key="list")

    def _sort_by(self, column: int) -> None:
        """Again by the same column turns the order round."""
        header, orders = self.offers.horizontalHeader(), Qt.SortOrder
        is_again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (
            column,
            orders.AscendingOrder,
        )
        header.setSortIndicator(column, orders.DescendingOrder if is_again else orders.AscendingOrder)

    def _show(self, *, keeps_row: bool) -> None:
        header, wanted = self.offers.horizontalHeader(), [None, *Status][self.status.currentIndex()]
        found = [
            entry for entry in matching(self._entries, self.search.text()) if wanted in (None, entry.status)
        ]
        found.sort(
            key=_ORDERS[header.sortIndicatorSection()],
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        was = self.offers.current.path if keeps_row and self.offers.current else None
        self.offers.fill(
            found, next((n for n, entry in enumerate(found) if entry.path == was), 0) if was else 0
        )
        total = len(self._entries)
        text = (
            plural("{count:,} offer", "{count:,} offers", total)
            if total
            else tr("Offers appear here once they are saved.")
        )
        self.count.setText(
            text if len(found) == total else tr("{found:,} of {offers}", found=len(found), offers=text)
        )
        for button in (self.mark, self.open_offer):
            button.setEnabled(bool(found))

    def _open(self) -> None:
        if entry := self.offers.current:
            self.open_wanted.emit(entry.path)

    def _mark(self, status: Status) -> None:
        def done(won: Won | None) -> None:
            self.banner.say(*marked_text(status, won))
            self.refresh()

        if (entry := self.offers.current) is None:
            return
        if entry.path == self._office.filing.path:
            self._office.sending.mark(status)
        elif status is not Status.WON or may_record_orders(self):
            self.runner.run(partial(mark_file, entry.path, status), done)
