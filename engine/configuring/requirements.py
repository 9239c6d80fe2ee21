"""A customer's requirements, from a sheet of names and values: takes what fits and explains the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.configuring.configurator import Configurator
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import YES, Kind
from engine.tables.headers import header_above
from engine.tables.importing import ImportEffects, Roles, TableKind, is_numbering
from engine.tables.options import TableOptions
from engine.tables.rows import Row
from engine.tables.sheet import Column, Sheet, Skipped, skipped_notes
from engine.text.numbers import split_affix
from engine.text.units import is_convertible, is_unit, split_unit
from engine.text.wording import capitalised, listed
from engine.text.words import fold, is_blank

NAME, VALUE, UNIT = "name", "value", "unit"

_SAMPLE = 200
_SHAPE = later("It needs a row for each requirement: a name, and beside it the value.")


@dataclass(frozen=True)
class Requirement:
    line: int
    name: str  # as written, like the value
    value: str
    choice: tuple[str, str] | None = None
    reason: str = ""  # why it is not applied


@dataclass(frozen=True)
class Request:
    """A customer's requirements, as far as they could be understood."""

    requirements: tuple[Requirement, ...]
    notes: tuple[str, ...]  # which sheet was read, and what in it was taken for no requirement

    @property
    def wishes(self) -> dict[str, str]:
        return dict(each.choice for each in self.requirements if each.choice and not each.reason)

    @property
    def refused(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.reason]

    @property
    def summary(self) -> str:
        total, refused = len(self.requirements), len(self.refused)
        if not refused:
            return plural("Applied {count:,} requirement.", "Applied {count:,} requirements.", total)
        return plural(
            "Applied {applied:,} of {count:,} requirement.",
            "Applied {applied:,} of {count:,} requirements.",
            total,
            applied=total - refused,
        )

    def applied(self, configurator: Configurator) -> "Request":
        """One undo step. A requirement replaces an earlier choice of its variable, and yields to other ones.

        The result also has the reasons of those that the rules refused.
        """
        reasons = {name: str(conflict) for name, conflict in configurator.fit(self.wishes).items()}
        judged = (
            replace(each, reason=each.reason or reasons.get(each.choice[0], "")) if each.choice else each
            for each in self.requirements
        )
        return replace(self, requirements=tuple(judged))


class RequirementTable(TableKind[Request]):
    subject = later("the list of requirements")

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._matcher = kb, Matcher(kb)
        self._heading = cache(self._matcher.find_heading)

    def role_titles(self) -> Mapping[str, str]:
        return {NAME: tr("Name"), VALUE: tr("Value"), UNIT: tr("Unit")}

    def header_row(self, sample: Sequence[Row]) -> int:
        return header_above(lambda cells: any(map(self._is_known, cells)))(sample)

    def fits(self, sheet: Sheet) -> bool:
        return {NAME, VALUE} <= set(self.guess(sheet, {}).values())

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        """Customers add positions and remarks. Each column that answers the names is a candidate."""
        roles = dict(given)
        cells = {c.name: [c.values[code] for code in c.codes[:_SAMPLE]] for c in sheet.columns}
        known = {name: sum(map(self._is_known, texts)) for name, texts in cells.items() if name not in roles}
        if NAME not in roles.values() and any(known.values()):
            # A column of features names as many variables as that of their groups, which stands before it.
            roles[max(known, key=known.__getitem__)] = NAME
        if (names := next((cells[column] for column in cells if roles.get(column) == NAME), None)) is None:
            return roles
        free = [column for column in sheet.columns if column.name not in roles]
        if UNIT not in roles.values():
            roles |= {c.name: UNIT for c in free if self._holds_units(names, cells[c.name])}
        if VALUE not in roles.values():
            free = [
                c
                for c in free
                if c.name not in roles and not (c is sheet.columns[0] and len(free) > 1 and is_numbering(c))
            ]
            answering = [c for c in free if self._answers(names, cells[c.name]) and not _is_spill(sheet, c)]
            roles |= {column.name: VALUE for column in answering or free}
        return roles

    def _holds_units(self, names: Sequence[str], texts: Sequence[str]) -> bool:
        pairs = [(name, text) for name, text in zip(names, texts, strict=True) if not is_blank(text)]
        units = sum(
            (is_convertible(text) or is_unit(text) or fold(text) == fold(self._own_unit(name)))
            and not self._find(name, text)
            for name, text in pairs
        )
        return units > 0 and not self._answers(names, texts)

    def _own_unit(self, name: str) -> str:
        variable = self._heading(name)[0]
        return self._kb.variables[variable].unit if variable else ""

    def _answers(self, names: Sequence[str], texts: Sequence[str]) -> bool:
        """Whether a good part of a column's cells could be values of what their rows name."""

        def could_be(name: str, text: str) -> bool:
            variable = self._heading(name)[0]
            is_measure = variable and self._kb.variables[variable].is_numeric and split_affix(text)[0]
            return bool(is_measure or self._find(name, text))

        pairs = [pair for pair in zip(names, texts, strict=True) if pair[1] and self._is_known(pair[0])]
        return bool(pairs) and 3 * sum(could_be(*pair) for pair in pairs) >= len(pairs)

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> Request:
        limits.within(len(sheet), limits.REQUIREMENTS, tr("requirements"))
        if len(sheet.columns) < 2:
            raise InputError(tr("this table has one column"), mend=tr(_SHAPE))
        names = self.only_column(sheet, roles, NAME)
        known = sum(map(self._is_known, names.values)) if names else 0
        if names is None or (known == 1 and sum(map(self._is_known, sheet.rows(1)[0])) > 2):
            raise InputError(tr("no column lists options of {kb}", kb=self._kb.title), mend=tr(_SHAPE))
        values, units = (self.only_column(sheet, roles, role) for role in (VALUE, UNIT))
        if values is None:
            raise InputError(tr("no column holds the values"), mend=tr(_SHAPE))
        in_heading = split_unit(values.name)[1]
        usual_unit = values.unit or (in_heading if is_unit(in_heading) else "")
        place, found, skipped = sheet.columns.index(values), [], []
        spill = sheet.columns[place + 1 :][:1]
        has_spill = bool(spill) and _is_spill(sheet, spill[0])
        for i, (line, row) in enumerate(zip(sheet.lines.tolist(), sheet.rows(), strict=True)):
            name, text = names.values[names.codes[i]], row[place]
            unit = units.values[units.codes[i]].strip("[]() -–") if units else ""
            if not (text or self._heading(name)[0]):
                skipped.append(Skipped(line, row, tr("a heading or a remark")))
            elif has_spill and row[place + 1]:
                cause = tr(
                    "This could be {text} or {text}.{row}. Write decimals with a point.",
                    text=text,
                    row=row[place + 1],
                )
                found.append(Requirement(line, name, text, reason=cause))
            else:
                found.append(self._requirement(line, name, text, unit or usual_unit, values.decimal_mark))
        left = [f'"{c.name}"' for c in sheet.columns if not roles.get(c.name) and any(c.values)]
        header = [
            tr(
                "Took line {header_row} for the header: {names}.",
                header_row=sheet.header_row,
                names=listed(c.name for c in sheet.columns),
            )
        ]
        notes = (
            *sheet.notes(),
            *header * bool(sheet.header_row),
            *skipped_notes(skipped),
            *[
                plural(
                    "Did not read the column {names}.",
                    "Did not read the columns {names}.",
                    len(left),
                    names=listed(left),
                )
            ]
            * bool(left),
        )
        return Request(_without_contradictions(found), notes)

    def effects(self, result: Request) -> ImportEffects:
        rows = [
            (str(each.line), f"{each.name}: {each.value}", each.reason or self._kb.phrase(*each.choice))
            if each.choice
            else (str(each.line), f"{each.name}: {each.value}", each.reason)
            for each in result.requirements
        ]
        understood = len(rows) - len(result.refused)
        return ImportEffects(
            plural(
                "{understood:,} of {count:,} requirement will be chosen, if the rules allow.",
                "{understood:,} of {count:,} requirements will be chosen, if the rules allow.",
                len(rows),
                understood=understood,
            ),
            result.notes,
            (tr("Line"), tr("Requirement"), tr("Read as")),
            rows,
            [number for number, each in enumerate(result.requirements) if each.reason],
        )

    @cached_property
    def _groups(self) -> set[str]:
        return {fold(name) for group in self._kb.groups.values() for name in (group.id, group.label) if name}

    def _is_known(self, name: str) -> bool:
        return bool(name) and (self._heading(name)[0] is not None or fold(name) in self._groups)

    def _requirement(self, line: int, name: str, text: str, unit: str, mark: str) -> Requirement:
        variable, own_unit = self._heading(name)
        figure, affix = split_affix(text)
        unit = (unit or own_unit) if figure and not affix else ""
        shown = f"{text} {unit}".rstrip()
        try:
            if not (name and text):
                raise InputError(tr("no value is given") if name else tr("no name is given"))
            choice = self._find(name, text, unit, mark) or self._matcher.choice(
                variable or name, text, unit, mark
            )
        except InputError as error:
            return Requirement(line, name, shown, reason=capitalised(str(error)))
        return Requirement(line, name, shown, choice)

    def _find(self, name: str, text: str, unit: str = "", mark: str = "") -> tuple[str, str] | None:
        variable = self._heading(name)[0]
        if variable and text and (value := self._matcher.find_value(variable, text, unit, mark)):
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


def _is_spill(sheet: Sheet, column: Column) -> bool:
    """Whether a nameless column may only hold the decimals of an unquoted 2,5 in a comma-separated file."""
    place = sheet.columns.index(column)
    if sheet.separator != "," or column.is_named or not place or "" not in column.values:
        return False
    pairs = zip(sheet.columns[place - 1].cells(), column.cells(), strict=True)
    return all(before.isdigit() and text.isdigit() for before, text in pairs if text)


def _without_contradictions(requirements: list[Requirement]) -> tuple[Requirement, ...]:
    """Of two rows that ask for different values of one variable, the first counts."""
    first: dict[str, Requirement] = {}

    def judged(each: Requirement) -> Requirement:
        if each.choice and (earlier := first.setdefault(each.choice[0], each)).choice != each.choice:
            return replace(
                each,
                reason=tr(
                    "Line {line} asks for {earlier} instead.", line=earlier.line, earlier=earlier.value
                ),
            )
        return each

    return tuple(map(judged, requirements))
