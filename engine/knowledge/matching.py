"""Finds the variable or value that a person meant, by id, former name, label or another spelling."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property

from engine.base import cells
from engine.base.errors import InputError
from engine.base.wording import listed
from engine.knowledge.knowledge_base import KnowledgeBase, unknown_value
from engine.knowledge.variables import NO, NOT_APPLICABLE, YES, YES_NO, Variable

_Names = Iterable[tuple[str, str]]  # a name and the id it stands for


class _Index:
    """Looks a text up among ids, then former names, then labels: first exactly, then loosely."""

    def __init__(self, *ranks: _Names) -> None:
        self._tables: list[tuple[Callable[[str], str], dict[str, dict[str, None]]]] = []
        pairs = [list(rank) for rank in ranks]
        keys: tuple[Callable[[str], str], ...] = (str, cells.fold)
        for key in keys:
            for rank in pairs:
                table: dict[str, dict[str, None]] = {}
                for name, meant in rank:
                    table.setdefault(key(name), {})[meant] = None
                self._tables.append((key, table))

    def find(self, text: str) -> list[str]:
        return next((list(table[key(text)]) for key, table in self._tables if key(text) in table), [])


class _Values:
    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.index = _Index(
            ((value, value) for value in variable.values),
            ((name, value) for value, details in variable.details.items() for name in details.former),
            ((variable.title_of(value), value) for value in variable.values),
        )

    @cached_property
    def by_number(self) -> Mapping[Decimal, list[str]]:
        found: dict[Decimal, list[str]] = {}
        for value in self.variable.values:
            for name in (value, *self.variable.about(value).former):
                options = cells.readings(name)
                if options and not _is_code(name):
                    found.setdefault(options.get(".", options.get(",", Decimal())), []).append(value)
        return found

    def find(self, text: str) -> list[str]:
        if found := self.index.find(text):
            return found
        values = self.variable.values
        if NOT_APPLICABLE in values and cells.fold(text) in ("na", "n.a.", "#n/a", "not applicable"):
            return [NOT_APPLICABLE]
        if set(values) - {NOT_APPLICABLE} <= set(YES_NO) and (truth := cells.truth(text)) is not None:
            return [value for value in values if value == (YES if truth else NO)]
        if not self.variable.is_numeric and _is_code(text):
            return []
        numbers = cells.readings(text.removesuffix(self.variable.unit)).values()
        return list(dict.fromkeys(value for n in numbers for value in self.by_number.get(n, ())))


def _is_code(text: str) -> bool:
    """`007` is a code, and not another spelling of `7`."""
    return len(text) > 1 and text[0] == "0" and text[1].isdigit()


class Matcher:
    """`find_*` give None for a text that means nothing or several things; `choice` says which."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._values: dict[str, _Values] = {}

    @cached_property
    def _variables(self) -> _Index:
        variables = self._kb.variables.values()
        return _Index(
            ((v.id, v.id) for v in variables),
            ((name, v.id) for v in variables for name in v.former),
            ((v.label, v.id) for v in variables if v.label),
            ((f"{v.title} {a}{v.unit}{b}", v.id) for v in variables if v.unit for a, b in ("()", "[]")),
        )

    def _names_like(self, text: str) -> list[str]:
        return [text] if text in self._kb.variables else self._variables.find(text)

    def _values_like(self, variable: str, text: str) -> list[str]:
        if self._kb.layout.has(variable, text):
            return [text]
        if variable not in self._values:
            self._values[variable] = _Values(self._kb.variables[variable])
        return self._values[variable].find(text)

    def find_variable(self, text: str) -> str | None:
        found = self._names_like(text)
        return found[0] if len(found) == 1 else None

    def find_value(self, variable: str, text: str) -> str | None:
        found = self._values_like(variable, text)
        return found[0] if len(found) == 1 else None

    def variable(self, text: str) -> str:
        return _only(text, self._names_like(text)) or self._kb.variable(text).id

    def choice(self, name: str, text: str) -> tuple[str, str]:
        variable = self.variable(name)
        value = _only(text, self._values_like(variable, text))
        if value is None:
            raise unknown_value(self._kb.variables[variable], text)
        return variable, value


def _only(text: str, found: list[str]) -> str | None:
    if len(found) > 1:
        options = listed((f'"{name}"' for name in found), word="or")
        raise InputError(f'"{text}" could mean {options}', mend="Write the one you mean exactly.")
    return found[0] if found else None
