"""Quotes side by side: only where they differ, and by how much from the first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from engine.base.messages import figure, tr
from engine.knowledge.variables import ON_REQUEST, Price
from engine.offers.export.content import discount_text, percent_text
from engine.offers.lines import PART, Line
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification
from engine.pricing.bill import price_text, summed
from engine.text.money import money

MOST_COMPARED = 3


@dataclass(frozen=True)
class Entry:
    text: str
    price: str = ""
    delta: str = ""  # against the first quote; empty if there is none, or if a price is not known

    def __str__(self) -> str:
        price = self.price or tr("no charge")
        figures = f"{price} ({self.delta})" if self.delta else self.price
        return "\n".join(filter(None, (self.text, figures)))


@dataclass(frozen=True)
class Difference:
    subject: str
    entries: tuple[Entry, ...]


def differences(quotes: Sequence[Quote]) -> list[Difference]:
    """The total of priced quotes comes first, even where it is the same. Then each item, then the terms."""
    rows, most = list[Difference](), max(len(quote.items) for quote in quotes)
    for place in range(most):
        items = [quote.items[place] if place < len(quote.items) else None for quote in quotes]
        prefix = f"{place + 1}. " * (most > 1)
        rows += (replace(row, subject=prefix + row.subject) for row in _of_items(quotes, items))
    rows += [
        _plain(tr("Discount"), [discount_text(quote.terms, quote.currency) or "–" for quote in quotes]),
        _plain(tr("Tax"), [percent_text(quote.terms.tax) for quote in quotes]),
    ]
    found = [row for row in rows if len(set(row.entries)) > 1]
    if any(quote.is_priced for quote in quotes):
        entries = (Entry(tr("draft") * q.is_draft, q.total_text, total_delta(quotes[0], q)) for q in quotes)
        found.insert(0, Difference(tr("Total"), tuple(entries)))
    return found


def _of_items(quotes: Sequence[Quote], items: Sequence[QuotedItem | None]) -> Iterator[Difference]:
    """The items at one place of each quote. Their options are only compared if each quote has one there."""
    yield _plain(tr("Product"), [item.title if item else tr("not included") for item in items])
    if len(given := [item for item in items if item]) < len(items):
        return
    wholes = [item.specification for item in given]
    yield _priced(tr("Base price"), quotes, [("", whole.base_price or Decimal(0)) for whole in wholes])
    yield from _options(quotes, wholes)
    yield _plain(tr("Quantity"), [figure(item.terms.quantity) for item in given])
    yield _plain(tr("Discount"), [discount_text(item.terms, quotes[0].currency) or "–" for item in given])
    yield _plain(tr("Alternative"), [tr("yes") if item.terms.alternative else tr("no") for item in given])


def total_delta(old: Quote, new: Quote) -> str:
    """Of the known prices; nothing if the two cannot be compared or are the same."""
    delta = new.totals.total - old.totals.total
    if not delta or old.currency != new.currency or old.totals.is_unknown or new.totals.is_unknown:
        return ""
    return money(delta, new.currency, signed=True)


def _plain(subject: str, texts: list[str]) -> Difference:
    return Difference(subject, tuple(map(Entry, texts)))


def _priced(subject: str, quotes: Sequence[Quote], cells: list[tuple[str, Price | None]]) -> Difference:
    """The price of an open option is None."""
    first, entries = cells[0][1], []
    for quote, (text, price) in zip(quotes, cells, strict=True):
        delta = ""
        if isinstance(price, Decimal) and isinstance(first, Decimal) and quote.currency == quotes[0].currency:
            delta = money(price - first, quote.currency, signed=True) if price != first else ""
        entries.append(Entry(text, price_text(price if price or not text else None, quote.currency), delta))
    return Difference(subject, tuple(entries))


def _options(quotes: Sequence[Quote], wholes: Sequence[Specification]) -> Iterator[Difference]:
    """A row for each option, so that two alternatives of a feature tree stand beside each other."""
    places: dict[str, tuple[str, str]] = {}
    rows: defaultdict[tuple[str, str], list[list[Line]]] = defaultdict(lambda: [[] for _ in quotes])
    for column, whole in enumerate(wholes):
        for line in whole.lines:
            if not (line.implied or line.hidden) and line.kind != PART:
                rows[places.setdefault(line.variable, (line.section, line.option))][column].append(line)
    still_open = [{places.get(q.variable, (q.section, q.option)) for q in whole.open} for whole in wholes]
    for place, columns in rows.items():
        cells: list[tuple[str, Price | None]] = []
        for lines, questions in zip(columns, still_open, strict=True):
            price = summed(None, ((line.variable, line.price) for line in lines))
            text = ", ".join(line.choice or tr("included") for line in lines)
            if not lines and place in questions:
                cells.append((tr("open"), None))
            else:
                cells.append((text or tr("not included"), ON_REQUEST if price.on_request else price.amount))
        yield _priced(place[1], quotes, cells)
