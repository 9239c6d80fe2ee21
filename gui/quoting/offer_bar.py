"""The running total, and the way to everything about the offer."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.base.progress import Progress
from engine.configuring.requirements import Request, RequirementTable
from engine.configuring.state import State
from engine.offers.offer import Offer
from engine.offers.quote import Quote, fingerprint
from engine.offers.terms import Terms
from engine.offers.totals import totals
from engine.orders.history import record_order
from engine.orders.recorded import Recorded, orders_since
from engine.text.money import currency_digits, money
from engine.text.numbers import plain
from engine.text.wording import listed
from gui.configure.session import Session
from gui.controls import Button, action, caption, column, label, row, tip
from gui.dialogs import asked
from gui.importing.dialog import ImportDialog
from gui.quoting.comparison import ComparisonDialog
from gui.quoting.details import CompanyDialog, TermsDialog
from gui.quoting.filing import OfferFiling
from gui.quoting.price_lines import PriceDialog
from gui.quoting.starting import PastOrdersDialog, RequirementsDialog
from gui.tab import TABLES, ask_to_open

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.offers.past_orders import PastOrder


_TABLES = later("Tables ({suffixes})")


class OfferBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self.filing = session, OfferFiling(session, self)
        self._originals: list[tuple[str, Quote]] = []  # of duplicates, for comparing
        self._orders = 0
        self._served = ""  # the customer whom the configurator was last told of
        self._texts: dict[QLabel, str] = {}
        self.total, self.remark, self.status = label(role="figure"), label(role="muted"), label(role="muted")
        self.total.setAccessibleDescription(tr("Total"))
        for line in (self.total, self.remark, self.status):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.details = Button(
            tr("Details…"), self._edit_terms, hint=tr("Customer, quantity, discount and tax (Ctrl+I)")
        )
        self.export = Button(
            tr("Export…"), self.filing.export, hint=tr("The quote as PDF, XLSX or CSV (Ctrl+E)")
        )
        self.record = Button(tr("Record"), self._record)
        self.record.setAccessibleName(tr("Record as order"))
        self.more = QPushButton(tr("More"))
        self.more.setProperty("menu", True)
        self._make_actions()
        self.price_lines = Button(
            "", self._show_price, icon="unfolded", role="flat", hint=tr("What the price is made of")
        )
        top = row(self.total, self.price_lines, spacing=0)
        top.setStretch(0, 1)
        layout = column(top, self.remark, self.status, spacing=0)
        layout.addSpacing(7)
        layout.addLayout(row(self.details, self.export, self.record, self.more, spacing=5))
        layout.setContentsMargins(11, 6, 11, 10)
        self.setLayout(layout)
        self.filing.changed.connect(self._follow)
        session.replaced.connect(self._count_orders)
        session.replaced.connect(partial(self._serve, is_new=True))
        self._follow()

    def _make_actions(self) -> None:
        keys, filing = QKeySequence.StandardKey, self.filing
        self.earlier = QMenu(tr("Export an ear&lier quote"), self)
        self.earlier.aboutToShow.connect(self._list_quotes)
        self._recording = action(self, tr("Recor&d as order"), self._record)
        company = action(self, tr("&Your company…"), lambda: CompanyDialog(self).open())
        groups = [
            [
                action(self, tr("&New offer"), self._new, keys.New),
                action(self, tr("Start from a &past order…"), self._find_orders),
                action(self, tr("&Import requirements…"), self._import),
            ],
            [
                action(self, tr("&Save offer"), filing.save, keys.Save),
                action(self, tr("Save offer &as…"), partial(filing.save, ask=True), "Ctrl+Shift+S"),
                action(self, tr("D&uplicate offer"), self._duplicate),
                action(self, tr("&Compare offers…"), self._compare),
            ],
            [
                action(self, tr("Offer de&tails…"), self._edit_terms, "Ctrl+I"),
                action(self, tr("&Export quote…"), filing.export, "Ctrl+E"),
                self.earlier.menuAction(),
                self._recording,
            ],
            [company],
        ]
        self._needing_a_product = [entry for group in groups[:-1] for entry in group]
        menu = QMenu(self)
        for group in groups:
            menu.addSeparator()
            menu.addActions(group)
        self.more.setMenu(menu)
        self.file_actions = menu.actions()

    def _show_price(self) -> None:
        if state := self._session.state:
            PriceDialog(self, state.configuration, self.filing.offer.quantity).open()

    def open(self, path: Path) -> None:
        if self.may_discard():
            self.filing.open(path)

    def may_discard(self) -> bool:
        return self.filing.may_discard()

    def offer_recovery(self) -> None:
        self.filing.offer_recovery()

    def _follow(self) -> None:
        offer, state = self.filing.offer, self._session.state
        for each in self._needing_a_product:
            each.setEnabled(state is not None)
        if state is None:
            return
        self._serve()
        self._recording.setEnabled(state.is_complete)
        self.price_lines.setVisible(state.kb.is_priced)
        self.record.setEnabled(state.is_complete)
        self.earlier.menuAction().setEnabled(bool(offer.quotes))
        since = plural(
            "{count:,} order since the last training",
            "{count:,} orders since the last training",
            self._orders,
        )
        hint = tr("Record as order.") if state.is_complete else tr("Record as order, once it is complete.")
        self.record.setToolTip(tip(f"{hint} {since}."))
        name = self.filing.path.stem if self.filing.path else offer.customer or tr("New offer")
        status = [name, tr("unsaved") * self.filing.document.is_unsaved, tr("ordered") * bool(offer.ordered)]
        self._texts = {self.status: " · ".join(filter(None, [*status, since * bool(self._orders)]))}
        self._texts[self.total], self._texts[self.remark], unknown = _price_lines(state, offer)
        for line, text in self._texts.items():
            line.setToolTip(tip(text if line is self.status else "\n".join(filter(None, (text, unknown)))))
        self._elide()

    def _serve(self, *, is_new: bool = False) -> None:
        """Tells the configurator of the offer's customer. A new one has heard of none."""
        customer = self.filing.offer.customer
        if customer != ("" if is_new else self._served):
            self._session.change(lambda configurator: configurator.serve(customer))
        self._served = customer

    @property
    def _customers(self) -> list[str]:
        configurator = self._session.configurator
        return configurator.adviser.customers if configurator and configurator.adviser else []

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._elide()

    def _elide(self) -> None:
        for line, text in self._texts.items():
            mode = Qt.TextElideMode.ElideNone if line is self.total else Qt.TextElideMode.ElideMiddle
            line.setText(line.fontMetrics().elidedText(text, mode, self.width() - 24))

    def _with_quote(self, use: Callable[[Quote], object]) -> None:
        self.filing.work_on(lambda offer, _: offer.quote(), use)

    def _edit_terms(self) -> None:
        self._with_quote(
            lambda quote: TermsDialog(self, quote, self.filing.set_terms, self._customers).open()
        )

    def _quotes(self) -> list[tuple[str, Quote]]:
        quotes = self.filing.offer.quotes
        return [
            (tr("Revision {n}: {summary}", n=n, summary=quote.summary), quote)
            for n, quote in enumerate(quotes, 1)
        ][::-1]

    def _list_quotes(self) -> None:
        self.earlier.clear()
        for title, quote in self._quotes():
            self.earlier.addAction(
                action(self.earlier, caption(title), partial(self.filing.export_again, quote))
            )

    def _new(self) -> None:
        def done(_: object) -> None:
            self.filing.begin()
            self._session.told.emit(tr("This is a new offer."), "info")

        if self.may_discard():
            self._session.change(lambda configurator: configurator.start_with({}), done)

    def _duplicate(self) -> None:
        def done(original: Quote) -> None:
            self._originals.insert(
                0, (self.filing.path.stem if self.filing.path else tr("The original"), original)
            )
            self.filing.begin(self.filing.offer.duplicate())
            self._session.told.emit(
                tr("This is now a copy. Change it, then see More ▸ Compare offers."), "info"
            )

        if self.may_discard():
            self._with_quote(done)

    def _compare(self) -> None:
        others = [*self._originals, *self._quotes()]
        self._with_quote(lambda quote: ComparisonDialog(self, quote, others, self.filing.folder).open())

    def _find_orders(self) -> None:
        terms = self.filing.offer.terms

        def find(configurator: "Configurator", customer: str = "") -> "list[PastOrder]":
            from engine.offers.past_orders import similar_orders

            return similar_orders(configurator, terms, customer=customer)

        def show(orders: "list[PastOrder]") -> None:
            if orders and (state := self._session.state):
                searchable = bool(self._customers) or any(order.customers for order in orders)
                dialog = PastOrdersDialog(self, state.kb, state.choices, orders, start, searchable)
                dialog.searched.connect(
                    lambda text: self._session.ask(partial(find, customer=text), dialog.show_orders, "orders")
                )
                dialog.finished.connect(lambda: self._session.runner.drop("orders"))
                dialog.open()
            else:
                self._session.told.emit(tr("Today’s rules allow none of the similar past orders."), "warning")

        def start(order: "PastOrder") -> None:
            self._session.change(order.take)

        self._session.ask(find, show)

    def _import(self) -> None:
        def show(name: str, request: Request) -> None:
            if request.refused:
                RequirementsDialog(self, name, request).open()
            else:
                self._session.told.emit(request.summary, "good")

        def apply(name: str, request: Request) -> None:
            self._session.change(request.applied, partial(show, name))

        state = self._session.state
        if state and (
            path := ask_to_open(
                self, tr("Import requirements"), tr(_TABLES, suffixes=TABLES), self.filing.folder
            )
        ):
            ImportDialog(
                self, RequirementTable(state.kb), path, lambda found: apply(path.name, found.taken())
            ).open()

    def _record(self) -> None:
        document = self.filing.document

        def work(offer: Offer, _: Progress) -> Recorded:
            assert offer.configuration
            kb, product = offer.configuration.kb, offer.configuration.settled
            if len(product) < len(kb.variables):
                raise InputError(tr("only a complete product can be recorded as an order"))
            return record_order(kb, product, f"{offer.key} {fingerprint(product)}", offer.customer)

        def done(recorded: Recorded) -> None:
            news = tr("Recorded as an order.") if recorded.is_new else tr("This order is already recorded.")
            if recorded.only_here:
                news += " " + tr(
                    "The product’s folder cannot be written, so only training on this computer will see it."
                )
            self._session.change(lambda configurator: configurator.catch_up())
            self.filing.record(
                document,
                lambda offer: replace(offer, ordered=offer.ordered or date.today()),
                lambda _: self._count_orders(news),
            )

        if ordered := document.offer.ordered:
            question = tr("This offer was recorded as an order on {ordered}.", ordered=ordered)
            detail = tr("If its choices have changed since, it can be recorded as a further order.")
            if not asked(self, question, detail, tr("Record if changed")):
                return
        self.filing.work_on(work, done)

    def _count_orders(self, news: str = "") -> None:
        def count(configurator: "Configurator") -> int:
            return orders_since(
                configurator.kb, configurator.model.origin.recorded if configurator.model else 0
            )

        def show(orders: int) -> None:
            self._orders = orders
            self._follow()
            if news:
                self._session.told.emit(
                    plural(
                        "{news} {count:,} order since the last training.",
                        "{news} {count:,} orders since the last training.",
                        orders,
                        news=news,
                    ),
                    "good",
                )

        self._session.ask(count, show)


def _price_lines(state: State, terms: Terms) -> tuple[str, str, str]:
    """The total, what it stands for, and which prices it lacks."""
    kb, is_complete = state.kb, state.is_complete
    if not kb.is_priced:
        return tr("No prices"), tr("Its quote lists the options and parts."), ""
    sums = totals(
        state.configuration.bill_for(terms.quantity).price, terms, currency_digits(kb.product.currency)
    )
    unknown = [kb.variables[name].title for name in sums.unit.on_request]
    remarks = (
        plural("Total", "Total for {count:,}", terms.quantity)
        if is_complete
        else plural("So far", "So far for {count:,}", terms.quantity),
        tr("{discount} % off", discount=plain(terms.discount)) * bool(terms.discount),
        tr("with tax") * bool(terms.tax),
        tr("plus {count:,} on request", count=len(unknown)) * bool(unknown),
    )
    total = tr("On request") if sums.is_unknown else money(sums.total, kb.product.currency)
    return (
        total,
        " · ".join(filter(None, remarks)),
        tr("On request: {names}", names=listed(unknown, 12)) * bool(unknown),
    )
