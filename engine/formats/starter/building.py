"""A starter knowledge base: a variable for each option column of an order table, and no rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.formats.integrity import check_size
from engine.formats.starter.options import objections
from engine.formats.starter.variables import look_alikes, variable_of
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.variables import Kind, Variable
from engine.tables.importing import ImportEffects, Roles, TableKind
from engine.tables.options import TableOptions
from engine.tables.sheet import Sheet
from engine.text.numbers import plain
from engine.text.wording import listed, shortened

OPTION = "option"


@dataclass(frozen=True)
class Starter:
    kb: KnowledgeBase
    sheet: Sheet
    left_out: Mapping[str, str]  # the other columns, each with its reason


class StarterTable(TableKind[Starter]):
    """A table of orders for a product that has no knowledge base yet."""

    subject = later("the table of orders")

    def __init__(self, *, only_given: bool = False) -> None:
        """With `only_given`, no column is taken that the user did not name."""
        self._only_given = only_given
        self._objections = lru_cache(1)(objections)

    def role_titles(self) -> Mapping[str, str]:
        return {OPTION: tr("Option")}

    def is_unique(self, role: str) -> bool:
        return False

    def fits(self, sheet: Sheet) -> bool:
        return len(sheet) > 1 and len(sheet.columns) > 1

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        if self._only_given:
            return given
        return {name: OPTION for name, objection in self._objections(sheet).items() if not objection} | dict(
            given
        )

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> Starter:
        variables: dict[str, Variable] = {}
        names = {column.name for column in sheet.columns}
        for column in sheet.columns:
            if roles.get(column.name):
                try:
                    variable = variable_of(column)
                except InputError as error:
                    raise error.at(place=tr('column "{name}"', name=column.name)) from None
                if variable.id != column.name and (variable.id in names or variable.id in variables):
                    variable = replace(variable, id=column.name)
                variables[variable.id] = variable
        if not variables:
            cause = (
                tr("no column looks like an option")
                if len(sheet)
                else tr("the table has a header but no orders")
            )
            raise InputError(cause, mend=tr("Name the columns to take.") if len(sheet) else "")
        check_size(variables)
        product = Product()
        if sheet.path:
            how = replace(options, roles={})
            product = Product(sheet.path.stem, history=sheet.path.name, history_options=how)
        reasons = self._objections(sheet).items()
        left_out = {name: reason or tr("was not chosen") for name, reason in reasons if not roles.get(name)}
        return Starter(KnowledgeBase(variables, product=product, path=sheet.path), sheet, left_out)

    def effects(self, result: Starter) -> ImportEffects:
        taken = [(name, described(variable)) for name, variable in result.kb.variables.items()]
        left = [
            (name, tr("Left out: it {reason}", reason=reason)) for name, reason in result.left_out.items()
        ]
        kept = tr("Training still looks for each order’s date and customer in the columns that are left out.")
        return ImportEffects(
            plural(
                "{count:,} order make a product with {counted}.",
                "{count:,} orders make a product with {counted}.",
                len(result.sheet),
                counted=plural("{count:,} option", "{count:,} options", len(taken)),
            ),
            [*result.sheet.notes(), *spelling_notes(result.kb), *[kept] * bool(left and result.sheet.path)],
            (tr("Column"), tr("Becomes")),
            [*taken, *left],
            range(len(taken), len(taken) + len(left)),
        )


def described(variable: Variable) -> str:
    if span := variable.range:
        return tr(
            "{least} to {value}, in steps of {step}",
            least=plain(span.least),
            value=variable.title_of(plain(span.most)),
            step=plain(span.step),
        )
    if variable.kind is Kind.YES_NO:
        return tr("yes or no")
    examples = listed((shortened(variable.title_of(value)) for value in variable.values[:50]), 50)
    return plural(
        "{count:,} value: {examples}",
        "{count:,} values: {examples}",
        len(variable.values),
        examples=shortened(examples, 70),
    )


def spelling_notes(kb: KnowledgeBase) -> list[str]:
    alike = {name: look_alikes(v.values) for name, v in kb.variables.items() if v.kind is Kind.CHOICE}
    return [
        tr("Check {name}: {names} may be spellings of one value.", name=name, names=listed(map(repr, values)))
        for name, values in alike.items()
        if values
    ]
