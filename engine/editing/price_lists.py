"""Takes the prices of a whole product from a price list."""

from dataclasses import dataclass

from engine.base.errors import InputError
from engine.editing import values
from engine.editing.draft import Draft, Item
from engine.editing.edits import Set
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import NOT_APPLICABLE, YES, Kind

_Choice = tuple[str, str]
_SHAPE = "A price list has the columns variable, value and price, or part number and price."


@dataclass(frozen=True)
class PriceList:
    """As an edit, it sets these prices."""

    prices: dict[_Choice, object]
    unknown: list[str]  # the rows that name nothing in the product

    def applied(self, draft: Draft) -> Draft:
        changes: dict[Item, dict[str, object]] = {}
        for name in dict.fromkeys(name for name, _ in self.prices):
            item = Item("variables", name)
            if draft.variables[name].kind is Kind.YES_NO:
                changes[item] = {"price": self.prices[name, YES]}
                continue
            listed = [
                values.with_cell(
                    value, "price", self.prices.get((name, values.value_id(value)), value.get("price"))
                )
                for value in values.unfolded(draft.field(item, "values"))
            ]
            changes[item] = {"values": values.folded(listed)}
        return Set(changes).applied(draft)


def price_list(draft: Draft, rows: values.Rows) -> PriceList:
    """The price is in the column of that name, or else in the last. A row without one changes nothing."""
    if not rows or len(rows[0]) < 2:
        raise InputError("this is not a price list", mend=_SHAPE)
    top = next((i for i, row in enumerate(rows[:20]) if "price" in map(values.header_role, row)), None)
    column = -1 if top is None else list(map(values.header_role, rows[top])).index("price")
    rows = rows if top is None else rows[top + 1 :]
    finder = _Finder(KnowledgeBase(dict(draft.variables)))
    prices: dict[_Choice, object] = {}
    unknown = []
    lines = [
        ([text for i, text in enumerate(row) if text and i != column % len(row)], row[column]) for row in rows
    ]
    lines = [line for line in lines if line[0]]
    for (names, _), price in zip(lines, _prices(lines), strict=True):
        found = finder.choices(names) if price is not None else []
        if price is not None and not found:
            unknown.append(" ".join(names[:2]))
        for choice in found:
            if prices.setdefault(choice, price) != price:
                raise InputError(
                    f'"{" ".join(names[:2])}" has two different prices', mend="Keep one of them."
                )
    if not prices:
        raise InputError("no row names a value or a part number of this product", mend=_SHAPE)
    return PriceList(prices, unknown)


def _prices(lines: list[tuple[list[str], str]]) -> list[object]:
    try:
        return values.read_column("price", [text for _, text in lines])
    except InputError as error:
        faulty = next((names for names, text in lines if f'"{text}"' in error.cause), None)
        raise error.at(place=f'the row "{" ".join(faulty[:2])}"' if faulty else "") from None


class _Finder:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self.matcher = kb, Matcher(kb)
        self.parts: dict[str, list[_Choice]] = {}
        for variable in kb.variables.values():
            for value, details in variable.details.items():
                self.parts.setdefault(details.part, []).append((variable.id, value))

    def choices(self, names: list[str]) -> list[_Choice]:
        for first, *rest in (names[:2], names[:2][::-1]):
            if (name := self.matcher.find_variable(first)) is None:
                continue
            value = self.matcher.find_value(name, rest[0] if rest else YES)
            kind = self.kb.variables[name].kind
            has_a_price = value == YES if kind is Kind.YES_NO else kind is not Kind.RANGE
            if value and value != NOT_APPLICABLE and has_a_price:
                return [(name, value)]
        return next((self.parts[text] for text in names if text in self.parts), [])
