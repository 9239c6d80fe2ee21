"""An offer: a configuration with its customer and terms, and the quotes made of it so far."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from uuid import uuid4

from engine.configuring.configuration import Configuration
from engine.offers.company import remembered_company
from engine.offers.quote import Quote, fingerprint, priced
from engine.offers.terms import Terms


@dataclass(frozen=True)
class Offer(Terms):
    key: str = field(default_factory=lambda: uuid4().hex)  # tells it from an offer with the same content
    ordered: date | None = None  # when it was recorded as an order
    quotes: tuple[Quote, ...] = field(default=(), repr=False)  # saved or sent, oldest first
    holds_prices: bool = False  # the last quote's prices stand for as long as its choices do
    configuration: Configuration | None = field(default=None, repr=False, compare=False)  # None until opened

    @property
    def terms(self) -> Terms:
        return Terms(**{each.name: getattr(self, each.name) for each in fields(Terms)})

    def duplicate(self) -> "Offer":
        """The same configuration and terms for an offer of its own, with no reference and no past."""
        return Offer(**{**vars(self.terms), "reference": ""}, configuration=self.configuration)

    def quote(self) -> Quote:
        """What it comes to now."""
        assert self.configuration
        held = self.standing_quote(self.configuration.entries) if self.holds_prices else None
        if (
            held
            and self.configuration.kb.has_quantity_breaks
            and self.quotes[-1].terms.quantity != self.quantity
        ):
            held = None  # its prices were those of another quantity
        return held or priced(self.configuration, self.terms)

    def issued(self, quote: Quote) -> Quote:
        """Dated today, from today's company, and naming the customer's earlier quote that it replaces."""
        earlier = (each for each in self.quotes if each.terms.customer in ("", quote.terms.customer))
        sent = max((each.day for each in earlier if each.sent and each != quote), default=None)
        return replace(quote, day=date.today(), company=remembered_company(), sent=False, replaces=sent)

    def standing_quote(self, choices: Mapping[str, str]) -> Quote | None:
        """The last quote if it was for these choices; should the terms have changed, its prices on those."""
        if not self.quotes or (last := self.quotes[-1]).basis != fingerprint(choices):
            return None
        return last if last.terms == self.terms else self.issued(replace(last, terms=self.terms))

    def with_saved(self, quote: Quote) -> "Offer":
        """Earlier quotes are never overwritten: one that differs from the last is added."""
        if self.quotes and self.quotes[-1] == quote:
            return self
        return replace(self, quotes=(*self.quotes, self.issued(quote)))

    def with_sent(self, quote: Quote) -> "Offer":
        """The same document in another format, or the saved one going out as it is, adds no revision."""
        earlier = self.quotes[:-1] if self.quotes and _is_same_record(self.quotes[-1], quote) else self.quotes
        return replace(self, quotes=(*earlier, replace(quote, sent=True)))

    def with_records(self, quotes: Iterable[Quote], ordered: date | None) -> "Offer":
        """With another copy's quotes and order too. Those quotes come first, and none is doubled."""
        mine, joined = list(self.quotes), []
        for theirs in quotes:
            twin = next((place for place, own in enumerate(mine) if _is_same_record(own, theirs)), None)
            own = theirs if twin is None else mine.pop(twin)
            joined.append(replace(own, sent=True) if theirs.sent and not own.sent else own)
        return replace(self, quotes=(*joined, *mine), ordered=self.ordered or ordered)


def _is_same_record(one: Quote, other: Quote) -> bool:
    """Its basis may have followed a rename."""
    return (one.day, one.company) == (other.day, other.company) and one == replace(other, basis=one.basis)
