"""The file of a saved configuration: its choices, its terms and every quote made of it, as TOML."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_text
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.formats.toml.fields import FieldError, Fields, is_number
from engine.formats.toml.reading import toml_document
from engine.formats.toml.writing import key_text, laid_out
from engine.knowledge.variables import NO, YES
from engine.offers.company import COMPANY_KEYS, company_from, logo_from, logo_text
from engine.offers.lines import Line, OpenOption
from engine.offers.offer import Offer
from engine.offers.quote import Quote
from engine.offers.terms import Terms
from engine.text.numbers import plain

FORMAT = 2
KIND = "configuration"


_TERMS, _LINE, _QUESTION = ([each.name for each in fields(kind)] for kind in (Terms, Line, OpenOption))
_TOP = ("format", "kind", "revisions", "accepted", "product", "offer", "choices", "quotes", "logos")
_QUOTE = (
    *("date", "sent", "replaces", "product", "currency", "priced", "base_price", "basis", "digits"),
    *("terms", "company", "open", "lines", "total"),
)


@dataclass(frozen=True)
class ProductPlace:
    """Where the product is: an example, or paths relative to the configuration's file."""

    name: str = ""
    example: str = ""
    knowledge_base: str = ""
    last_seen: str = ""  # absolute, for a configuration that was moved alone
    model: str = ""  # only if it is not the knowledge base's own


@dataclass(frozen=True)
class Saved:
    source: ProductPlace
    choices: Mapping[str, str]
    accepted: frozenset[str]
    offer: Offer
    path: Path = field(compare=False)


def document_text(saved: Saved) -> str:
    offer = saved.offer
    accepted = [name for name in saved.choices if name in saved.accepted]
    logos = {quote.company.logo: "" for quote in offer.quotes if quote.company.logo}
    logos = {logo: f"logo{number}" for number, logo in enumerate(logos, 1)}
    sections = [
        _entries({"format": FORMAT, "kind": KIND, "revisions": len(offer.quotes), "accepted": accepted}),
        f"[product]\n{_entries(_given(vars(saved.source)))}",
        f"[offer]\n{_entries(vars(offer.terms) | _given({'key': offer.key, 'ordered': offer.ordered}))}",
        f"[choices]\n{_entries(saved.choices)}",
        *(f"[[quotes]]\n{_entries(_quote_keys(quote, logos))}" for quote in offer.quotes),
    ]
    if logos:
        sections.append(f"[logos]\n{_entries({name: logo_text(logo) for logo, name in logos.items()})}")
    return "\n".join(sections)


def _quote_keys(quote: Quote, logos: Mapping[bytes, str]) -> dict[str, object]:
    keys = {
        "date": quote.day,
        "sent": quote.sent,
        "replaces": quote.replaces,
        "product": quote.product,
        "currency": quote.currency,
        "priced": quote.is_priced,
        "base_price": quote.base_price,
        "basis": quote.basis,
        "digits": quote.digits,
        "terms": _given(vars(quote.terms)),
        "company": _given(vars(quote.company) | {"logo": logos.get(quote.company.logo)}),
        "open": [_given({key: getattr(each, key) for key in _QUESTION}) for each in quote.open],
        "lines": [_given({key: getattr(line, key) for key in _LINE}) for line in quote.lines],
        "total": quote.totals.total,
    }
    return _given(keys)


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value or is_number(value)}


def _entries(keys: Mapping[str, object]) -> str:
    return "".join(f"{key_text(key)} = {laid_out(value)}\n" for key, value in keys.items())


def read_document(path: Path) -> Saved:
    """Needs no knowledge base."""
    try:
        return _saved(toml_document(read_text(path), KIND, FORMAT), path)
    except InputError as error:
        raise error.at(file=path) from None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(place=place) from None


def _saved(document: dict[str, Any], path: Path) -> Saved:
    if document.get("kind") != KIND:
        mend = tr("It is a knowledge base: configure the product, and save that.")
        mend = mend if "variables" in document else tr('One has the line kind = "{kind}".', kind=KIND)
        raise InputError(tr("this is not a saved configuration"), mend=mend)
    top = Fields(document, _TOP)
    with _within("[product]"):
        keys = Fields(top.pairs("product"), vars(ProductPlace()))
        source = ProductPlace(**{key: keys.text(key) for key in keys.table})
    with _within("[choices]"):
        choices = {name: _value(name, value) for name, value in top.pairs("choices").items()}
    with _within("[logos]"):
        keys = Fields(top.pairs("logos"), top.pairs("logos"))
        logos = {"": b""} | {name: logo_from(keys.text(name)) for name in keys.table}
    quotes = []
    for number, table in enumerate(top.items("quotes"), 1):
        with _within(tr("quote {number}", number=number)):
            quotes.append(_quote(Fields(table, _QUOTE), logos))
    if "choices" not in top or top.count("revisions") not in (None, len(quotes)):
        lack = tr(
            "{announced} revisions are announced, and {found} follow",
            announced=top.count("revisions"),
            found=len(quotes),
        )
        mend = tr("Is the file cut off? If it was edited, correct it.")
        raise InputError(lack if "choices" in top else tr("there is no section [choices]"), mend=mend)
    with _within("[offer]"):
        keys = Fields(top.pairs("offer"), (*_TERMS, "key", "ordered"))
        terms = _terms(keys)
        # A file that was written by hand is still the same offer each time it is opened.
        key = keys.text("key") or sha256(repr((path.name, terms)).encode()).hexdigest()[:32]
        offer = Offer(**vars(terms), key=key, ordered=_day(keys, "ordered"), quotes=tuple(quotes))
    return Saved(source, choices, frozenset(top.texts("accepted")).intersection(choices), offer, path)


def _value(name: str, value: object) -> str:
    if isinstance(value, bool):
        return YES if value else NO
    if isinstance(value, str):
        return value
    number = Fields({name: value}, [name]).number(name, tr("Or write text in quotation marks."))
    return plain(number or Decimal(0))


def _day(keys: Fields, key: str) -> date | None:
    return keys.typed(key, date.min, tr("a date such as 2026-12-31")) if key in keys else None


def _terms(keys: Fields) -> Terms:
    readers: dict[type, Callable[[str], object]] = {str: keys.text, int: keys.count, Decimal: keys.number}
    given: dict[str, Any] = {
        each.name: readers[type(each.default)](each.name) for each in fields(Terms) if each.name in keys
    }
    return Terms(**given)


def _quote(keys: Fields, logos: Mapping[str, bytes]) -> Quote:
    if "date" not in keys or "total" not in keys:
        raise InputError(tr('it lacks its "date" or its "total"'), mend=tr("Is the file cut off?"))
    company = Fields(keys.pairs("company"), COMPANY_KEYS)
    if company.text("logo") not in logos:
        raise InputError(tr("its logo is missing from [logos]"), mend=tr("Is the file cut off?"))
    quote = Quote(
        keys.text("product"),
        keys.text("currency"),
        keys.number("base_price"),
        keys.flag("priced"),
        tuple(_line(Fields(table, _LINE)) for table in keys.items("lines")),
        tuple(_question(Fields(table, _QUESTION)) for table in keys.items("open")),
        _terms(Fields(keys.pairs("terms"), _TERMS)),
        keys.text("basis"),
        _digits(keys),
        _day(keys, "date") or date.min,
        company_from(company, logos[company.text("logo")]),
        keys.flag("sent"),
        _day(keys, "replaces"),
    )
    if len({line.variable for line in quote.lines}) < len(quote.lines):
        raise FieldError("lines", tr("two of its lines are for the same variable"))
    if quote.totals.total != keys.table["total"]:
        cause = tr("its lines and terms come to {total:f}, not to its total", total=quote.totals.total)
        raise FieldError("total", cause, tr("A quote is a record: change [offer] and [choices] instead."))
    return quote


def _digits(keys: Fields) -> int:
    """Format 1 does not state them, but wrote the total with just that many."""
    stated, total = keys.count("digits"), keys.number("total") or Decimal(0)
    digits = max(0, -int(total.as_tuple().exponent)) if stated is None else stated
    limits.within(digits, limits.NUMBER_DIGITS, tr("digits"))
    return digits


def _line(keys: Fields) -> Line:
    variable, value, section, option, choice, part = map(keys.text, _LINE[:6])
    price, per_unit, unit = keys.price("price"), keys.number("per_unit"), keys.text("unit")
    abstract, implied = keys.flag("abstract"), keys.flag("implied")
    # Format 1 does not state the amount, which is the value of a line with a price per unit.
    amount = keys.number("amount") if "amount" in keys or per_unit is None else checked_number(value)
    return Line(
        variable,
        value,
        section,
        option,
        choice,
        part,
        price,
        per_unit,
        unit,
        abstract,
        implied,
        amount,
        keys.text("kind"),
        keys.flag("once"),
    )


def _question(keys: Fields) -> OpenOption:
    return OpenOption(keys.text("variable"), keys.text("section"), keys.text("option"), keys.flag("implied"))
