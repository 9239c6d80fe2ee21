"""An offer: positions and free lines for a customer, its terms, and the quotes made of it so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Self
from uuid import uuid4

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.offers.company import remembered_company, remembered_practice
from engine.offers.items import FreeLine, Item, Position
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification
from engine.offers.terms import Terms
from engine.offers.totals import Totals, totals
from engine.pricing.bill import UnitPrice
from engine.text.money import currency_code, currency_digits
from engine.text.wording import listed


class Status(StrEnum):
    DRAFT = later("draft")
    SENT = later("sent")
    WON = later("won")
    LOST = later("lost")

    @classmethod
    def named(cls, name: str) -> "Status":
        if name not in list(cls):
            raise InputError(
                tr('there is no status "{name}"', name=name),
                mend=tr("Take {names}.", names=listed(cls, word="or")),
            )
        return cls(name)


@dataclass(frozen=True, kw_only=True)
class Offer(Terms):
    """It never changes: each `with_…` gives a new one."""

    tax: Decimal = field(default_factory=lambda: remembered_practice().tax)
    valid_days: int = field(default_factory=lambda: remembered_practice().valid_days)
    language: str = field(default_factory=lambda: remembered_practice().language)
    items: tuple[Item, ...] = ()  # positions and free lines, in the order in which they are printed
    holds_prices: bool = False  # what was quoted keeps the price that it was quoted at
    key: str = field(default_factory=lambda: uuid4().hex)  # tells it from an offer with the same content
    number: str = ""  # given when it is first saved in the offers folder
    status: Status = Status.DRAFT
    ordered: date | None = None  # when it was recorded as an order
    quotes: tuple[Quote, ...] = field(default=(), repr=False)  # saved or sent, oldest first

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep("status", Status.named(self.status))
        limits.within(len(self.items), limits.POSITIONS, tr("positions in one offer"))

    @property
    def positions(self) -> tuple[Position, ...]:
        return tuple(item for item in self.items if isinstance(item, Position))

    @property
    def lines(self) -> tuple[FreeLine, ...]:
        return tuple(item for item in self.items if isinstance(item, FreeLine))

    @property
    def currency(self) -> str:
        return next((each.currency for each in self.positions if each.currency is not None), "")

    @property
    def is_priced(self) -> bool:
        return any(isinstance(item, FreeLine) or item.currency is not None for item in self.items)

    @property
    def product_files(self) -> set[Path | None]:
        """Those that no export may replace."""
        return {file for each in self.positions if each.configuration for file in each.configuration.files}

    # Items.

    def item(self, key: int) -> Item | None:
        return next((item for item in self.items if item.key == key), None)

    @property
    def next_key(self) -> int:
        quoted = (item.key for quote in self.quotes for item in quote.items)
        return 1 + max([0, *quoted, *(item.key for item in self.items)])

    def with_item(self, item: Item, place: int | None = None) -> Self:
        """In the place of the item with its key. A new one goes to `place`, by default behind its kind."""
        items = list(self.items)
        if old := self.item(item.key):
            items[items.index(old)] = item
        else:
            if place is None:
                before = (
                    n
                    for n, each in enumerate(items, 1)
                    if isinstance(each, Position) or isinstance(item, FreeLine)
                )
                place = max(before, default=0)
            items.insert(place, item if item.key else replace(item, key=self.next_key))
        return replace(self, items=tuple(items))

    def without(self, key: int) -> Self:
        return replace(self, items=tuple(item for item in self.items if item.key != key))

    def check_currency(self) -> None:
        """Raises `InputError` if the positions are in different currencies."""
        found = {currency_code(each.currency): each for each in self.positions if each.currency is not None}
        if len(found) > 1:
            names = (f"{each.product} ({each.currency or tr('none')})" for each in found.values())
            cause = tr("an offer has one currency, but these differ: {names}", names=listed(names))
            raise InputError(cause, mend=tr("Make an offer for each currency."))

    def duplicate(self) -> "Offer":
        """The same items and terms for an offer of its own, at today's prices and with no past."""
        items = (
            replace(x, promise=None) if isinstance(x, Position) and x.configuration else x for x in self.items
        )
        return Offer(**{**vars(self.terms), "reference": ""}, items=tuple(items))

    # What it comes to.

    def totals(self) -> Totals:
        def unit(item: Item) -> UnitPrice:
            if isinstance(item, FreeLine):
                return UnitPrice(item.amount)
            return item.unit_price(self.language, as_promised=self.holds_prices)

        step, digits = remembered_practice().cash_step(self.currency), currency_digits(self.currency)
        return totals(((unit(item), item) for item in self.items), self, digits, step)

    def total(self) -> Decimal:
        """With tax, and without alternatives and prices on request."""
        self.check_currency()
        return self.totals().total

    def quote(self) -> Quote:
        """What it comes to now, from no company yet."""
        self.check_currency()
        currency = self.currency
        step = remembered_practice().cash_step(currency)
        return Quote(
            tuple(map(self.quoted, self.items)), self.terms, currency, currency_digits(currency), step
        )

    def quoted(self, item: Item) -> QuotedItem:
        if isinstance(item, FreeLine):
            return QuotedItem(item.key, item.terms, Specification("", base_price=item.amount))
        specification = item.specification(self.language, as_promised=self.holds_prices)
        is_new = (
            self.holds_prices and specification.is_priced and (item.promise is None or item.promise.is_new)
        )
        return QuotedItem(item.key, item.terms, specification, is_new)

    # Records.

    @property
    def revisions(self) -> dict[int, Quote]:
        """The quote that stands for each revision: the one that was sent, or else the last one saved."""
        found = {quote.revision: quote for quote in self.quotes}
        return found | {quote.revision: quote for quote in self.quotes if quote.sent}

    @property
    def is_as_last_quoted(self) -> bool:
        """Of one that was just read: whether nobody has edited its terms or items in the file."""
        if not self.quotes or not all(each.promise and each.promise.basis for each in self.positions):
            return False
        last, now = self.quotes[-1], replace(self, holds_prices=False).quote()
        return (
            last.terms == now.terms and tuple(replace(item, is_new=False) for item in last.items) == now.items
        )

    def issued(self, quote: Quote) -> Quote:
        """Numbered, dated today, from today's company, and naming the customer's quote that it replaces."""
        earlier = (each for each in self.quotes if each.terms.customer in ("", quote.terms.customer))
        sent = max((each.day for each in earlier if each.sent and each != quote), default=None)
        revision = 1
        if closed := [each for each in self.quotes if each.sent or not each.interim]:
            revision = max(each.revision for each in closed) + (closed[-1] != quote)
        return replace(
            quote,
            number=self.number,
            revision=revision,
            day=date.today(),
            company=remembered_company(),
            sent=False,
            interim=False,
            replaces=sent,
        )

    def for_production(self) -> Quote:
        """Today's quote in the company's own language, for its parts list."""
        at_home = replace(self, language=remembered_practice().language).quote()
        return replace(self.issued(self.quote()), items=at_home.items, terms=at_home.terms)

    def with_saved(self, quote: Quote, *, interim: bool = False) -> Self:
        """Earlier quotes are never overwritten: one that differs from the last is added."""
        if self.quotes and self.quotes[-1] == quote:
            return self
        return replace(self, quotes=(*self.quotes, replace(self.issued(quote), interim=interim)))

    def with_sent(self, quote: Quote) -> Self:
        """The same document in another format, or the saved one going out as it is, adds no record."""
        earlier = self.quotes[:-1] if self.quotes and _is_same_record(self.quotes[-1], quote) else self.quotes
        status = Status.SENT if self.status is Status.DRAFT and not quote.is_draft else self.status
        return replace(self, quotes=(*earlier, replace(quote, sent=True)), status=status)

    def with_quotes(self, quotes: Iterable[Quote]) -> Self:
        """With another copy's quotes too. Those come first, and none is doubled."""
        mine, joined = list(self.quotes), []
        for theirs in quotes:
            twin = next((place for place, own in enumerate(mine) if _is_same_record(own, theirs)), None)
            own = theirs if twin is None else mine.pop(twin)
            joined.append(theirs if theirs.sent and not own.sent else own)
        return replace(self, quotes=(*joined, *mine))

    def with_records(self, other: "Offer") -> Self:
        """With the quotes, number, status and order that another copy of this offer has."""
        joined = self.with_quotes(other.quotes)
        number, ordered = other.number or self.number, other.ordered or self.ordered
        return replace(joined, number=number, status=other.status, ordered=ordered)


def _is_same_record(one: Quote, other: Quote) -> bool:
    return one is other or (
        (one.day, one.revision, one.company) == (other.day, other.revision, other.company) and one == other
    )
