"""An offer as the salesperson sees it while working on it, in the window's language."""

from dataclasses import dataclass
from decimal import Decimal

from engine.base.messages import figure, plural, tr
from engine.knowledge.variables import Price
from engine.offers.document import OfferDocument
from engine.offers.export import content
from engine.offers.items import Position
from engine.offers.offer import Offer
from engine.offers.quote import QuotedItem
from engine.offers.specification import Specification
from engine.offers.totals import ItemTotals, total_text
from engine.text.money import money
from engine.text.wording import capitalised, listed


@dataclass(frozen=True)
class ItemRow:
    key: int
    cells: tuple[str, ...]  # number, description, quantity, unit price, discount and amount
    is_alternative: bool
    needs_work: bool
    on_request: dict[str, str]  # the titles of its prices on request, by their lines' keys


@dataclass(frozen=True)
class Worksheet:
    rows: tuple[ItemRow, ...]
    sums: tuple[tuple[str, str], ...]
    notices: tuple[str, ...]


def worksheet(offer: Offer) -> Worksheet:
    quote = offer.quote()
    pairs = enumerate(zip(quote.items, quote.totals.items, strict=True), 1)
    rows = tuple(_row(number, item, totals, offer) for number, (item, totals) in pairs)
    sums = tuple(
        (name, content.price_text(amount, quote.currency)) for name, amount in content.quote_sums(quote)
    )
    return Worksheet(rows, sums, tuple(content.notices(quote)))


def _row(number: int, item: QuotedItem, totals: ItemTotals, offer: Offer) -> ItemRow:
    whole, terms, own, currency = item.specification, item.terms, offer.item(item.key), offer.currency
    still_open, lacking = (
        sum(not each.implied for each in whole.open) or len(whole.open),
        len(totals.unit.on_request),
    )
    remarks = (
        tr("Alternative") * terms.alternative,
        tr("As quoted: it cannot be configured") * (isinstance(own, Position) and not own.configuration),
        plural("{count:,} option open", "{count:,} options open", still_open) * bool(still_open),
        plural("{count:,} price on request", "{count:,} prices on request", lacking)
        * bool(lacking and whole.is_priced),
        content.summary(whole) or " ".join(terms.note.split()),
    )
    is_new = item.is_new or any(line.is_new for line in whole.lines)
    unit, amount = money(totals.unit.amount - totals.unit.once, currency), money(totals.net, currency)
    if totals.is_unknown:
        unit = amount = tr("on request") * offer.is_priced
    cells = (
        str(number),
        "\n".join(filter(None, (item.title + content.NEW * is_new, " · ".join(filter(None, remarks))))),
        figure(terms.quantity),
        unit,
        content.discount_text(terms, currency),
        f"({amount})" if terms.alternative and amount else amount,
    )
    asked = {line.key: line.title for line in whole.lines if line.on_request}
    return ItemRow(
        item.key, cells, terms.alternative, bool(still_open or (lacking and whole.is_priced)), asked
    )


def headline(document: OfferDocument) -> tuple[str, str, str]:
    """Beside the position that is being configured: a figure, what it stands for, and which prices it lacks.

    The figure is the offer's total or, where there are further items, this position's amount.
    """
    offer, position = document.offer, document.position
    if position is None or position.configuration is None:
        return money(Decimal(0), offer.currency), tr("Make a choice to add this position."), ""
    kb, totals, place = position.configuration.kb, offer.totals(), offer.items.index(position)
    own, is_alone = totals.items[place], len(offer.items) == 1 and not position.alternative
    if not kb.is_priced:
        return tr("No prices"), tr("Its quote lists the options."), ""
    unknown = [kb.variables[name].title for name in own.unit.on_request if name in kb.variables]
    if is_alone:
        remarks = [
            plural("Total", "Total for {count:,}", position.quantity)
            if position.is_complete
            else plural("So far", "So far for {count:,}", position.quantity),
            tr("less discount") * bool(own.discount or totals.discount),
            tr("with tax") * bool(own.tax_rate),
        ]
    else:
        remarks = [
            tr("Position {number}", number=place + 1),
            tr("whole offer {total}", total=total_text(totals, offer.currency)),
        ]
    remarks.append(tr("plus {count:,} on request", count=len(unknown)) * bool(unknown and is_alone))
    remarks.append(tr("promised prices") * offer.holds_prices)
    amount = money(totals.total if is_alone else own.net, offer.currency)
    return (
        capitalised(tr("on request")) if own.is_unknown else amount,
        " · ".join(filter(None, remarks)),
        tr("On request: {names}", names=listed(unknown, 12)) * bool(unknown),
    )


def offer_title(document: OfferDocument) -> str:
    offer = document.offer
    name = " ".join(filter(None, (offer.number, offer.customer)))
    return name or (document.file.path.stem if document.file else tr("New offer"))


def price_lines(whole: Specification) -> list[tuple[str, str]]:
    """What the price of one product is made of, so far, at the prices that its offer has."""
    rows: list[tuple[str, Price | None]] = [(tr("Base price"), whole.base_price)]
    for line in whole.lines:
        title = tr("Further item") if line.hidden else line.title
        title = tr("{charge} (once)", charge=title) if line.once else title
        rows.append((title + content.NEW * line.is_new, line.price))
    total = (tr("Total"), whole.price.amount)
    return [
        (title, content.price_text(price, whole.currency))
        for title, price in (*(r for r in rows if r[1]), total)
    ]
