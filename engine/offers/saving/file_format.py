"""The file of a saved offer: its terms, its items and every quote made of it, as TOML."""

import json
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_text
from engine.base.messages import tr
from engine.formats.toml.document import toml_document
from engine.formats.toml.fields import Fields
from engine.knowledge.variables import NO, YES
from engine.offers.company import typed_keys
from engine.offers.items import FreeLine, Item, Position
from engine.offers.offer import Offer, Status
from engine.offers.places import PLACE_KEYS, ProductPlace
from engine.offers.promises import Promise
from engine.offers.saving.entries import ITEM_TERMS, TERMS, changed, day_in, entries, given, within
from engine.offers.saving.migrating import migrated
from engine.offers.saving.records import quotes_in, record_sections
from engine.offers.specification import fingerprint
from engine.offers.terms import ItemTerms, Terms
from engine.text.numbers import plain

FORMAT = 3
KIND = "configuration"
LISTED = ("number", "status", "customer", "reference")  # these open [offer], where a list finds them quickly
_TOP = (
    "format",
    "kind",
    "revisions",
    "latest",
    "offer",
    "products",
    "items",
    "quotes",
    "specifications",
    "pictures",
)
_OFFER = (*TERMS, "number", "status", "key", "ordered")


def offer_text(offer: Offer, path: Path) -> str:
    """As it is to be written at `path`, from where it names its products."""
    head = {"format": FORMAT, "kind": KIND, "revisions": len(offer.quotes), "latest": latest(offer)}
    listed = "".join(f"{key} = {json.dumps(getattr(offer, key), ensure_ascii=False)}\n" for key in LISTED)
    terms = {key: value for key, value in vars(offer.terms).items() if key not in LISTED}
    rest = entries(terms | given({"key": offer.key, "ordered": offer.ordered}))
    names: dict[ProductPlace, str] = {}
    places: dict[object, ProductPlace] = {}
    items = []
    for item in offer.items:
        keys = {"key": item.key, **changed(item.terms)}
        if isinstance(item, FreeLine):
            items.append(f"[[items]]\n{entries(keys | {'amount': item.amount})}")
            continue
        now = item.configuration
        if (origin := (id(now.kb), now.model) if now else item.place) not in places:
            places[origin] = ProductPlace.of(now, path) if now else item.place.seen_from(path)
        keys["product"] = names.setdefault(places[origin], f"p{len(names) + 1}")
        keys |= given(
            {"prices": item.prices, "accepted": [name for name in item.choices if name in item.accepted]}
        )
        items.append(f"[[items]]\n{entries(keys)}\n[items.choices]\n{entries(item.choices)}")
    products = (
        f"[products.{name}]\n{entries(given({key: getattr(place, key) for key in PLACE_KEYS}))}"
        for place, name in names.items()
    )
    offer_section = f"[offer]\n{listed}{rest}".replace("\x7f", r"\u007f")
    text = "\n".join([entries(head), offer_section, *products, *items, *record_sections(offer.quotes)])
    # Or it could not be opened again.
    mend = tr("Duplicate the offer, which leaves its earlier quotes behind.")
    limits.within(len(text.encode()), limits.KNOWLEDGE_BASE_BYTES, tr("bytes in an offer"), mend)
    return text


def latest(offer: Offer) -> list[str]:
    """The day, total and currency of the last quote, and `+` if that total lacks prices on request."""
    if not offer.quotes:
        return []
    quote = offer.quotes[-1]
    total = f"{quote.totals.total:f}" if quote.is_priced else ""
    return [quote.day.isoformat(), total, quote.currency, "+" * bool(total and quote.totals.on_request)]


def read_offer(path: Path) -> Offer:
    """Needs no knowledge base: its positions stand as they were last quoted."""
    return parse_offer(read_text(path), path)


def parse_offer(text: str, path: Path) -> Offer:
    try:
        document = toml_document(text, tr("offer"), FORMAT)
        if document.get("kind") != KIND:
            mend = tr("It is a knowledge base: configure the product, and save that.")
            mend = mend if "variables" in document else tr('One has the line kind = "{kind}".', kind=KIND)
            raise InputError(tr("this is not a saved offer"), mend=mend)
        return _offer(Fields(document if document["format"] == FORMAT else migrated(document), _TOP), path)
    except InputError as error:
        raise error.at(file=path) from None


def _offer(top: Fields, path: Path) -> Offer:
    quotes, announced = quotes_in(top), top.count("revisions")
    if announced not in (None, len(quotes)) or "offer" not in top:
        cause = tr(
            "{announced} revisions are announced, and {found} follow", announced=announced, found=len(quotes)
        )
        mend = tr("Is the file cut off? If it was edited, correct it.")
        raise InputError(cause if "offer" in top else tr("there is no section [offer]"), mend=mend)
    places, items, folder = {}, list[Item](), path.resolve().parent
    for name, table in top.pairs("products").items():
        with within(f"[products.{name}]"):
            keys = Fields(table, PLACE_KEYS)
            stated: dict[str, Any] = typed_keys(keys, ProductPlace) | {"bound": keys.count("bound")}
            places[name] = ProductPlace(**stated, folder=folder)
    limits.within(len(top.items("items")), limits.POSITIONS, tr("positions in one offer"))
    for number, table in enumerate(top.items("items"), 1):
        with within(tr("item {number}", number=number)):
            items.append(_item(table, places))
    with within("[offer]"):
        keys = Fields(top.pairs("offer"), _OFFER)
        terms = Terms(**typed_keys(keys, Terms))
        offer = Offer(
            **vars(terms),
            items=tuple(items),
            # A file that was written by hand is still the same offer each time it is opened.
            key=keys.text("key") or sha256(repr((path.name, terms)).encode()).hexdigest()[:32],
            number=keys.text("number"),
            status=Status.named(keys.text("status") or Status.DRAFT),
            ordered=day_in(keys, "ordered"),
            quotes=quotes,
        )
    return _as_quoted(offer)


def _as_quoted(offer: Offer) -> Offer:
    """Gives a key to items that were added or copied by hand, and to the others what they were quoted at."""
    quoted = {item.key: item for quote in offer.quotes[-1:] for item in quote.items if item.is_position}
    items, seen, free_key = [], {0}, offer.next_key
    for item in offer.items:
        if item.key in seen:
            item, free_key = replace(item, key=free_key), free_key + 1
        seen.add(item.key)
        if isinstance(item, Position) and (record := quoted.get(item.key)):
            basis = fingerprint(item.choices)
            promise = Promise.made_in(offer.quotes[-1], record)
            item = replace(item, promise=replace(promise, basis=basis * (basis == promise.quoted.basis)))
        items.append(item)
    return replace(offer, items=tuple(items))


def _item(table: Any, places: dict[str, ProductPlace]) -> Item:
    keys = Fields(table, (*ITEM_TERMS, "key", "amount", "product", "prices", "accepted", "choices"))
    own = {**typed_keys(keys, ItemTerms), "key": keys.count("key") or 0}
    if keys.one_of("product", "amount") == "amount":
        return FreeLine(**own, amount=keys.number("amount") or Decimal(0))
    if keys.text("product") not in places:
        raise InputError(tr("there is no section [products.{name}]", name=keys.text("product")))
    keys.require("choices")
    choices = {name: _value(name, value) for name, value in keys.pairs("choices").items()}
    typed = Fields(keys.pairs("prices"), keys.pairs("prices"))
    return Position(
        **own,
        choices=choices,
        accepted=frozenset(keys.texts("accepted")).intersection(choices),
        prices={key: typed.number(key) or Decimal(0) for key in typed.table},
        place=places[keys.text("product")],
    )


def _value(name: str, value: object) -> str:
    if isinstance(value, bool):
        return YES if value else NO
    if isinstance(value, str):
        return value
    number = Fields({name: value}, [name]).number(name, tr("Or write text in quotation marks."))
    return plain(number or Decimal(0))
