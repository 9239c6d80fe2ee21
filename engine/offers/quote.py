"""A quote: an offer at one moment, complete in itself, so that it outlives its knowledge bases."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from engine.base.messages import tr
from engine.offers.company import Company, remembered_company
from engine.offers.specification import Specification
from engine.offers.terms import ItemTerms, Terms
from engine.offers.totals import Totals, total_text, totals


@dataclass(frozen=True)
class QuotedItem:
    key: int  # that of the offer's item
    terms: ItemTerms
    specification: Specification
    is_new: bool = False  # a whole position at today's prices, among others at promised ones

    @property
    def is_position(self) -> bool:
        return bool(self.specification.basis)

    @property
    def title(self) -> str:
        name, product = self.terms.title, self.specification.product
        return f"{name}: {product}" if name and product else name or product


@dataclass(frozen=True)
class Quote:
    """Two are equal if they offer the same on the same terms, whenever and by whomever they were made."""

    items: tuple[QuotedItem, ...]
    terms: Terms
    currency: str
    digits: int  # that its sums are rounded to; kept, as those of a currency can change
    cash_step: Decimal = Decimal(0)
    number: str = field(default="", compare=False)  # its offer's
    revision: int = field(default=1, compare=False)
    day: date = field(default_factory=date.today, compare=False)
    company: Company = field(default_factory=Company, compare=False)
    sent: bool = field(default=False, compare=False)  # exported from the window
    interim: bool = field(default=False, compare=False)  # only saved from the window; its revision goes on
    replaces: date | None = field(default=None, compare=False)  # the day of the last other one sent

    @cached_property
    def totals(self) -> Totals:
        prices = ((item.specification.price, item.terms) for item in self.items)
        return totals(prices, self.terms, self.digits, self.cash_step)

    @property
    def is_priced(self) -> bool:
        return any(item.specification.is_priced for item in self.items)

    @property
    def total_text(self) -> str:
        return total_text(self.totals, self.currency) if self.is_priced else ""

    @property
    def is_draft(self) -> bool:
        return any(item.specification.open for item in self.items)

    @property
    def valid_until(self) -> date | None:
        """A draft binds nobody."""
        days = 0 if self.is_draft else self.terms.valid_days
        return self.day + min(timedelta(days), date.max - self.day) if days else None

    @property
    def summary(self) -> str:
        state = tr("sent {day}", day=self.day) if self.sent else tr("saved {day}", day=self.day)
        return ", ".join(filter(None, (state, tr("draft") * self.is_draft, self.total_text)))


def signed(quote: Quote) -> Quote:
    """One that was saved before any company was set, and never sent, comes from today's."""
    is_anonymous = quote.company == Company() and not quote.sent
    return replace(quote, company=remembered_company()) if is_anonymous else quote
