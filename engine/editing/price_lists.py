"""Takes the prices of a whole product from a price list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from engine.base.errors import Ambiguous, InputError
from engine.base.messages import later, plural, tr
from engine.editing import values
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.edits import Set
from engine.editing.price_columns import (
    CURRENCY,
    PART,
    PRICE,
    VALUE,
    VARIABLE,
    Catalogue,
    Priced,
    guess_roles,
)
from engine.editing.prices import check_currency, is_price, read_price, says_on_request
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.variables import ON_REQUEST, YES, Kind, Price
from engine.tables.headers import header_above
from engine.tables.importing import ImportEffects, Roles, TableKind
from engine.tables.options import TableOptions
from engine.tables.rows import Row
from engine.tables.sheet import Column, Sheet, Skipped
from engine.text.money import currencies_in, currency_code, is_currency, money, stands_for
from engine.text.numbers import split_affix
from engine.text.wording import listed, shortened
from engine.text.words import is_blank

_SHAPE = later(
    "A price list has a column of prices, and one of part numbers or two that name a variable and its value."
)
_UNKNOWN, _UNPRICED = later("not found in the product"), later("no price is given")


class PriceChange(NamedTuple):
    priced: Priced
    title: str
    old: Price | None
    new: Price


@dataclass(frozen=True)
class PriceList:
    """What a price list says about a product. As an edit, it sets these prices."""

    changes: Sequence[PriceChange]
    unchanged: int
    skipped: Sequence[Skipped]  # rows that name nothing in the product, or give no price
    notes: Sequence[str]  # on how the file was read

    def applied(self, draft: Draft) -> Draft:
        prices: dict[str, dict[str | None, Price]] = {}
        for change in self.changes:
            prices.setdefault(change.priced.variable, {})[change.priced.value] = change.new
        return Set(
            {Item("variables", name): _keys(draft, name, new) for name, new in prices.items()}
        ).applied(draft)


def _keys(draft: Draft, name: str, prices: Mapping[str | None, Price]) -> dict[str, object]:
    if draft.variables[name].kind is Kind.YES_NO:
        return {"price": prices[YES]}
    keys: dict[str, object] = {"price_per_unit": prices[None]} if None in prices else {}
    if len(prices) > len(keys):
        keys["values"] = values.folded(
            [
                values.with_cell(value, "price", prices.get(values.value_id(value), value.get("price")))
                for value in values.unfolded(draft.field(Item("variables", name), "values"))
            ]
        )
    return keys


class PriceTable(TableKind[PriceList]):
    subject = later("the price list")

    def __init__(self, draft: Draft) -> None:
        self._draft, self.currency = draft, str(draft.field(PRODUCT, "currency") or "")

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(KnowledgeBase(dict(self._draft.variables), product=Product(currency=self.currency)))

    def role_titles(self) -> Mapping[str, str]:
        return {
            PART: tr("Part number"),
            VARIABLE: tr("Variable"),
            VALUE: tr("Value"),
            PRICE: tr("Price"),
            CURRENCY: tr("Currency"),
        }

    def header_row(self, sample: Sequence[Row]) -> int:
        return header_above(self._catalogue.is_listing)(sample)

    def fits(self, sheet: Sheet) -> bool:
        return PRICE in self.guess(sheet, {}).values()

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        return guess_roles(self._catalogue, sheet, given)

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> PriceList:
        columns = {role: self.only_column(sheet, roles, role) for role in self.role_titles()}
        if not (columns[PART] or columns[VARIABLE]):
            raise InputError(tr("no row names a value or a part number of this product"), mend=tr(_SHAPE))
        if (amounts := columns[PRICE]) is None:
            raise InputError(tr("no column holds prices"), mend=tr(_SHAPE))
        parts, names, texts, prices, signs = (c.cells() if c else [""] * len(sheet) for c in columns.values())
        found: dict[Priced, tuple[Price, int]] = {}
        skipped = []
        for i, (line, cells) in enumerate(zip(sheet.lines.tolist(), sheet.rows(), strict=True)):
            try:
                targets = self._targets(parts[i], names[i], texts[i])
                if not targets or is_blank(prices[i]):
                    skipped.append(Skipped(line, cells, tr(_UNPRICED) if targets else tr(_UNKNOWN)))
                    continue
                check_currency(signs[i], self.currency)
                price = self._price(prices[i], amounts, options)
                for target in targets:
                    if price == ON_REQUEST and target.value is None:
                        raise InputError(tr('"{title}" cannot be on request', title=self._title(target)))
                    if (first := found.setdefault(target, (price, line)))[0] != price:
                        cause = tr(
                            '"{title}" has another price on line {first}',
                            title=self._title(target),
                            first=first[1],
                        )
                        raise InputError(cause, mend=tr("Keep one of them."))
            except InputError as error:
                raise error.at(line=line, place=tr('column "{name}"', name=amounts.name)) from None
        if not found:
            raise InputError(
                tr("no row gives a price for a value or a part number of this product"), mend=tr(_SHAPE)
            )
        self._check_currencies(sheet, amounts, skipped, is_stated=any(signs))
        changes = [
            PriceChange(each, self._title(each), self._old(each), new) for each, (new, _) in found.items()
        ]
        changed = [change for change in changes if change.old != change.new]
        return PriceList(changed, len(changes) - len(changed), skipped, sheet.notes())

    def _targets(self, part: str, name: str, text: str) -> list[Priced]:
        by_part, by_name = self._catalogue.by_part(part), self._catalogue.by_name(name, text)
        if (
            by_part
            and by_name
            and by_name[0].variable == by_part[0].variable
            and by_name[0] not in by_part
            and by_part[0].value
        ):
            raise InputError(
                tr('"{part}" is not the part number of "{title}"', part=part, title=self._title(by_name[0]))
            )
        return by_part or by_name

    def _price(self, text: str, column: Column, options: TableOptions) -> Price:
        if says_on_request(text, options.on_request):
            return ON_REQUEST
        if text[0].isalpha() and not any(map(str.isdigit, text)):
            question = tr('"{text}" is not a price. Does it mean on request?', text=shortened(text, 40))
            raise Ambiguous(question, "on_request", [text], mend=tr("If not, correct the cell or empty it."))
        return read_price(text, self.currency, column.decimal_mark)

    def _check_currencies(
        self, sheet: Sheet, amounts: Column, skipped: list[Skipped], is_stated: bool
    ) -> None:
        """The cells say most about their currency, then the header, and then a title or a footnote."""
        in_cells = {
            currency_code(affix) for text in amounts.values if is_currency(affix := split_affix(text)[1])
        }
        if not self.currency and len(in_cells) > 1:
            raise InputError(
                tr("the prices are in several currencies: {names}", names=listed(sorted(in_cells)))
            )
        remarks = [row for row in skipped if not any(map(is_price, row.cells))]
        statements = [(sheet.header_row, f"{amounts.name} ({amounts.unit})")]
        if not (is_stated or in_cells or currencies_in(statements[0][1])):
            statements = [(row.line, row.text) for row in (*sheet.skipped, *remarks)] + [(0, sheet.name)]
        for line, text in statements:
            signs = currencies_in(text)
            try:
                if signs and not any(stands_for(sign, self.currency) for sign in signs):
                    check_currency(signs[0], self.currency)
            except InputError as error:
                raise error.at(line=line) from None

    def _title(self, priced: Priced) -> str:
        variable = self._catalogue.kb.variables[priced.variable]
        if priced.value is None:
            return tr("{variable}, per {unit}", variable=variable.title, unit=variable.unit or tr("unit"))
        return (
            variable.title
            if variable.kind is Kind.YES_NO
            else f"{variable.title}: {variable.title_of(priced.value)}"
        )

    def _old(self, priced: Priced) -> Price | None:
        variable = self._catalogue.kb.variables[priced.variable]
        return variable.price_per_unit if priced.value is None else variable.about(priced.value).price

    def effects(self, result: PriceList) -> ImportEffects:
        def shown(price: Price | None) -> str:
            return money(price, self.currency) if isinstance(price, Decimal) else price or tr("no price")

        changes = [(change.title, shown(change.old), shown(change.new)) for change in result.changes]
        skipped = [
            (
                tr("Line {line}: {text}", line=row.line, text=shortened(row.text, 60)),
                "",
                tr("Skipped: {why}", why=row.why),
            )
            for row in result.skipped
        ]
        rest = (
            tr("{unchanged:,} the same as before", unchanged=result.unchanged) * bool(result.unchanged),
            plural("{count:,} row skipped", "{count:,} rows skipped", len(skipped)) * bool(skipped),
        )
        return ImportEffects(
            ", ".join(
                filter(None, (plural("{count:,} new price", "{count:,} new prices", len(changes)), *rest))
            )
            + ".",
            result.notes,
            (tr("What"), tr("Before"), tr("After")),
            [*changes, *skipped],
            range(len(changes), len(changes) + len(skipped)),
        )
