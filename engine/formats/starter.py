"""Makes a starter knowledge base of an order table, leaving out the columns that are no options."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from engine.base import cells, limits
from engine.base.errors import InputError
from engine.base.sheet import Column, Sheet
from engine.formats.integrity import check_size
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.variables import YES_NO, Kind, Variable

_CUSTOMERS, _CONTACTS, _ORDERS = "customers or people", "contact details", "order numbers"
_DATES, _AMOUNTS, _TEXT = "dates", "amounts", "free text"
_PEOPLE = (
    "customers?|cust|clients?|buyer|purchaser|company|organi[sz]ation|account|dealer|reseller|distributor"
    "|(?:first|last|sur|full|given|family|user) ?name|sales ?(?:person|man|rep|engineer|manager)|rep|seller"
    "|owner|employee|user|author|(?:sold|ship|bill) to|(?:created|entered|approved|ordered|sold) by"
    "|(?:end)?kunden?|firma|(?:vor|nach)name|verkäufer|vertreter|händler|société|cliente|projec?k?t"
)
_NUMBER = "(?:id|no|nr|num|number|nummer|ref|reference|#)"
_DOCUMENTS = (
    "(?:order|quote|quotation|offer|invoice|contract|po|session|auftrags?|angebots?|bestell|commande)"
)
# What a header has to end in: "customer name" holds customers, but "customer segment" is an option.
_HEADERS = {
    _CONTACTS: "contact(?: person| name)|^contact|(?:customer|sales|client) contact|e ?mail|(?:tele)?phone"
    "|tel|fax|^mobile|add?resse?|street|strasse|zip|post(?:al)? ?code|plz|city|town|^ort|iban|vat id"
    "|telefon|ansprechpartner|kontakt",
    _CUSTOMERS: f"{_PEOPLE}|^name|^nom",
    _ORDERS: f"{_DOCUMENTS} ?{_NUMBER}|^{_DOCUMENTS}|^{_NUMBER}|serial|seriennummer|vin|uuid|guid",
    _DATES: r"date|\w*datum|timestamp|(?:created|ordered|updated|delivered)(?: at| on)?|^date .*",
    _AMOUNTS: r"price|\w*preis|prix|cost|amount|total|revenue|margin|discount|rabatt|betrag|umsatz|summe"
    "|tax|vat|(?:order|net|gross|contract) value|eur|usd|gbp|chf|[€$£]",
    _TEXT: "comments?|notes?|remarks?|description|memo|bemerkung(?:en)?|kommentar|notiz(?:en)?|free text",
}
_HEADER_PATTERNS = {
    what: re.compile(rf"(?:^| )(?:{words})(?: ?(?:{_NUMBER}|name|code|net|gross|[0-9]))?$")
    for what, words in _HEADERS.items()
}
_ADDRESS = re.compile(r"[^@\s]@[\w-]+\.\w|https?://|www\.\w")
_PHONE = re.compile(r"(?!\d+$)(?:\+|\(?0)(?:[ ()/.-]{0,2}\d){8,15}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}")
_COMPANY = re.compile(
    r"\w,? (?:GmbH|AG|KG|Ltd|Inc|LLC|PLC|plc|Corp|S\.A|SpA|S\.p\.A|B\.V|BV|A/S|Oy|& Co)\.?$"
)
_MONEY = re.compile(r"(?:[€$£¥]|EUR|USD|GBP|CHF) ?-?[\d.,' ]+|-?[\d.,' ]+ ?(?:[€$£¥]|EUR|USD|GBP|CHF)")
_MOST_CODES = 2_000
_SAMPLE = 5_000


class Verdict(NamedTuple):
    column: str
    values: int
    left_out: str  # why it is no option, as in "looks like dates"; empty for an option


def verdicts(sheet: Sheet) -> list[Verdict]:
    """Errs towards leaving a column out, since knowledge bases get passed around."""
    return [Verdict(c.name, len(c.values) - ("" in c.values), _objection(c)) for c in sheet.columns]


def _objection(column: Column) -> str:
    counts = {value: n for value, n in zip(column.values, column.counts().tolist(), strict=True) if value}
    if not counts:
        return "is empty"
    if len(counts) <= 6 and all(cells.truth(value) is not None for value in counts) and len(counts) > 1:
        return ""  # says whether the product has a phone, and not whose
    header = re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w#€$£]", " ", column.name)
    named = (what for what, pattern in _HEADER_PATTERNS.items() if pattern.search(cells.fold(header)))
    what = next(named, "") or _content(counts)
    return f"looks like {what}" if what else ""


def _content(counts: dict[str, int]) -> str:
    filled = sum(counts.values())
    sample = list(counts.items())[:_SAMPLE]

    def share(test: Callable[[str], object]) -> float:
        return sum(n for value, n in sample if test(value[:200])) / sum(n for _, n in sample)

    if share(_ADDRESS.search) or share(_PHONE.fullmatch) > 0.5:
        return _CONTACTS
    if share(cells.is_date) > 0.5:
        return _DATES
    if share(_MONEY.fullmatch) > 0.5:
        return _AMOUNTS
    if share(_COMPANY.search) > 0.2:
        return _CUSTOMERS
    # Options repeat. A short table has too few rows to show that.
    if (len(counts) > 10 and len(counts) > 0.9 * filled) or len(counts) > min(
        max(30, filled / 2), _MOST_CODES
    ):
        if share(lambda value: " " in value and not cells.readings(value)) > 0.5:
            return f"names or {_TEXT}"
        return _AMOUNTS if share(re.compile(r"\d[.,]\d\d?$").search) > 0.5 else f"{_ORDERS} or other ids"
    wordy = share(lambda value: len(value.split()) > 6) > 0.5
    return _TEXT if wordy and len(counts) > filled / 3 else ""


def starter_knowledge_base(sheet: Sheet, columns: Iterable[str] | None = None) -> KnowledgeBase:
    """A variable for each of `columns` (by default, the options), with its values exactly as written."""
    if columns is None:
        columns = [verdict.column for verdict in verdicts(sheet) if not verdict.left_out]
    variables = {column.name: _variable(column, sheet) for column in map(sheet.column, columns)}
    if not variables:
        cause = "no column looks like an option" if len(sheet) else "the table has a header but no orders"
        raise InputError(cause, file=sheet.path, mend="Name the columns to take." if len(sheet) else "")
    try:
        check_size(variables)
    except InputError as error:
        raise error.at(file=sheet.path) from None
    product = Product(sheet.path.stem, history=sheet.path.name) if sheet.path else Product()
    return KnowledgeBase(variables, product=product, path=sheet.path)


def _variable(column: Column, sheet: Sheet) -> Variable:
    values = [value for value in column.values if value]
    try:
        limits.within(len(values), limits.VALUES_PER_VARIABLE, "values in one variable")
        if not values:
            raise InputError("it is empty")
    except InputError as error:
        raise error.at(file=sheet.path, place=f'column "{column.name}"') from None
    if set(values) == set(YES_NO):
        return Variable(column.name)
    return Variable(column.name, Kind.CHOICE, tuple(sorted(values, key=_natural)))


def look_alikes(values: Iterable[str]) -> list[str]:
    """The first values found that differ only in case or spacing, or as `2` and `2.0` do."""
    spellings: dict[str, list[str]] = {}
    for value in values:
        key = re.sub(r"^(-?\d+)[.,](\d*?)0*$", r"\1.\2", cells.fold(value)[:200]).rstrip(".")
        spellings.setdefault(key, []).append(value)
    return next((alike for alike in spellings.values() if len(alike) > 1), [])


def _natural(value: str) -> tuple[list[str | float], str]:
    """Sorts `9 kV` before `10 kV`, whatever the order of the rows."""
    pieces = re.split(r"((?:^-)?[0-9]+(?:[.,][0-9]+)?)", value.casefold())
    return [float(piece.replace(",", ".")) if i % 2 else piece for i, piece in enumerate(pieces)], value
