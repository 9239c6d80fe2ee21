"""All that can be done with the offer as a whole, for the menus of the Configure and the Offer tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from engine.base.messages import later, tr
from engine.offers.document import OfferDocument
from engine.offers.offer import Status
from engine.offers.quote import Quote
from engine.offers.terms import Terms
from engine.offers.worksheet import offer_title
from engine.text.wording import capitalised
from gui.configure.session import Session
from gui.controls import action, caption
from gui.quoting.company import CompanyDialog
from gui.quoting.comparison import ComparisonDialog
from gui.quoting.details import TermsDialog
from gui.quoting.filing import OfferFiling
from gui.quoting.opening import Opening
from gui.quoting.positions import Positions
from gui.quoting.sending import Sending
from gui.quoting.starting import PastOrdersDialog

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.offers.past_orders import PastOrder


EXPORT_KEYS = "Ctrl+E"
OFFER_TITLE, OFFERS_TITLE = later("Offer"), later("All offers")  # of the two tabs


class Office(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self._view = session, parent
        self.filing = OfferFiling(session, parent)
        self.positions, self.sending = Positions(self.filing), Sending(self.filing)
        self.opening = Opening(self.filing, self.positions, self.sending)
        self._originals: list[tuple[str, Quote]] = []  # of duplicates, for comparing
        self._make_actions()
        self.filing.changed.connect(self._follow)
        self._follow()

    def _make_actions(self) -> None:
        keys, filing, positions = QKeySequence.StandardKey, self.filing, self.positions
        self.earlier, self.statuses = (
            QMenu(tr("Export an ear&lier quote"), self._view),
            QMenu(tr("&Mark as"), self._view),
        )
        self.earlier.aboutToShow.connect(self._list_quotes)
        for status in Status:
            self.statuses.addAction(action(self, capitalised(tr(status)), partial(self.sending.mark, status)))
        self.import_request = action(self, tr("&Import a request…"), positions.import_request)
        self._needing_a_product = [
            action(self, tr("&New offer"), self._new, keys.New),
            action(self, tr("A&dd a position"), positions.add, "Ctrl+Shift+N"),
            action(self, tr("Start from a &past order…"), self._find_orders),
            self.import_request,
        ]
        filed = [
            action(self, tr("&Save offer"), filing.save, keys.Save),
            action(self, tr("Save offer &as…"), partial(filing.save, ask=True), "Ctrl+Shift+S"),
            action(self, tr("D&uplicate offer"), self._duplicate),
            action(self, tr("&Compare offers…"), self._compare),
        ]
        sent = [
            action(self, tr("Offer de&tails…"), self.edit_terms, "Ctrl+I"),
            action(self, tr("&Export quote…"), self.sending.export, EXPORT_KEYS),
            self.earlier.menuAction(),
            action(self, tr("Export parts list…"), self.sending.export_parts, "Ctrl+Shift+E"),
            self.statuses.menuAction(),
        ]
        self._needing_an_item = [*filed, *sent]
        self.menu = QMenu(self._view)
        for group in (
            self._needing_a_product,
            filed,
            sent,
            [action(self, tr("&Your company…"), self.edit_company)],
        ):
            self.menu.addSeparator()
            self.menu.addActions(group)
        self.file_actions = self.menu.actions()

    def _follow(self) -> None:
        for each in self._needing_a_product:
            each.setEnabled(self.session.state is not None)
        for each in self._needing_an_item:
            each.setEnabled(bool(self.filing.offer.items))
        self.earlier.menuAction().setEnabled(bool(self.filing.offer.quotes))

    def open(self, path: Path) -> None:
        if self.filing.may_discard():
            self.opening.open(path)

    def edit_company(self) -> None:
        dialog = CompanyDialog(self._view)
        dialog.accepted.connect(partial(self.filing.edit, OfferDocument.follow_company))
        dialog.accepted.connect(self.filing.written)  # the offers folder may be another
        dialog.open()

    def edit_terms(self) -> None:
        def keep(terms: Terms) -> None:
            self.filing.edit(lambda document: document.edit(replace(document.offer, **vars(terms))))

        self.session.after_changes(
            lambda: TermsDialog(self._view, self.filing.offer, keep, self._customers).open()
        )

    @property
    def _customers(self) -> list[str]:
        configurator = self.session.configurator
        return configurator.adviser.customers if configurator and configurator.adviser else []

    def _with_quote(self, use: Callable[[Quote], object]) -> None:
        self.filing.work_on(lambda offer, _: offer.quote(), use)

    def _quotes(self) -> list[tuple[str, Quote]]:
        quotes = reversed(self.filing.offer.quotes)
        return [
            (tr("Revision {n}: {summary}", n=each.revision, summary=each.summary), each) for each in quotes
        ]

    def _list_quotes(self) -> None:
        self.earlier.clear()
        for title, quote in self._quotes():
            self.earlier.addAction(
                action(self.earlier, caption(title), partial(self.sending.export_again, quote))
            )

    def _new(self) -> None:
        def make(_: object) -> "Configurator":
            assert configurator
            configurator.start_with({})
            return configurator

        def done() -> None:
            self.positions.configuring.emit()
            self.filing.tell(tr("This is a new offer."), "info")

        if self.filing.may_discard() and (configurator := self.session.configurator):
            self.session.replace(make, done)

    def _duplicate(self) -> None:
        filing = self.filing

        def done(original: Quote) -> None:
            self._originals.insert(
                0, (offer_title(filing.document) if filing.path else tr("The original"), original)
            )
            filing.document = filing.document.copy()
            filing.refresh()
            filing.tell(tr("This is now a copy. Change it, then see More ▸ Compare offers."), "info")

        if filing.may_discard():
            self._with_quote(done)

    def _compare(self) -> None:
        others, folder = [*self._originals, *self._quotes()], self.filing.path and self.filing.path.parent
        self._with_quote(lambda quote: ComparisonDialog(self._view, quote, others, folder).open())

    def _find_orders(self) -> None:
        session = self.session

        def find(configurator: "Configurator", customer: str = "") -> "list[PastOrder]":
            from engine.offers.past_orders import similar_orders

            return similar_orders(configurator, customer=customer)

        def show(orders: "list[PastOrder]") -> None:
            if orders and (state := session.state):
                searchable = bool(self._customers) or any(order.customers for order in orders)
                dialog = PastOrdersDialog(self._view, state.kb, state.choices, orders, start, searchable)
                dialog.searched.connect(
                    lambda text: session.ask(partial(find, customer=text), dialog.show_orders, "orders")
                )
                dialog.finished.connect(lambda: session.runner.drop("orders"))
                dialog.open()
            else:
                self.filing.tell(tr("Today’s rules allow none of the similar past orders."), "warning")

        def start(order: "PastOrder") -> None:
            session.change(order.take, lambda _: self.positions.configuring.emit())

        session.ask(find, show)


def menu_button(text: str, menu: QMenu) -> QPushButton:
    button = QPushButton(text)
    button.setProperty("menu", True)
    button.setMenu(menu)
    return button
