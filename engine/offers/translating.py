"""A saved quote in another language, with the very figures that it has."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from engine.base.errors import InputError
from engine.configuring.configuration import Configuration
from engine.formats.files import load_knowledge_base
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NO, NOT_APPLICABLE
from engine.offers.itemising import hidden_names
from engine.offers.items import Position
from engine.offers.lines import TEXT
from engine.offers.offer import Offer
from engine.offers.places import ProductPlace
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification, specified


def translated(
    quote: Quote, offer: Offer, language: str, found: dict[ProductPlace, Path | str] | None = None
) -> tuple[Quote, list[str]]:
    """Labels come from the offer's products. Also names those that could not be opened, and keep theirs."""
    terms, kept = replace(quote.terms, language=language), []
    if terms == quote.terms:
        return quote, []

    @cache
    def product_at(place: ProductPlace) -> KnowledgeBase | None:
        with suppress(InputError):
            return (
                load_knowledge_base(file, place.most_instances)
                if (file := (found or {}).get(place) or place.find())
                else None
            )
        return None

    def product_of(item: QuotedItem) -> KnowledgeBase | None:
        """The one that still has most of its options. The position itself may have been removed since."""
        names, own = {x.variable for x in item.specification.lines if not x.kind}, offer.item(item.key)
        for position in (own,) if isinstance(own, Position) else offer.positions:
            kb = position.configuration.kb if position.configuration else product_at(position.place)
            if kb and (2 * len(names & kb.variables.keys()) > len(names) or (own and not names)):
                return kb
        return None

    def reworded(item: QuotedItem) -> QuotedItem:
        if not item.is_position:
            return item
        if (kb := product_of(item)) is None:
            kept.append(item.specification.product)
            return item
        today = specified(_as_quoted(kb, item.specification), item.terms.quantity, terms.language)
        return replace(item, specification=item.specification.worded_as(today, {}))

    return replace(quote, terms=terms, items=tuple(map(reworded, quote.items))), list(dict.fromkeys(kept))


def _as_quoted(kb: KnowledgeBase, quoted: Specification) -> Configuration:
    """What has no line and is not open was left out. The rules are not asked: they may have changed."""
    known = {
        *(line.variable for line in quoted.lines),
        *(each.variable for each in quoted.open),
        *hidden_names(kb),
    }
    present = {each.id for each in quoted.instances}
    values = {
        name: NO if v.is_yes_or_no and kb.owners[name] in (None, *present) else NOT_APPLICABLE
        for name, v in kb.variables.items()
        if name not in known
    }
    values |= {line.variable: line.value for line in quoted.lines if not line.kind}
    values |= {
        copy: values[asked]
        for copy, asked in kb.shared.items()
        if asked in values and kb.owners[copy] in present
    }
    settled = {name: value for name, value in values.items() if kb.layout.has(name, value)}
    texts = {
        line.variable: line.value for line in quoted.lines if line.kind == TEXT and line.variable in kb.texts
    }
    return Configuration(kb, settled, frozenset(), settled, texts=texts)
