"""The quotes in an offer's file. What several of them share, a specification or a picture, stands there once.

A specification's lines are JSON inside a TOML string: nobody edits them, and they are read many times faster.
"""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

import msgspec

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.toml.fields import FieldError, Fields
from engine.offers.company import COMPANY_KEYS, company_from, typed_keys
from engine.offers.lines import Line, OpenOption, QuotedInstance
from engine.offers.pictures import picture_from
from engine.offers.quote import Quote, QuotedItem
from engine.offers.saving.entries import ITEM_TERMS, TERMS, changed, day_in, entries, given, texts_in, within
from engine.offers.specification import Picture, Specification
from engine.offers.terms import ItemTerms, Terms

_T = TypeVar("_T", Line, OpenOption, QuotedInstance)
_QUOTE = (
    *("date", "number", "revision", "sent", "interim", "replaces", "currency", "digits", "cash_rounding"),
    *("terms", "company", "items", "total"),
)
_ITEM = (*ITEM_TERMS, "key", "specification", "amount", "new")
_SPECIFICATION = (
    "product",
    "currency",
    "priced",
    "base_price",
    "basis",
    "pictures",
    "instances",
    "open",
    "lines",
)
_WIDEST_EXPONENT = 3 * limits.NUMBER_DIGITS  # a price times an amount stays well inside it


def record_sections(quotes: Sequence[Quote]) -> Iterator[str]:
    pictures: dict[bytes, str] = {}
    texts: dict[str, str] = {}  # the name of each specification, by its text
    names: dict[int, str] = {}

    def picture_name(data: bytes) -> str:
        return pictures.setdefault(data, f"picture{len(pictures) + 1}") if data else ""

    def item_keys(item: QuotedItem) -> dict[str, object]:
        keys, whole = {"key": item.key, **changed(item.terms)}, item.specification
        if not item.is_position:
            return keys | {"amount": whole.base_price}
        if id(whole) not in names:
            text = _specification_text(
                whole, {each.variable: picture_name(each.data) for each in whole.pictures}
            )
            names[id(whole)] = texts.setdefault(text, f"s{len(texts) + 1}")
        return keys | given({"specification": names[id(whole)], "new": item.is_new})

    for quote in quotes:
        keys = {
            "date": quote.day,
            "number": quote.number,
            "revision": quote.revision,
            "sent": quote.sent,
            "interim": quote.interim,
            "replaces": quote.replaces,
            "currency": quote.currency,
            "digits": quote.digits,
            "cash_rounding": quote.cash_step or None,
            "terms": changed(quote.terms),
            "company": given(vars(quote.company) | {"logo": picture_name(quote.company.logo)}),
            "items": list(map(item_keys, quote.items)),
            "total": quote.totals.total,
        }
        yield f"[[quotes]]\n{entries(given(keys))}"
    yield from (f"[specifications.{name}]\n{text}" for text, name in texts.items())
    if pictures:
        yield f"[pictures]\n{entries({name: b64encode(data).decode() for data, name in pictures.items()})}"


def _specification_text(whole: Specification, pictures: dict[str, str]) -> str:
    keys = {"product": whole.product, "currency": whole.currency, "priced": whole.is_priced}
    head = entries(given(keys | {"base_price": whole.base_price, "basis": whole.basis, "pictures": pictures}))
    tables: dict[str, Sequence[msgspec.Struct]] = {
        "instances": whole.instances,
        "open": whole.open,
        "lines": whole.lines,
    }
    return head + "".join(
        f"{key} = '''\n{rows_text(rows)}'''\n" for key, rows in tables.items() if rows or key == "lines"
    )


def rows_text(rows: Sequence[msgspec.Struct]) -> str:
    text = msgspec.json.Encoder().encode_lines(rows).decode()
    return text.replace("'", r"\u0027").replace("\x7f", r"\u007f")


def quotes_in(top: Fields) -> tuple[Quote, ...]:
    with within("[pictures]"):
        pictures = {"": b""} | {
            name: picture_from(text) for name, text in texts_in(top.pairs("pictures")).items()
        }
    specifications, quotes = {}, []
    for name, table in top.pairs("specifications").items():
        with within(f"[specifications.{name}]"):
            specifications[name] = _specification(Fields(table, _SPECIFICATION), pictures)
    for number, table in enumerate(top.items("quotes"), 1):
        with within(tr("quote {number}", number=number)):
            quotes.append(_quote(Fields(table, _QUOTE), specifications, pictures))
    return tuple(quotes)


def _named(found: Mapping[str, Any], name: str) -> Any:
    if name not in found:
        raise InputError(tr('"{name}" is missing from the file', name=name), mend=tr("Is the file cut off?"))
    return found[name]


def _specification(keys: Fields, pictures: Mapping[str, bytes]) -> Specification:
    keys.require("basis", "lines")
    lines = _rows(keys, "lines", Line)
    if len({line.variable for line in lines}) < len(lines):
        raise FieldError("lines", tr("two of its lines are for the same variable"))
    numbers = (number for x in lines for number in (x.cost, x.per_unit, x.amount) if number is not None)
    if not all(n.is_finite() and abs(n.adjusted()) <= _WIDEST_EXPONENT for n in numbers):
        raise FieldError("lines", tr("a number has too many digits"))
    return Specification(
        keys.text("product"),
        keys.text("currency"),
        keys.number("base_price"),
        keys.flag("priced"),
        lines,
        _rows(keys, "open", OpenOption),
        keys.text("basis"),
        tuple(
            Picture(shown, _named(pictures, name))
            for shown, name in texts_in(keys.pairs("pictures")).items()
            if name
        ),
        _rows(keys, "instances", QuotedInstance),
    )


def _rows(keys: Fields, key: str, kind: type[_T]) -> tuple[_T, ...]:
    try:
        return tuple(msgspec.json.Decoder(kind).decode_lines(keys.text(key)))
    except (msgspec.MsgspecError, RecursionError) as error:
        raise FieldError(key, tr('"{key}" is damaged ({why})', key=key, why=error)) from None


def _quote(keys: Fields, specifications: Mapping[str, Specification], pictures: Mapping[str, bytes]) -> Quote:
    if "date" not in keys or "total" not in keys:
        raise InputError(tr('it lacks its "date" or its "total"'), mend=tr("Is the file cut off?"))
    company, digits = Fields(keys.pairs("company"), COMPANY_KEYS), keys.count("digits") or 0
    limits.within(digits, limits.NUMBER_DIGITS, tr("digits"))
    quote = Quote(
        tuple(_item(Fields(table, _ITEM), specifications) for table in keys.items("items")),
        Terms(**typed_keys(Fields(keys.pairs("terms"), TERMS), Terms)),
        keys.text("currency"),
        digits,
        keys.number("cash_rounding") or Decimal(0),
        keys.text("number"),
        keys.count("revision") or 1,
        day_in(keys, "date") or date.min,
        company_from(company, _named(pictures, company.text("logo"))),
        keys.flag("sent"),
        keys.flag("interim"),
        day_in(keys, "replaces"),
    )
    if quote.totals.total != keys.table["total"]:
        cause = tr("its lines and terms come to {total:f}, not to its total", total=quote.totals.total)
        raise FieldError("total", cause, tr("A quote is a record: change [offer] and the [[items]] instead."))
    return quote


def _item(keys: Fields, specifications: Mapping[str, Specification]) -> QuotedItem:
    if keys.one_of("specification", "amount") == "amount":
        whole = Specification("", base_price=keys.number("amount"))
    else:
        whole = _named(specifications, keys.text("specification"))
    return QuotedItem(
        keys.count("key") or 0, ItemTerms(**typed_keys(keys, ItemTerms)), whole, keys.flag("new")
    )
