"""A customer's requirements, from a sheet of names and values: takes what fits and explains the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from engine.base import limits
from engine.base.cells import fold
from engine.base.errors import InputError
from engine.base.sheet import read_sheet
from engine.base.wording import counted, listed
from engine.configuring.configurator import Configurator
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import YES, Kind

_SAMPLE = 200
_HEADINGS = {
    *("attribute", "characteristic", "feature", "item", "name", "option", "parameter", "property"),
    *("requirement", "requirements", "variable", "anforderung", "merkmal", "caractéristique", "exigence"),
    *("value", "values", "required", "required value", "choice", "wert", "valeur"),
}


@dataclass(frozen=True)
class Requirement:
    line: int
    name: str  # as written, like the value
    value: str
    reason: str = ""  # why it was not applied


@dataclass(frozen=True)
class Imported:
    requirements: tuple[Requirement, ...]
    notes: tuple[str, ...]  # which sheet was read, and what in it was taken for no requirement

    @property
    def refused(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.reason]

    @property
    def summary(self) -> str:
        total, refused = len(self.requirements), len(self.refused)
        return f"Applied {f'{total - refused:,} of ' * bool(refused)}{counted(total, 'requirement')}."


def import_requirements(
    configurator: Configurator, path: Path, *, sheet: str = "", encoding: str = ""
) -> Imported:
    """One undo step. A requirement replaces an earlier choice of its variable, and yields to other ones."""
    table = read_sheet(path, sheet=sheet, encoding=encoding, header=False)
    reader, rows = _Reader(configurator.kb), table.rows()
    try:
        limits.within(len(rows), limits.REQUIREMENTS, "requirements")
        names, values = reader.columns(rows[:_SAMPLE])
    except InputError as error:
        raise error.at(file=path, place=f'sheet "{table.name}"' if table.name else "") from None
    notes = [f'Read the sheet "{table.name}".'] if table.name else []
    found = [
        Requirement(line, row[names], row[values], _split_number(row, values, rows))
        for line, row in zip(table.lines.tolist(), rows, strict=True)
        if row[values] or (row[names] and not reader.is_group(row[names]))
    ]
    start = next((i for i, requirement in enumerate(found) if not reader.is_heading(requirement)), 0)
    if start:
        skipped = listed(f"“{each.name or each.value}”" for each in found[:start])
        notes.append(f"Skipped as title or header: {skipped}.")
    return Imported(_applied(configurator, reader, found[start:]), tuple(notes))


def _split_number(row: Sequence[str], column: int, rows: Sequence[Sequence[str]]) -> str:
    """In a comma-separated file, an unquoted 2,5 would pass for 2."""
    pair = row[column : column + 2]
    if len(pair) == 2 and all(map(str.isdigit, pair)) and not all(r[column + 1] for r in rows if r[column]):
        return f"This could be {pair[0]} or {pair[0]}.{pair[1]}. Write decimals with a point."
    return ""


def _applied(
    configurator: Configurator, reader: "_Reader", requirements: list[Requirement]
) -> tuple[Requirement, ...]:
    wishes: dict[str, str] = {}
    asking: dict[str, list[Requirement]] = {}
    reasons: dict[Requirement, str] = {each: each.reason for each in requirements if each.reason}
    for each in (each for each in requirements if not each.reason):
        try:
            name, value = reader.wish(each.name, each.value)
        except InputError as error:
            reasons[each] = str(error)[0].upper() + str(error)[1:]
            continue
        if wishes.setdefault(name, value) == value:
            asking.setdefault(name, []).append(each)
        else:
            reasons[each] = f"Line {asking[name][0].line} asks for {asking[name][0].value} instead."
    for name, conflict in configurator.fit(wishes).items():
        reasons |= dict.fromkeys(asking[name], str(conflict))
    return tuple(replace(each, reason=reasons.get(each, "")) for each in requirements)


class _Reader:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._matcher = kb, Matcher(kb)

    @cached_property
    def _groups(self) -> set[str]:
        return {fold(name) for group in self._kb.groups.values() for name in (group.id, group.label) if name}

    def is_group(self, name: str) -> bool:
        return self._variable(name) is None and fold(name) in self._groups

    def _is_known(self, name: str) -> bool:
        return self._variable(name) is not None or fold(name) in self._groups

    def _variable(self, name: str) -> str | None:
        return self._matcher.find_variable(name) or self._matcher.find_variable(name.rstrip(": "))

    def columns(self, rows: Sequence[Sequence[str]]) -> tuple[int, int]:
        """Which hold the names and the values; customers add positions and remarks."""
        columns = range(len(rows[0]))
        if len(columns) < 2:
            raise InputError("this table has one column", mend="It needs two: a name, and its value.")

        def fitting(names: int, values: int) -> int:
            return sum(self._find(row[names], row[values]) is not None for row in rows)

        known = {names: sum(self._is_known(row[names]) for row in rows) for names in columns}
        names = max(columns, key=known.__getitem__)
        if not known[names] or (known[names] == 1 and sum(map(self._is_known, rows[0])) > 2):
            mend = "It needs a row for each requirement: a name, and beside it the value."
            raise InputError(f"no column lists options of {self._kb.title}", mend=mend)
        # A later column, such as "offered", may fit better than what the customer asks for.
        others = [*columns[names + 1 :], *reversed(columns[:names])]
        return names, next((values for values in others if fitting(names, values)), others[0])

    def is_heading(self, row: Requirement) -> bool:
        words = {fold(row.name), fold(row.value)}
        return not self._is_known(row.name) and ("" in words or not words.isdisjoint(_HEADINGS))

    def wish(self, name: str, text: str) -> tuple[str, str]:
        if not (name and text):
            raise InputError(f"no {'value' if name else 'name'} is given")
        return self._find(name, text) or self._matcher.choice(self._variable(name) or name, text)

    def _find(self, name: str, text: str) -> tuple[str, str] | None:
        variable = self._variable(name)
        if variable and text and (value := self._matcher.find_value(variable, text)):
            return variable, value
        # "Processor, i5-7400" names a feature by the branch or the group that it stands in.
        feature = self._matcher.find_variable(text)
        if feature is None or self._kb.variables[feature].kind is not Kind.YES_NO:
            return None
        group = self._kb.groups.get(self._kb.variables[feature].group)
        while group and group.owner != variable and fold(name) not in (fold(group.id), fold(group.label)):
            group = self._kb.groups.get(
                group.parent or (group.owner and self._kb.variables[group.owner].group)
            )
        return (feature, YES) if group and name else None
