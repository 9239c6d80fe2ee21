"""Which columns of an order table are options.

Knowledge bases get passed around, so a column is taken only if it looks like an option. In doubt, it is left.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from engine.base.errors import Ambiguous
from engine.base.messages import later, tr
from engine.formats.starter.variables import filled_cells, is_yes_or_no, measures_in
from engine.tables.sheet import Column, Sheet
from engine.text.dates import is_date
from engine.text.money import is_currency
from engine.text.numbers import decimals_of, readings, split_affix
from engine.text.words import fold, is_blank, truth

_CUSTOMERS, _CONTACTS, _ORDERS = (
    later("customers or people"),
    later("contact details"),
    later("order numbers"),
)
_DATES, _AMOUNTS, _TEXT, _QUANTITY = (
    later("dates"),
    later("amounts"),
    later("free text"),
    later("the order quantity"),
)
_PEOPLE = (
    "customers?|cust|clients?|buyer|purchaser|company|organi[sz]ation|account|dealer|reseller|distributor"
    "|(?:first|last|sur|full|given|family|user) ?name|sales ?(?:person|man|rep|engineer|manager)|rep|seller"
    "|owner|employee|user|author|(?:sold|ship|bill) to(?: party)?"
    "|[a-z]+ed (?:by|to)|partner"
    "|(?:end)?kunden?|firma|(?:vor|nach)name|verkäufer|vertreter|händler|société|cliente|projec?k?t"
)
_NUMBER = "(?:id|no|nr|num|number|nummer|ref|reference|#)"
_DOCUMENTS = (
    "(?:order|quote|quotation|offer|invoice|contract|po|session|auftrags?|angebots?|bestell|commande)"
)
# What a header has to end in: "customer name" holds customers, but "customer segment" is an option.
_HEADERS = {
    _QUANTITY: "^(?:(?:order|ordered|line ?item|item) )?(?:quantity|qty|count)(?: ordered)?"
    "|^(?:number of )?orders|^(?:bestell)?menge|^anzahl|^stück(?:zahl)?|^quantité|^qté|^cantidad",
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
_MOST_CODES = 2_000
_SAMPLE = 5_000


# "Pearl White" is written as a person's name is. Under a header such as these, it is not in doubt.
_OPTION_HEADER = re.compile(
    "colou?r|finish|paint|material|model|type|trim|wood|fabric|style|series|package|variant|option"
    "|farbe|ausführung|oberfläche|couleur|finition|modèle|acabado|modelo"
)
_WORD = r"[^\W\d_]+(?:[-'’][^\W\d_]+)*"
_FULL_NAME = re.compile(rf"{_WORD}(?:(?:\. ?|,? ){_WORD}\.?){{1,4}}")
_LOGIN = re.compile(rf"{_WORD}[.\\]{_WORD}")
_MOST_WORDS = 30  # more different words than these are names of people or places


class _Objection(NamedTuple):
    reason: str = ""
    what: str = ""  # that the column seems to hold


def objections(sheet: Sheet) -> dict[str, str]:
    """For each column, why it is no option, as in "looks like dates"; nothing for an option."""
    objected = {column.name: _objection(column, bool(sheet.header_row)) for column in sheet.columns}
    personal = [column for column in sheet.columns if objected[column.name].what in (_CUSTOMERS, _CONTACTS)]
    found = {name: objection.reason for name, objection in objected.items()}
    for column in sheet.columns:
        if not found[column.name] and not is_yes_or_no(column):
            leader = next((other for other in personal if _moves_with(column, other)), None)
            found[column.name] = tr('goes with "{name}"', name=leader.name) if leader else ""
    return found


def _objection(column: Column, has_header: bool) -> _Objection:
    if not filled_cells(column):
        return _Objection(tr("is empty"))
    if has_header and not column.is_named:
        return _Objection(tr("has no name"))
    texts = [text for text in column.values if not is_blank(text)]
    header = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w#€$£]", " ", column.name))
    named = next((what for what, pattern in _HEADER_PATTERNS.items() if pattern.search(header)), "")
    if named == _CONTACTS and all(readings(text) and len(text) < 4 for text in texts):
        named = ""  # no postcode or phone number is so short: these are miles per gallon in the city
    if named != _QUANTITY and is_yes_or_no(column) and all(truth(text) is not None for text in texts):
        return _Objection()  # says whether the product has a phone, and not whose
    if len(texts) < len(column.values) and {truth(text) for text in texts} <= {False}:
        return _Objection(tr("says nothing but no"))
    what = named or _content(column, is_named_as_option=bool(_OPTION_HEADER.search(header)))
    return _Objection(tr("looks like {what}", what=tr(what)) if what else "", what)


def _content(column: Column, is_named_as_option: bool) -> str:
    """What the cells look like, if not like an option's values."""
    counts = [(text, n) for text, n in zip(column.values, column.counts().tolist(), strict=True) if text]
    distinct, filled, sample = len(counts), filled_cells(column), counts[:_SAMPLE]

    def share(test: Callable[[str], object]) -> float:
        return sum(n for text, n in sample if test(text if len(text) < 200 else text[:200])) / sum(
            n for _, n in sample
        )

    if share(_ADDRESS.search) or share(_PHONE.fullmatch) > 0.5:
        return _CONTACTS
    if share(is_date) > 0.5:
        return _DATES
    if is_currency(column.unit) or share(lambda text: is_currency(split_affix(text)[1])) > 0.5:
        return _AMOUNTS
    if share(_COMPANY.search) > 0.2 or (share(_is_personal_name) > 0.6 and not is_named_as_option):
        return _CUSTOMERS
    # Options repeat. A short table has too few rows to show that.
    hardly_repeats = (distinct > 10 and distinct > 0.9 * filled) or distinct > min(
        max(30, filled / 2), _MOST_CODES
    )
    if hardly_repeats and not _holds_measurements(column):
        if share(lambda text: " " in text and not readings(text)) > 0.5:
            return later("names or free text")
        return (
            _AMOUNTS
            if share(re.compile(r"\d[.,]\d\d?$").search) > 0.5
            else later("order numbers or other ids")
        )
    if distinct > _MOST_WORDS and share(re.compile(_WORD).fullmatch) > 0.6 and not is_named_as_option:
        return _CUSTOMERS
    return _TEXT if share(lambda text: len(text.split()) > 6) > 0.5 and distinct > filled / 3 else ""


def _is_personal_name(text: str) -> bool:
    """`Ann Lee`, `Lee, Ann`, `A. LEE` or `ann.lee`."""
    words = re.findall(_WORD, text)
    is_capitalised = bool(words) and words[0][0].isupper() and words[-1][0].isupper() and len(words[-1]) > 2
    return bool(_LOGIN.fullmatch(text) or (is_capitalised and _FULL_NAME.fullmatch(text)))


def _holds_measurements(column: Column) -> bool:
    """Numbers with a unit; or short ones that are not in order, as a running number is, nor in cents."""
    try:
        _, unit, numbers = measures_in(column)
    except Ambiguous:  # which will be asked
        return True
    if unit or not numbers:
        return bool(numbers)
    as_written = [readings(text).get(".", 0) for text in column.values if text]
    steps = [later > earlier for earlier, later in pairwise(as_written)]
    is_running = not 0.1 < sum(steps) / max(len(steps), 1) < 0.9
    return not is_running and numbers[-1] < 20_000 and max(map(decimals_of, numbers)) < 2


def _moves_with(column: Column, personal: Column) -> bool:
    """Whether a column repeats words of a personal one, or has one value for each of its people."""
    if not len(column.codes) or len(column.values) < 2:
        return False
    pairs = zip(column.codes[:_SAMPLE].tolist(), personal.codes[:_SAMPLE].tolist(), strict=True)
    rows = [(own, other) for own, other in pairs if column.values[own] and personal.values[other]]
    repeated = sum(
        len(word := fold(column.values[own])) > 2 and word in fold(personal.values[other])
        for own, other in rows
    )
    if 2 * repeated > len(rows):
        return True
    # Set against the rows that could have differed, or an option that is seldom taken would seem to follow.
    people, commonest = (
        len({other for _, other in rows}),
        max(Counter(own for own, _ in rows).values(), default=0),
    )
    telling = (len(rows) - people) * (1 - commonest / max(len(rows), 1))
    slips = len(rows) - sum({other: n for (_, other), n in Counter(rows).most_common()[::-1]}.values())
    return telling >= 5 and slips <= 0.05 * telling
