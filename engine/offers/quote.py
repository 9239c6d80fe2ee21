"""A quote: an offer at one moment, complete in itself, so that it outlives its knowledge base."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from hashlib import sha256

from engine.base.messages import Speech, speaking, tr
from engine.configuring.configuration import Configuration
from engine.offers.company import Company, remembered_company
from engine.offers.lines import Line, OpenOption, lines_of, product_name
from engine.offers.parts import ListedPart, parts_list
from engine.offers.terms import Terms
from engine.offers.totals import Totals, total_text, totals
from engine.pricing.bill import summed
from engine.text.money import currency_digits


@dataclass(frozen=True)
class Quote:
    """Two are equal if they offer the same on the same terms, whenever and by whomever they were made."""

    product: str
    currency: str
    base_price: Decimal | None
    is_priced: bool
    lines: tuple[Line, ...]
    open: tuple[OpenOption, ...]
    terms: Terms
    basis: str  # the `fingerprint` of the choices
    digits: int  # that its sums are rounded to; kept, as those of a currency can change
    day: date = field(default_factory=date.today, compare=False)
    company: Company = field(default=Company(), compare=False)
    sent: bool = field(default=False, compare=False)  # exported from the window
    replaces: date | None = field(default=None, compare=False)  # the day of the last other one sent

    @cached_property
    def totals(self) -> Totals:
        prices = ((line.variable, line.price) for line in self.lines)
        unit = summed(self.base_price, prices, (line.price for line in self.lines if line.once))
        return totals(unit, self.terms, self.digits)

    @property
    def total_text(self) -> str:
        return total_text(self.totals, self.currency) if self.is_priced else ""

    @property
    def is_draft(self) -> bool:
        return bool(self.open)

    @property
    def valid_until(self) -> date | None:
        """A draft binds nobody."""
        days = 0 if self.is_draft else self.terms.valid_days
        return self.day + min(timedelta(days), date.max - self.day) if days else None

    @cached_property
    def parts(self) -> list[ListedPart]:
        return parts_list(self.lines, self.terms.quantity)

    @property
    def summary(self) -> str:
        state = tr("sent {day}", day=self.day) if self.sent else tr("saved {day}", day=self.day)
        return ", ".join(filter(None, (state, tr("draft") * self.is_draft, self.total_text)))


def fingerprint(choices: Mapping[str, str]) -> str:
    return sha256(json.dumps(sorted(choices.items())).encode()).hexdigest()[:12]


def priced(configuration: Configuration, terms: Terms) -> Quote:
    """At today's prices, and from no company yet."""
    kb, currency = configuration.kb, configuration.kb.product.currency
    with speaking(Speech()):
        (lines, questions), name = lines_of(configuration, terms.quantity), product_name(kb)
    base_price, basis = configuration.bill.base_price, fingerprint(configuration.entries)
    digits = currency_digits(currency)
    return Quote(name, currency, base_price, kb.is_priced, lines, questions, terms, basis, digits)


def signed(quote: Quote) -> Quote:
    """One that was saved before any company was set, and never sent, comes from today's."""
    is_anonymous = quote.company == Company() and not quote.sent
    return replace(quote, company=remembered_company()) if is_anonymous else quote
