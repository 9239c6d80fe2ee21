"""Offers from Python: one that is built up and saved, and a configurator that carries its own."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.configuring.configurator import Configurator
from engine.configuring.opening import attach_component_models
from engine.knowledge.variables import ON_REQUEST
from engine.offers.items import FreeLine, Position
from engine.offers.offer import Offer, Status
from engine.offers.opening import OpenedOffer, ProductChanged, ProductChangedWarning, moved_to, reopen
from engine.offers.saving.file_format import read_offer
from engine.offers.storing import OfferFile
from engine.offers.terms import exact, whole_number
from engine.tables.importing import read_table


@dataclass(frozen=True, kw_only=True)
class ScriptedOffer(Offer):
    """An offer that takes configurators and saves itself. It is public as `Offer`."""

    quantity: int = 1  # of a configurator's own position, and of any that is added without one
    files: dict[Path, OfferFile] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("quantity", self.quantity, 1, limits.QUANTITY)

    def with_position(
        self, configurator: Configurator, *, prices: Mapping[str, Decimal | float] | None = None, **terms: Any
    ) -> Self:
        """Adds the configuration as it is now. `prices` are those of options on request, by variable."""
        configuration, typed = configurator.configuration(), {}
        for name, price in (prices or {}).items():
            charge = configuration.bill.charges.get(configuration.kb.variable(name).id)
            if charge is None or charge.price != ON_REQUEST:
                raise InputError(tr('the price of "{name}" is not on request', name=name))
            typed[f"{name}={configuration.settled[name]}"] = exact(price)
        return self._with(
            Position(**{"quantity": self.quantity, **terms}, prices=typed).configured(configuration)
        )

    def with_line(self, text: str, amount: Decimal | float, **terms: Any) -> Self:
        """Adds a free line, such as freight. A negative amount is a credit."""
        return self.with_item(FreeLine(title=text, amount=exact(amount), **terms))

    def with_request(self, configurator: Configurator, table: Path | str) -> Self:
        """Adds a position for each column of a request, and warns of each row that does not fit."""
        from engine.offers.requests import RequestTable, requested_positions

        offer, wanted = self, read_table(RequestTable(configurator.kb), Path(table)).taken()
        for position, request in requested_positions(wanted, configurator):
            offer = offer._with(position)
            for each in request.refused:
                refusal = InputError(each.reason, file=table, line=each.line, place=position.title)
                warnings.warn(str(refusal), stacklevel=2)
        return offer

    def _with(self, position: Position) -> Self:
        offer = self.with_item(position, len(self.items))
        offer.check_currency()
        return offer

    def marked(self, status: str) -> Self:
        """As `draft`, `sent`, `won` or `lost`. While it is won, its finished positions count as orders."""
        from engine.offers.winning import marking, record_orders, withdraw_won_orders

        if Status.named(status) is Status.WON:
            record_orders(self)
        elif self.status is Status.WON:
            withdraw_won_orders(self)
        changed = marking(Status(status))(self)
        return replace(self, status=changed.status, ordered=changed.ordered)

    def save(self, path: Path | str, *, overwrite: bool = False) -> Self:
        """Adds a quote to those in the file, and returns the offer with them and with its number.

        Raises `InputError` if another program changed the file meanwhile.
        """
        file = self.files.setdefault(Path(path).resolve(), OfferFile(Path(path)))
        return file.save(self, overwrite=overwrite)

    def export(self, path: Path | str, *, parts: bool = False) -> None:
        """Writes its quote, or else its parts list, as PDF, XLSX or CSV."""
        from engine.offers.export.exporting import export_parts, export_quote

        if parts:
            export_parts(self.for_production(), Path(path), self.product_files)
        else:
            export_quote(self.issued(self.quote()), Path(path), self.product_files)


class OfferingConfigurator(Configurator):
    """A configurator with an `offer`, in which it is a position. It is public as `Configurator`."""

    _key = 0  # of its position, once it has been asked for its offer

    @property
    def offer(self) -> ScriptedOffer:
        """The suggestions heed its customer."""
        offer = self._offer
        if not isinstance(own := offer.item(self._key), Position):
            self._key = offer.next_key
            own = Position(key=self._key)
        if own.configuration is None or (own.choices, own.accepted) != (self.log.values, self.accepted):
            own = own.configured(self.configuration())
        self._offer = offer.with_item(replace(own, quantity=offer.quantity))
        return self._offer

    @offer.setter
    def offer(self, offer: ScriptedOffer) -> None:
        if offer.key != self._offer.key:
            self._key = 0
        self._offer = offer
        self.serve(offer.customer)

    def use_component_models(self) -> None:
        """Lets each instance take suggestions from the model that its component names. Warns of any fault."""
        for note in attach_component_models(self):
            warnings.warn(note, stacklevel=2)

    @cached_property
    def _offer(self) -> ScriptedOffer:
        return ScriptedOffer()

    def save(self, path: Path | str, *, overwrite: bool = False) -> None:
        self._offer = self.offer.save(path, overwrite=overwrite)


def open_offer(path: Path | str, knowledge_base: Path | str | None = None) -> ScriptedOffer:
    """Warns of each change to its products, and holds the prices that were promised.

    A position whose product is gone, or no longer allows it, stands as it was quoted.
    """
    opened = _opened(Path(path), knowledge_base)
    for error in opened.missing.values():
        warnings.warn(ProductChangedWarning(str(error)), stacklevel=2)
    return _scripted(opened)


def open_configuration(
    path: Path | str, knowledge_base: Path | str | None = None, position: int = 1
) -> OfferingConfigurator:
    """One position of an offer, counted from 1, to go on configuring. Saving keeps the offer's other items.

    Follows renames. Raises `ProductChanged` rather than drop a choice, and warns of other changes.
    """
    opened = _opened(Path(path), knowledge_base)
    if not 1 <= position <= len(opened.saved.positions):
        raise InputError(tr("there is no position {number}", number=position), file=path)
    saved = opened.saved.positions[position - 1]
    if saved.place in opened.missing:
        raise opened.missing[saved.place]
    reopening = opened.reopenings[saved.key]
    if reopening.needs_remedy:
        raise ProductChanged(opened)
    configurator, own = reopening.configurator, reopening.position()
    assert isinstance(configurator, OfferingConfigurator)
    configurator.start_with(own.choices, own.accepted)
    configurator.offer = replace(_scripted(opened), quantity=own.quantity)
    configurator._key = own.key
    return configurator


def _opened(path: Path, knowledge_base: Path | str | None) -> OpenedOffer:
    saved = read_offer(path)
    return reopen(saved, path, moved_to(saved, knowledge_base), kind=OfferingConfigurator)


def _scripted(opened: OpenedOffer) -> ScriptedOffer:
    if opened.changes:
        text = tr("{path}: the product has changed. {account}", path=opened.path, account=opened.account())
        warnings.warn(ProductChangedWarning(text), stacklevel=3)
    offer, files = opened.offer(), {opened.path.resolve(): OfferFile(opened.path, opened.saved)}
    return ScriptedOffer(**{each.name: getattr(offer, each.name) for each in fields(Offer)}, files=files)
