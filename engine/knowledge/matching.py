"""Finds the variable or value that a person meant, by id, former name, label or another spelling."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase, unknown_value
from engine.knowledge.variables import NO, NOT_APPLICABLE, YES, Variable
from engine.text.numbers import ShownNumber, plain, read_number, readings, split_affix
from engine.text.units import converted, is_convertible, is_same_kind, is_unit, split_unit
from engine.text.wording import listed
from engine.text.words import fold, says_not_applicable, truth

_Names = Iterable[tuple[str, str]]  # a name and the id it stands for


class _Index:
    """Looks a text up among ids, then former names, then labels: each exactly, or each loosely."""

    def __init__(self, *ranks: _Names) -> None:
        pairs = [list(rank) for rank in ranks]
        self._exact = [self._table(rank, str) for rank in pairs]
        self._loose = [self._table(rank, fold) for rank in pairs]

    @staticmethod
    def _table(rank: _Names, key: Callable[[str], str]) -> dict[str, dict[str, None]]:
        table: dict[str, dict[str, None]] = {}
        for name, meant in rank:
            table.setdefault(key(name), {})[meant] = None
        return table

    def exactly(self, text: str) -> list[str]:
        return next((list(table[text]) for table in self._exact if text in table), [])

    def find(self, text: str) -> list[str]:
        key = fold(text)
        return self.exactly(text) or next((list(table[key]) for table in self._loose if key in table), [])


def unit_of(variable: Variable) -> str:
    """Its own unit, or else the one in a title such as `Width [mm]`."""
    in_title = split_unit(variable.title)[1]
    return variable.unit or (in_title if is_unit(in_title) else "")


class _Values:
    """Finds one variable's values by name, by number, and by a measure in another unit."""

    def __init__(self, variable: Variable) -> None:
        self.variable, self.unit = variable, unit_of(variable)
        self.known = frozenset(variable.values)
        # A range's numbers are found by calculating, as there may be a hundred thousand.
        self.named = [v for v in variable.values if not variable.range or v == NOT_APPLICABLE]
        self.index = _Index(
            ((value, value) for value in self.named),
            ((name, value) for value, details in variable.details.items() for name in details.former),
            ((variable.title_of(value), value) for value in self.named),
        )

    @cached_property
    def measures(self) -> Mapping[str, Mapping[Decimal, list[str]]]:
        """The values whose names are numbers, by their unit and their number."""
        found: dict[str, dict[Decimal, list[str]]] = {}
        for value in self.named:
            about = self.variable.about(value)
            for name in (value, *about.former, about.label):
                figure, unit = split_affix(name)
                if (
                    figure
                    and not _is_code(name)
                    and (is_unit(unit) if name is about.label else name.startswith(figure))
                ):
                    number = read_number(figure, ".")
                    found.setdefault(unit or self.unit, {}).setdefault(number, []).append(value)
        return found

    def find(self, text: str, unit: str, mark: str) -> list[str]:
        figure, affix = split_affix(text)
        if not figure:
            return self._by_name(text)
        if affix and (found := self.index.exactly(text)):
            return found
        if (unit := affix or unit) and not (self.unit and converted(Decimal(1), unit, self.unit) == 1):
            if is_convertible(unit) or (self.unit and not affix):
                return self._by_measure(figure, unit, mark)  # and never by name, or 5 mW would be 5 MW
            if affix:
                return self._by_name(text) or self._by_measure(figure, unit, mark)
        if self.variable.is_numeric and (mark or isinstance(text, ShownNumber)):
            return self._by_measure(figure, self.unit, mark) or self.index.exactly(text)
        if text in self.known:
            return [str(text)]
        found = self._by_name(text)
        if found or (_is_code(text) and not self.variable.is_numeric and not isinstance(text, ShownNumber)):
            return found
        return self._by_measure(figure, self.unit, mark)

    def _by_name(self, text: str) -> list[str]:
        if found := self.index.find(text):
            return found
        if NOT_APPLICABLE in self.known and says_not_applicable(text):
            return [NOT_APPLICABLE]
        if self.variable.is_yes_or_no and (answer := truth(text)) is not None:
            return [value for value in (YES if answer else NO,) if value in self.known]
        return []

    def _by_measure(self, figure: str, unit: str, mark: str) -> list[str]:
        options = readings(figure)
        found = self._of_size([options[mark]] if mark in options else options.values(), unit)
        return found or (self._of_size([figure.rounded], unit) if isinstance(figure, ShownNumber) else [])

    def _of_size(self, numbers: Iterable[Decimal], unit: str) -> list[str]:
        found: list[str] = []
        for number in numbers:
            if self.variable.range and (own := converted(number, unit, self.unit)) is not None:
                found += self.known.intersection([plain(own)])
            for target, values in self.measures.items():
                if (size := converted(number, unit, target)) is not None:
                    found += values.get(size, ())
        return list(dict.fromkeys(found))

    def fault(self, text: str, unit: str, mark: str) -> InputError:
        """Why `find` found nothing."""
        variable, (figure, affix) = self.variable, split_affix(text)
        given = f"{text} {unit}".rstrip() if figure and not affix else text
        unit = affix or unit
        is_foreign = unit and not any(is_same_kind(unit, own) for own in (self.unit, *self.measures))
        if figure and is_foreign and (self.unit or is_convertible(unit)):
            mend = (
                tr("Give it in {unit}.", unit=self.unit)
                if self.unit
                else tr("The product does not say which unit it has.")
            )
            return InputError(
                tr(
                    '"{given}" cannot be converted to the unit of "{variable}"',
                    given=given,
                    variable=variable.title,
                ),
                mend=mend,
            )
        if figure and variable.range and (not unit or is_same_kind(unit, self.unit)):
            try:
                number = converted(read_number(figure, mark), unit or self.unit, self.unit)
                variable.range.bounds(self.unit).checked(number or Decimal(0))
            except InputError as error:
                return InputError(
                    tr('for "{variable}", {cause}', variable=variable.title, cause=error.cause),
                    mend=error.mend,
                )
        return unknown_value(variable, given)


def _is_code(text: str) -> bool:
    """`007` is a code, and not another spelling of `7`."""
    return len(text) > 1 and text[0] == "0" and text[1].isdigit()


class Matcher:
    """Tells which variable or value a person's text means.

    `find_*` give None for a text that means nothing or several things; `choice` says which. A value's `unit`
    and decimal `mark` are those of its column, for a text that does not show its own.
    """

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
            (
                (bare[0], v.id)
                for v in variables
                if v.title[-1] in ")]" and is_unit((bare := split_unit(v.title))[1])
            ),
        )

    def _names_like(self, text: str) -> list[str]:
        return [str(text)] if text in self._kb.variables else self._variables.find(text)

    def _of(self, variable: str) -> _Values:
        if variable not in self._values:
            self._values[variable] = _Values(self._kb.variables[variable])
        return self._values[variable]

    def _values_like(self, variable: str, text: str, unit: str, mark: str) -> list[str]:
        if not (unit or mark) and type(text) is str and self._kb.layout.has(variable, text):
            return [text]
        return self._of(variable).find(text, unit, mark)

    def find_variable(self, text: str) -> str | None:
        found = self._names_like(text)
        return found[0] if len(found) == 1 else None

    def find_heading(self, text: str) -> tuple[str | None, str]:
        """The variable that a heading such as `Width [cm]` names, and the unit that its values are in."""
        if variable := self.find_variable(text):
            return variable, ""
        name, unit = split_unit(text)
        variable = self.find_variable(name)
        if variable and unit and not is_unit(unit) and fold(unit) != fold(self._kb.variables[variable].unit):
            return None, ""  # as in "Colour (old)"
        return variable, unit if variable else ""

    def find_value(self, variable: str, text: str, unit: str = "", mark: str = "") -> str | None:
        found = self._values_like(variable, text, unit, mark)
        return found[0] if len(found) == 1 else None

    def variable(self, text: str) -> str:
        return _only(text, self._names_like(text)) or self._kb.variable(text).id

    def choice(self, name: str, text: str, unit: str = "", mark: str = "") -> tuple[str, str]:
        variable, own_unit = self.find_heading(name)
        variable, unit = variable or self.variable(name), unit or own_unit
        value = _only(text, self._values_like(variable, text, unit, mark))
        if value is None:
            raise self._of(variable).fault(text, unit, mark)
        return variable, value


def _only(text: str, found: list[str]) -> str | None:
    if len(found) > 1:
        options = listed((f'"{name}"' for name in found), word="or")
        raise InputError(
            tr('"{text}" could mean {options}', text=text, options=options),
            mend=tr("Write the one you mean exactly."),
        )
    return found[0] if found else None
