"""Tables with a column for each variable: histories, rule tables and batches."""

from collections.abc import Mapping

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import NO, YES
from engine.tables.importing import Roles, T, TableKind
from engine.tables.options import IGNORED
from engine.tables.sheet import Column, Sheet
from engine.tables.spreadsheets import unguarded
from engine.tables.ticks import tick_marks
from engine.text.numbers import readings
from engine.text.units import is_unit, split_unit
from engine.text.wording import listed
from engine.text.words import is_blank, truth

_SAMPLE = 50
_MOST_SEARCHED = 500  # variables among which a column is looked for by its values


class VariableColumns(TableKind[T]):
    """A kind of table in which a column's role is the variable that it holds."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self.matcher = kb, Matcher(kb)

    def role_titles(self) -> Mapping[str, str]:
        return {name: variable.title for name, variable in self.kb.variables.items()}

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        """By the header or, where that is in another language, by values that only one variable has."""
        roles = {name: self._today(role) for name, role in given.items()}
        taken = set(roles.values())
        for column in sheet.columns:
            name = self.matcher.find_heading(unguarded(column.name))[0]
            # Of two columns for one variable, the one that has its id counts.
            is_second = name != column.name and any(other.name == name for other in sheet.columns)
            if column.name not in roles and name and name not in taken and not is_second:
                roles[column.name] = name
        free = [name for name in self.kb.variables if name not in set(roles.values())]
        unplaced = [column for column in sheet.columns if column.name not in roles]
        if len(free) <= _MOST_SEARCHED and len(unplaced) <= _MOST_SEARCHED:
            found = {column.name: self._holders(column, free) for column in unplaced}
            claimed = [name for names in found.values() for name in names]
            roles |= {c: names[0] for c, names in found.items() if len(names) == 1 == claimed.count(names[0])}
        return roles

    def _today(self, role: str) -> str:
        """A role that was stored with the product follows renames, and lapses with its variable."""
        return (self.matcher.find_variable(role) or IGNORED) if role else IGNORED

    def _holders(self, column: Column, names: list[str]) -> list[str]:
        """The variables that have all of a column's values. Numbers, yes and no could be anything's."""
        texts = [text for text in column.values[:_SAMPLE] if not is_blank(text)]
        if sum(not readings(text) and truth(text) is None for text in texts) < 2:
            return []
        return [name for name in names if all(self.matcher.find_value(name, text) for text in texts)]

    def columns(self, sheet: Sheet, roles: Roles) -> dict[str, Column]:
        """By variable, in the sheet's order."""
        found: dict[str, Column] = {}
        for column in sheet.columns:
            if (name := roles.get(column.name)) and found.setdefault(name, column) is not column:
                self.only_column(sheet, roles, name)
        if not found:
            names = [column.name for column in sheet.columns]
            mend = tr(
                "The columns are {names}; the variables {other_names}.",
                names=listed(names),
                other_names=listed(self.kb.variables),
            )
            raise InputError(
                tr("no column is a variable of {kb}", kb=self.kb.title), file=sheet.path, mend=mend
            )
        return found

    def notation(self, name: str, column: Column) -> tuple[str, str]:
        """The unit and the decimal mark of a column's numbers."""
        variable, unit = self.matcher.find_heading(column.name)
        if variable != name:  # the user gave the column its role
            unit = in_heading if is_unit(in_heading := split_unit(column.name)[1]) else ""
        return column.unit or unit, column.decimal_mark

    def values(self, name: str, column: Column, *, ticks: bool = True) -> list[str | None]:
        """For each of the column's distinct cells, the variable's value, or None."""
        find, notation = self.matcher.find_value, self.notation(name, column)
        marks = tick_marks(column) if ticks and self.kb.variables[name].is_yes_or_no else set()

        def value(text: str) -> str | None:
            if marks and (text in marks or is_blank(text)):
                text = YES if text in marks else NO
            return (find(name, text, *notation) or find(name, unguarded(text), *notation)) if text else None

        return list(map(value, column.values))
