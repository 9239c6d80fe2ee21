"""A quote: an offer at one moment, complete in itself, so that it outlives its knowledge base."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from hashlib import sha256

from engine.configuring.offer import Offer, Terms
from engine.configuring.pricing import Totals, summed, total_text, totals
from engine.configuring.quoting.company import Company, remembered_company
from engine.configuring.quoting.lines import Line, Question, lines_of, product_name
from engine.configuring.quoting.parts import ListedPart, parts_list
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.text.money import currency_digits


@dataclass(frozen=True)
class Quote:
    """Two are equal if they offer the same on the same terms, whenever and by whomever they were made."""

    product: str
    currency: str
    base_price: Decimal | None
    is_priced: bool
    lines: tuple[Line, ...]
    open: tuple[Question, ...]
    terms: Terms
    basis: str  # the `fingerprint` of the choices
    digits: int  # that its sums are rounded to; kept, as those of a currency can change
    day: date = field(default_factory=date.today, compare=False)
    company: Company = field(default=Company(), compare=False)
    sent: bool = field(default=False, compare=False)  # exported from the window
    replaces: date | None = field(default=None, compare=False)  # the day of the last other one sent

    @cached_property
    def totals(self) -> Totals:
        unit = summed(self.base_price, {line.variable: line.price for line in self.lines})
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
        state = "sent" if self.sent else "saved"
        return ", ".join(filter(None, (f"{state} {self.day}", "draft" * self.is_draft, self.total_text)))


def fingerprint(choices: Mapping[str, str]) -> str:
    return sha256(json.dumps(sorted(choices.items())).encode()).hexdigest()[:12]


def priced(kb: KnowledgeBase, choices: Mapping[str, str], settled: Mapping[str, str], terms: Terms) -> Quote:
    """At today's prices, and from no company yet."""
    product = kb.product
    lines, questions = lines_of(kb, settled)
    name, basis = product_name(kb), fingerprint(choices)
    return Quote(
        name,
        product.currency,
        product.base_price,
        kb.is_priced,
        lines,
        questions,
        terms,
        basis,
        currency_digits(product.currency),
    )


def issued(quote: Quote, offer: Offer) -> Quote:
    """Dated today, from today's company, and naming the quote that it replaces."""
    sent = [earlier.day for earlier in offer.quotes if earlier.sent and earlier != quote]
    return replace(
        quote, day=date.today(), company=remembered_company(), sent=False, replaces=max(sent, default=None)
    )


def signed(quote: Quote) -> Quote:
    """One that was saved before any company was set, and never sent, comes from today's."""
    is_anonymous = quote.company == Company() and not quote.sent
    return replace(quote, company=remembered_company()) if is_anonymous else quote


def standing_quote(offer: Offer, choices: Mapping[str, str]) -> Quote | None:
    """The last quote if it was for these choices; should the terms have changed, its prices on those."""
    if not offer.quotes or (last := offer.quotes[-1]).basis != fingerprint(choices):
        return None
    return last if last.terms == offer.terms else issued(replace(last, terms=offer.terms), offer)


def with_saved(offer: Offer, quote: Quote) -> Offer:
    """Earlier quotes are never overwritten: one that differs from the last is added."""
    if offer.quotes and offer.quotes[-1] == quote:
        return offer
    return replace(offer, quotes=(*offer.quotes, issued(quote, offer)))


def with_sent(offer: Offer, quote: Quote) -> Offer:
    """The same document in another format, or the saved one going out as it is, adds no revision."""
    quotes = offer.quotes
    if quotes and (quotes[-1], quotes[-1].day, quotes[-1].company) == (quote, quote.day, quote.company):
        quotes = quotes[:-1]
    return replace(offer, quotes=(*quotes, replace(quote, sent=True)))
