"""One configured product with every label and price written out, so that it outlives its knowledge base."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec import structs

from engine.base.messages import speaking
from engine.configuring.configuration import Configuration
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.offers.instances import instances_of
from engine.offers.itemising import lines_of, product_name
from engine.offers.languages import speech_of
from engine.offers.lines import CHARGE, COMPUTED, PART, TEXT, Line, OpenOption, QuotedInstance
from engine.offers.pictures import product_picture
from engine.pricing.bill import UnitPrice, summed

UNPRICED = UnitPrice(Decimal(0), ("(product)",))
"""A product without prices is not free: beside priced items, the whole of it is on request."""

_MOST_PICTURES = 4


class Picture(NamedTuple):
    variable: str  # whose value it shows; empty for the product's own
    data: bytes


@dataclass(frozen=True)
class Specification:
    product: str
    currency: str = ""
    base_price: Decimal | None = None
    is_priced: bool = True
    lines: tuple[Line, ...] = field(default=(), repr=False)
    open: tuple[OpenOption, ...] = field(default=(), repr=False)
    basis: str = ""  # the `fingerprint` of the choices; empty for a free line, which has only a base price
    pictures: tuple[Picture, ...] = field(default=(), repr=False)
    instances: tuple[QuotedInstance, ...] = field(default=(), repr=False)

    @cached_property
    def price(self) -> UnitPrice:
        if not self.is_priced:
            return UNPRICED
        prices = ((line.variable, line.price) for line in self.lines)
        return summed(self.base_price, prices, (line.price for line in self.lines if line.once))

    def with_typed(self, prices: Mapping[str, Decimal]) -> "Specification":
        """With just these prices, by the lines' keys, for what is on request."""
        if all(line.cost == prices.get(line.key) for line in self.lines if line.on_request):
            return self
        lines = (structs.replace(x, cost=prices.get(x.key)) if x.on_request else x for x in self.lines)
        return replace(self, lines=tuple(lines))

    def worded_as(self, other: "Specification", today: Mapping[str, str]) -> "Specification":
        """With the other's words for all that both have. `today` gives a line's key there, if it differs."""
        words, asked = {line.key: line for line in other.lines}, {each.variable: each for each in other.open}

        def reworded(line: Line) -> Line:
            twin = words.get(today.get(line.key, line.key))
            # A label such as "cut to 1,370 mm" must not take a figure that today's formulas have changed.
            if twin is None or (line.kind in (CHARGE, PART) and _digits(twin.option) != _digits(line.option)):
                return line
            differs = line.kind in (COMPUTED, TEXT) and (twin.amount, twin.value) != (line.amount, line.value)
            choice = line.choice if differs else twin.choice
            return structs.replace(line, section=twin.section, option=twin.option, choice=choice)

        still_open = tuple(asked.get(each.variable, each) for each in self.open)
        titled = {each.id: each for each in other.instances}
        instances = tuple(titled.get(each.id, each) for each in self.instances)
        lines = tuple(map(reworded, self.lines))
        return replace(self, product=other.product, lines=lines, open=still_open, instances=instances)


_made: WeakKeyDictionary[Configuration, dict[tuple[int, str], Specification]] = WeakKeyDictionary()


def _digits(text: str) -> list[str]:
    """Of each number in it, whatever its marks."""
    return sorted(re.sub(r"\D", "", number) for number in re.findall(r"\d(?:[.,'’\u00a0\u202f]?\d)*", text))


def fingerprint(choices: Mapping[str, str]) -> str:
    return sha256(json.dumps(sorted(choices.items())).encode()).hexdigest()[:12]


def specified(configuration: Configuration, quantity: int, language: str) -> Specification:
    """At today's prices. It is worked out once for a configuration, however often that is saved."""
    kb, known = configuration.kb, _made.setdefault(configuration, {})
    key = quantity if kb.has_quantity_breaks else 1, language
    if key not in known:
        with speaking(speech_of(language)):
            # A copy, as a configuration keeps its bill in the language of whoever first asked for it.
            lines, questions = lines_of(
                replace(configuration) if kb.charges or kb.parts else configuration, quantity
            )
            known[key] = Specification(
                product_name(kb),
                kb.product.currency,
                kb.product.base_price,
                kb.is_priced,
                lines,
                questions,
                fingerprint(configuration.entries),
                _pictures(kb, lines),
                instances_of(configuration),
            )
    return known[key]


def _pictures(kb: KnowledgeBase, lines: tuple[Line, ...]) -> tuple[Picture, ...]:
    """The product's own, unless that shows one of its values, and those of the values that it has."""
    own = kb.product.image
    is_of_a_value = own and any(
        each.image == own for v in kb.variables.values() for each in v.details.values()
    )
    paths = {} if is_of_a_value or not own else {own: ""}
    for line in lines:
        if not (line.kind or line.hidden) and (image := kb.variables[line.variable].about(line.value).image):
            paths.setdefault(image, line.variable)
    first = list(paths.items())[:_MOST_PICTURES]
    return tuple(Picture(name, data) for image, name in first if (data := product_picture(kb.picture(image))))
