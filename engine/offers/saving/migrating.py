"""Brings the files of formats 1 and 2, which held one product, into today's shape."""

from decimal import Decimal
from typing import Any

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.formats.toml.fields import Fields
from engine.knowledge.variables import ON_REQUEST
from engine.offers.lines import CHARGE, Line, OpenOption
from engine.offers.saving.entries import within
from engine.offers.saving.records import rows_text

_TOP = ("format", "kind", "revisions", "accepted", "product", "offer", "choices", "quotes", "logos")
_OF_THE_PRODUCT = ("product", "currency", "priced", "base_price", "basis")
_OF_THE_QUOTE = ("date", "sent", "replaces", "currency", "digits", "company", "total")
_WORDS = ("variable", "value", "section", "option", "choice", "part")
_LINE = (*_WORDS, "price", "per_unit", "unit", "abstract", "implied", "amount", "kind", "once")


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    """The product becomes the only position. It takes the quantity, and the offer keeps the other terms."""
    top = Fields(document, _TOP)
    if "choices" not in top:
        raise InputError(tr("there is no section [choices]"), mend=tr("Is the file cut off?"))
    offer, position = _split(top.pairs("offer"))
    position |= {"product": "p1", "choices": top.pairs("choices"), "accepted": top.items("accepted")}
    quotes, specifications = [], {}
    for number, table in enumerate(top.items("quotes"), 1):
        with within(tr("quote {number}", number=number)):
            keys = Fields(table, (*_OF_THE_PRODUCT, *_OF_THE_QUOTE, "terms", "open", "lines"))
            specifications[name := f"s{number}"] = _specification(keys)
            terms, item = _split(keys.pairs("terms"))
            # Format 1 does not state the digits, but wrote the total with just that many.
            digits = max(0, -int((keys.number("total") or Decimal(0)).as_tuple().exponent))
            new = {
                "revision": number,
                "digits": digits,
                "terms": terms,
                "items": [item | {"specification": name}],
            }
            quotes.append(new | {key: keys.table[key] for key in _OF_THE_QUOTE if key in keys})
    was_sent = any(quote.get("sent") for quote in quotes)
    status = "won" if "ordered" in offer else "sent" if was_sent else "draft"
    return {
        "revisions": document.get("revisions", len(quotes)),
        "offer": offer | {"status": status},
        "products": {"p1": top.pairs("product")},
        "items": [position],
        "quotes": quotes,
        "specifications": specifications,
        "pictures": top.pairs("logos"),
    }


def _split(terms: dict[str, object]) -> tuple[dict[str, object], dict[str, object]]:
    rest = dict(terms)
    return rest, {"key": 1, "quantity": rest.pop("quantity", 1)}


def _specification(keys: Fields) -> dict[str, object]:
    lines = [_line(Fields(table, _LINE)) for table in keys.items("lines")]
    asked = (Fields(table, OpenOption.__struct_fields__) for table in keys.items("open"))
    still_open = [
        OpenOption(q.text("variable"), q.text("section"), q.text("option"), q.flag("implied")) for q in asked
    ]
    own = {key: keys.table[key] for key in _OF_THE_PRODUCT if key in keys}
    return own | {"lines": rows_text(lines), "open": rows_text(still_open)}


def _line(keys: Fields) -> Line:
    variable, value, section, option, choice, part = map(keys.text, _WORDS)
    price, per_unit, kind = keys.price("price"), keys.number("per_unit"), keys.text("kind")
    return Line(
        variable,
        value,
        "" if kind == CHARGE else section,
        option,
        "" if kind == CHARGE else choice,
        part,
        None if price == ON_REQUEST else price,
        price == ON_REQUEST,
        per_unit,
        keys.text("unit"),
        keys.flag("abstract"),
        keys.flag("implied"),
        # Format 1 does not state the amount, which is the value of a line with a price per unit.
        keys.number("amount") if "amount" in keys or per_unit is None else checked_number(value),
        kind,
        keys.flag("once"),
    )
