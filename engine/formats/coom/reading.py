"""Reads a COOM model: its structures become components, and its behaviours rules, tables and defaults."""

from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal
from itertools import product

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.coom.formulas import Column, Formulas
from engine.formats.coom.parsing import parse_model
from engine.formats.coom.structures import Place, Structures
from engine.formats.coom.syntax import Cell, Combinations, FeaturePath, Operation, Statement
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule, Table
from engine.knowledge.variables import NOT_APPLICABLE
from engine.text.numbers import plain

_Columns = tuple[tuple[x.Condition, Column], ...]


def parse_coom(text: str, bound: int = limits.USUAL_BOUND) -> KnowledgeBase:
    """A feature without an upper bound gets at most `bound` instances, and a note says so."""
    model = parse_model(text.removeprefix("\ufeff"))
    structures = Structures(model, bound)
    places: defaultdict[str, list[Place]] = defaultdict(list)
    for place in structures.places():
        places[place.type].append(place)
    behaviour = _Behaviour(structures)
    for owner, statement in model.statements:
        try:
            if owner not in model.structures and owner not in model.enumerations:
                mend = did_you_mean(owner, [*model.structures, *model.enumerations])
                raise InputError(tr('there is no type "{name}"', name=owner), mend=mend)
            behaviour.add(statement, places[owner])
        except InputError as error:
            raise error.at(line=statement.line) from None
    notes = (*structures.notes, *behaviour.notes)
    return replace(
        structures.kb,
        variables=behaviour.variables,
        rules=behaviour.rules,
        tables=behaviour.tables,
        notes=notes,
        bound=bound if structures.is_unbounded else None,
    )


class _Behaviour:
    def __init__(self, structures: Structures) -> None:
        self._kb, self._formulas = structures.kb, Formulas(structures)
        self.variables = dict(structures.kb.variables)
        self.rules: dict[str, Rule] = {}
        self.tables: dict[str, Table] = {}
        self.notes: list[str] = []
        self._taken = Counter[str]()

    def add(self, statement: Statement, places: list[Place]) -> None:
        if statement.verb in ("minimize", "maximize"):
            note = tr(
                'Line {line} says "{verb}", which changes no choice here.',
                line=statement.line,
                verb=statement.verb,
            )
            self.notes.append(note)
            return
        self._formulas.combinations([len(places)])
        for place in places:
            (self._require if statement.verb == "require" else self._default)(statement, place)
        self.notes += (
            tr(
                'Line {line} names "{name}", which is no option there, so it is never chosen.',
                line=statement.line,
                name=name,
            )
            for name in self._formulas.strangers
        )
        self._formulas.strangers.clear()

    def _about(self, statement: Statement, place: Place) -> tuple[str, str]:
        """A new id, and the sentence."""
        instance = self._kb.instance_of(place.name)
        name = f"{instance.name('') if instance else ''}line_{statement.line}"
        self._taken[name] += 1
        text = statement.explanation
        if instance and text:
            text = f"{self._kb.full_title(instance)}: {text}"
        return name if self._taken[name] == 1 else f"{name}_{self._taken[name]}", text

    def _require(self, statement: Statement, place: Place) -> None:
        formulas, content = self._formulas, statement.content
        premise = x.all_of([place.exists, *(formulas.ever(each, place) for each in statement.conditions)])
        if isinstance(content, Combinations):
            columns = [formulas.columns(path, place) for path in content.columns]
            formulas.combinations(
                [*map(len, columns), -(-(len(content.allowed) + len(content.forbidden)) // 10)]
            )
            demand = x.all_of(
                [self._combinations(statement, place, content, each) for each in product(*columns)]
            )
        else:
            demand = formulas.always(content, place)
        if demand is not x.TRUE and premise is not x.FALSE:
            name, text = self._about(statement, place)
            self.rules[name] = Rule(name, x.implication(premise, demand), text, statement.line)

    def _combinations(
        self, statement: Statement, place: Place, content: Combinations, columns: _Columns
    ) -> x.Condition:
        """Adds them as tables where it can. Otherwise it returns what they demand."""
        names = [column.variable for _exists, column in columns]
        is_table = not statement.conditions and len(set(names)) == len(names)
        is_table &= not any(path.steps[0][0] == "root" for path in content.columns) or place.exists is x.TRUE
        demands = []
        for written, is_allowed in ((content.allowed, True), (content.forbidden, False)):
            rows = [row for each in written if (row := self._row(each, columns, is_allowed))]
            if written and is_table:
                optional = [
                    name for name in names if is_allowed and NOT_APPLICABLE in self.variables[name].values
                ]
                absent = (
                    [(NOT_APPLICABLE,) if name == lacking else None for name in names] for lacking in optional
                )
                name, text = self._about(statement, place)
                self.tables[name] = Table.of(name, names, [*rows, *absent], is_allowed, text, statement.line)
            elif written:
                tests = (zip(names, row, strict=True) for row in rows)
                fits = x.any_of(x.all_of(x.Is(name, cell) for name, cell in each if cell) for each in tests)
                demands.append(fits if is_allowed else x.negation(fits))
        return x.implication(x.all_of(exists for exists, _column in columns), x.all_of(demands))

    def _row(self, written: tuple[Cell, ...], columns: _Columns, is_allowed: bool) -> list[Cell] | None:
        """In the variables' own values. None if no product can match it."""
        row: list[Cell] = []
        for cell, (_exists, column) in zip(written, columns, strict=True):
            if cell is None:
                row.append(None if is_allowed else tuple(column.names))
            elif isinstance(test := self._formulas.among(column, *cell), x.Is):
                row.append(test.values)
        return row if len(row) == len(written) else None

    def _default(self, statement: Statement, place: Place) -> None:
        """It becomes the house standard, which is suggested and never forced."""
        match statement.content:
            case Operation("=", (FeaturePath() as path, Decimal() | FeaturePath(((_, None),)) as value)) if (
                not statement.conditions
            ):
                name = plain(value) if isinstance(value, Decimal) else str(value)
            case _:
                mend = tr("Write it as in {example}.", example="default colour = Red")
                raise InputError(tr("a default must be one value, without a condition"), mend=mend)
        for _exists, column in self._formulas.columns(path, place):
            if len(values := column.values(name)) != 1:
                raise InputError(tr('"{value}" is not a value of "{variable}"', value=name, variable=path))
            self.variables[column.variable] = replace(self.variables[column.variable], default=values[0])
