"""Adds, removes and restores an offer's positions, and keeps the Configure tab on one of them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.base.progress import Progress
from engine.configuring.opening import open_product
from engine.configuring.requirements import Request
from engine.formats.files import READABLE
from engine.offers.document import OfferDocument
from engine.offers.items import Position
from engine.offers.opening import following_edit
from engine.offers.requests import RequestedPosition, RequestTable, requested_positions
from gui.importing.dialog import ImportDialog
from gui.quoting.filing import OfferFiling
from gui.quoting.starting import RequirementsDialog
from gui.tab import TABLES, ask_to_open, patterns

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

PRODUCTS = later("Products ({suffixes});;All files (*)")
_TABLES = later("Tables ({suffixes})")


class Positions(QObject):
    configuring = Signal()  # a position is ready on the Configure tab, which should be shown
    listing = Signal(int)  # the offer should be shown, at the item with this key

    def __init__(self, filing: OfferFiling) -> None:
        super().__init__(filing)
        self._filing, self._session = filing, filing.session
        self._configurators: dict[int, Configurator] = {}  # one for each product, by its knowledge base's id
        self._served: tuple[int, str] = (0, "")  # which configurator was last told of which customer
        self._session.begun.connect(self._configurators.clear)
        self._session.replaced.connect(self._keep_configurator)
        self._session.runner.cancelled.connect(self._resume)
        filing.changed.connect(self._serve)

    @property
    def products(self) -> list["Configurator"]:
        """Those that are open, each as it was last edited."""
        return list({each.kb.path: each for each in self._configurators.values()}.values())

    def _resume(self) -> None:
        """After a cancelled turn to another position, choices would otherwise reach none."""
        if self._filing.document.current is None and self._session.state:
            self.edit(bool)

    def _serve(self) -> None:
        """Suggestions lean on the past orders of the offer's customer."""
        configurator, customer = self._session.configurator, self._filing.offer.customer
        if configurator and (wish := (id(configurator), customer)) != self._served:
            is_known = wish[0] != self._served[0] and configurator.customer == customer
            self._served = wish
            if not is_known:
                self._session.change(lambda configurator: configurator.serve(customer))

    def _keep_configurator(self) -> None:
        """After an edit of a product, its other positions follow the one that is being configured."""
        configurator, document = self._session.configurator, self._filing.document
        assert configurator
        if id(kb := configurator.kb) in self._configurators:
            return
        self._configurators[id(kb)] = configurator
        others = [(x, x.configuration.kb) for x in document.offer.positions if x.configuration]
        stale = tuple(x for x, own in others if own is not kb and own.path == kb.path)

        def take(fresh: list[Position]) -> None:
            document.follow_product(each for each in fresh if each.key != document.current)
            self._filing.refresh()
            if left := len({x.key for x in stale} - {x.key for x in fresh} - {document.current}):
                text = plural(
                    "{count:,} other position no longer fits. Save the offer and reopen it for a repair.",
                    "{count:,} other positions no longer fit. Save the offer and reopen it for repairs.",
                    left,
                )
                self._filing.tell(text, "warning")

        if stale:
            self._session.ask(lambda _: following_edit(stale, configurator, document.offer.language), take)

    # Turning to a position.

    def install(
        self, document: OfferDocument, configurators: Iterable["Configurator"], done: Callable[[], object]
    ) -> None:
        """Puts an offer that was opened in the place of this one."""
        opened = {id(each.kb): each for each in configurators}

        def first() -> None:
            self._filing.document = document
            self._configurators.clear()
            self._configurators.update(opened)

        self._load(document, self._first_open(document), opened, first, done)

    def configure(self, key: int) -> None:
        def turn() -> None:
            document = self._filing.document
            if isinstance(position := document.offer.item(key), Position) and position.configuration:
                if key == document.current:
                    self.configuring.emit()
                else:
                    self._load(document, position, self._configurators, done=self.configuring.emit)
            elif isinstance(position, Position):
                self._filing.tell(
                    tr("This position stands as quoted, because its product could not be opened."), "warning"
                )

        self._session.after_changes(turn)

    @staticmethod
    def _first_open(document: OfferDocument) -> Position | None:
        return next((each for each in document.offer.positions if each.configuration), None)

    def _load(
        self,
        document: OfferDocument,
        position: Position | None,
        configurators: dict[int, "Configurator"],
        first: Callable[[], object] = bool,
        done: Callable[[], object] = bool,
    ) -> None:
        """Without a position, the product that is on show begins anew, outside the offer."""
        now = position.configuration if position else None
        configurator = configurators[id(now.kb)] if now else self._session.configurator

        def make(progress: Progress) -> "Configurator":
            assert configurator
            configurator.watch(progress)
            configurator.start_with(now.entries if now else {}, now.accepted if now else ())
            return configurator

        def take_over() -> None:
            first()
            document.current = position.key if position else document.new_key()

        if configurator:
            self._session.replace(make, done, first=take_over)
        else:
            take_over()
            self._filing.refresh()
            done()

    def edit(self, change: Callable[[OfferDocument], object]) -> None:
        """For an edit that may remove the position that is being configured, or give it other choices."""

        def act() -> None:
            document, state = self._filing.document, self._session.state
            try:
                change(document)
            except InputError as error:
                self._filing.tell(str(error), "error")
            now = document.position and document.position.configuration
            if not (now and state and now.kb is state.kb and now.entries == state.configuration.entries):
                wanted, document.current = document.position or self._first_open(document), None
                self._load(document, wanted, self._configurators)
            self._filing.refresh()

        self._session.after_changes(act)

    # Adding positions.

    def add(self, product: "Configurator | Path | None" = None) -> None:
        """One with nothing chosen, by default of the product that is on show."""
        document, session, notes = self._filing.document, self._session, list[str]()
        known = {each.kb.path: each for each in self.products}
        source = (
            known.get(product.absolute(), product)
            if isinstance(product, Path)
            else product or session.configurator
        )

        def make(progress: Progress) -> "Configurator":
            assert source
            configurator, notes[:] = (
                open_product(source, None, progress) if isinstance(source, Path) else (source, [])
            )
            configurator.watch(progress)
            if not document.untouched:
                document.offer.with_item(
                    Position().configured(configurator.configuration({}))
                ).check_currency()
            configurator.start_with({})
            return configurator

        def first() -> None:
            assert session.state
            document.current = document.add([Position().configured(session.state.configuration)])[0]

        def done() -> None:
            self.configuring.emit()
            if notes:
                self._filing.tell("\n".join(notes), "warning")

        if source:
            session.after_changes(partial(session.replace, make, done, first=first))

    def ask_for_product(self) -> None:
        state = self._session.state
        start = state.kb.path.parent if state and state.kb.path else None
        kinds = tr(PRODUCTS, suffixes=patterns(READABLE))
        if path := ask_to_open(self._filing.view, tr("Add a position of another product"), kinds, start):
            self.add(path)

    def import_request(self) -> None:
        state, view = self._session.state, self._filing.view
        kinds = tr(_TABLES, suffixes=TABLES)
        if state and (path := ask_to_open(view, tr("Import a request"), kinds, self._filing.folder)):
            ImportDialog(
                view, RequestTable(state.kb), path, lambda found: self._take(path.name, found.taken())
            ).open()

    def _take(self, name: str, wanted: tuple[RequestedPosition, ...]) -> None:
        """One column is applied to the position that is being configured. Several become new positions."""
        filing = self._filing

        def report(requests: list[tuple[str, Request]], summary: str) -> None:
            if any(request.refused for _, request in requests):
                RequirementsDialog(filing.view, name, summary, requests).open()
            else:
                filing.tell(summary)

        def applied(request: Request) -> None:
            if quantity := wanted[0].quantity:
                filing.edit(
                    lambda document: document.change_item(document.current or 0, {"quantity": quantity})
                )
            report([("", request)], request.summary)

        def added(found: list[tuple[Position, Request]]) -> None:
            summary = plural("Added {count:,} position.", "Added {count:,} positions.", len(found))
            requests = [(each.title or str(n), request) for n, (each, request) in enumerate(found, 1)]

            def add(document: OfferDocument) -> None:
                self.listing.emit(document.add(each for each, _ in found)[0])
                # Later, as turning to the new positions clears what was said.
                QTimer.singleShot(
                    0, self, partial(self._session.after_changes, partial(report, requests, summary))
                )

            self.edit(add)

        if len(wanted) == 1:
            self._session.change(wanted[0].request.applied, applied)
        else:
            self._session.ask(lambda each: requested_positions(wanted, each, each.reasoner.progress), added)
