"""Why not: a minimal set of choices and rules that cannot hold together, and its wording."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from engine.base.errors import InputError
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.printing import sentence
from engine.knowledge.rules import Cell, Constraint, Table
from engine.reasoning.clauses import Clause
from engine.reasoning.encoding import Encoder
from engine.reasoning.solver import Solver
from engine.text.wording import counted, listed

T = TypeVar("T")

_ROWS_SHOWN = 4


@dataclass(frozen=True)
class Explanation:
    """With any one of these choices or rules taken away, the conflict is gone."""

    choices: Mapping[str, str]
    rules: tuple[Constraint, ...]
    wish: Mapping[str, str] = field(default_factory=dict)  # what was asked for; not among `choices`


@dataclass(frozen=True)
class Reason:
    rule: str
    sentence: str
    rows: list[str]


class Explainer:
    """Has a switch on each constraint, which would slow propagation; hence a solver of its own."""

    def __init__(self, kb: KnowledgeBase, progress: Progress = UNWATCHED) -> None:
        self.kb, self.progress = kb, progress
        self._encoder = Encoder(kb)
        for domain in self._encoder.domains.values():
            domain.tell_apart()
        self._literals: list[int] = self._encoder.seal().tolist()
        self._solver = Solver([], self._encoder.clauses.top)
        self._switches = {c.id: self._switched(own) for c, own in self._encoder.all_constraints(progress)}
        self._constraints = {switch: kb.constraints[name] for name, switch in self._switches.items()}

    def _switched(self, clauses: list[Clause]) -> int:
        store = self._encoder.clauses
        switch = store.fresh()
        for clause in store.definitions:
            self._solver.add(clause)
        store.definitions.clear()
        for clause in clauses:
            self._solver.add([*clause, -switch])
        return switch

    def _on(self, among: Iterable[str] | None) -> list[int]:
        return list(self._constraints) if among is None else [self._switches[name] for name in among]

    def _assumed(self, choices: Mapping[str, str]) -> list[int]:
        return [self._literals[position] for position in self.kb.layout.positions(choices)]

    def _core(self, assumed: list[int]) -> set[int] | None:
        return None if self._solver.solve(assumed, self.progress) else self._solver.core()

    def satisfiable(self, choices: Mapping[str, str], among: Iterable[str] | None = None) -> bool:
        return self._core(self._assumed(choices) + self._on(among)) is None

    def conflict(
        self,
        choices: Mapping[str, str],
        among: Iterable[str] | None = None,
        wanted: Mapping[str, Iterable[str]] | None = None,
    ) -> Explanation | None:
        """None if the choices fit the constraints with these ids, by default all.

        Each variable in `wanted` must also have one of the values given for it; that is never blamed.
        """
        position = self.kb.layout.position
        demands = [
            [self._literals[position(name, v)] for v in values] for name, values in (wanted or {}).items()
        ]
        switches, assumed = self._on(among), self._assumed(choices)
        with self._for_now(demands) as given:
            core = self._core(given + switches + assumed)
            if core is None:
                return None
            needed = minimal(
                [a for a in assumed if a in core], lambda rest: self._core(given + switches + rest)
            )
            kept = {name: v for (name, v), a in zip(choices.items(), assumed, strict=True) if a in needed}
            return Explanation(kept, self._blamed(given + needed, switches) or ())

    @contextmanager
    def _for_now(self, clauses: list[Clause]) -> Iterator[list[int]]:
        """The assumptions that switch these clauses on."""
        given = [self._switched(clauses)] if clauses else []
        try:
            yield given
        finally:
            for switch in given:
                self._solver.add([-switch])

    def rules_against(self, choices: Mapping[str, str]) -> tuple[Constraint, ...]:
        """A minimal set of constraints that these choices, all of them, break."""
        return self._blamed(self._assumed(choices), self._on(None)) or ()

    def entailment(
        self, constraint: Constraint, among: Iterable[str] | None = None
    ) -> tuple[Constraint, ...] | None:
        """A minimal set of those constraints from which this one follows, or None if it does not."""
        with self._for_now(self._encoder.encode(constraint, obeyed=False)) as broken:
            return self._blamed(broken, self._on(among))

    def _blamed(self, assumed: list[int], switches: list[int]) -> tuple[Constraint, ...] | None:
        core = self._core(assumed + switches)
        if core is None:
            return None
        needed = minimal(sorted(core.difference(assumed)), lambda rest: self._core(assumed + rest))
        return tuple(self._constraints[switch] for switch in needed)


def minimal(suspects: list[T], core: Callable[[list[T]], Iterable[T] | None]) -> list[T]:
    """Shrinks a conflict by deletion; each new core also drops the suspects that it did not use."""
    needed: list[T] = []
    while suspects:
        first, suspects = suspects[0], suspects[1:]
        smaller = core(needed + suspects)
        if smaller is None:
            needed.append(first)
        else:
            used = set(smaller)
            suspects = [suspect for suspect in suspects if suspect in used]
    return needed


def no_valid_product(explainer: Explainer) -> InputError:
    kb, rules = explainer.kb, explainer.rules_against({})
    named = [
        f'"{rule.id}" ({f"line {rule.line}: " if rule.line else ""}{sentence(rule, kb.variables)})'
        for rule in rules
    ]
    clash = "cannot hold together" if len(rules) > 1 else "can never hold"
    return InputError(
        f"there is no valid product, because {listed(named, 12)} {clash}",
        file=kb.path,
        mend="Change or remove one of them." if len(rules) > 1 else "Change or remove it.",
    )


def reasons(kb: KnowledgeBase, explanation: Explanation) -> list[Reason]:
    known, found = {**explanation.choices, **explanation.wish}, []
    for rule in explanation.rules:
        text, rows = sentence(rule, kb.variables), []
        if isinstance(rule, Table):
            text, rows = text + f' (Table "{rule.id}")' * bool(rule.text), _rows(kb, rule, known)
        found.append(Reason(rule.id, text, rows))
    return found


def _rows(kb: KnowledgeBase, table: Table, known: Mapping[str, str]) -> list[str]:
    """The rows that agree with what is known or, if no allowed row does, with as much of it as any does."""
    fitting = np.ones(len(table.codes), bool)
    concerned = [name for name in known if name in table.variables]
    for name in reversed(concerned):
        narrower = fitting & table.fitting({name: known[name]})
        fitting = narrower if narrower.any() else fitting
    numbers = np.flatnonzero(fitting if concerned or len(fitting) <= _ROWS_SHOWN else [])
    verb = "allows" if table.allowed else "forbids"
    shown = numbers[:_ROWS_SHOWN].tolist()
    rows = [
        f"Row {number + 1} {verb} {'; '.join(_cells(kb, table, row)) or 'everything'}"
        for number, row in zip(shown, table.rows(shown), strict=True)
    ]
    return rows + [f"and {counted(len(numbers) - len(shown), 'more row')}"] * (len(numbers) > len(shown))


def _cells(kb: KnowledgeBase, table: Table, row: tuple[Cell, ...]) -> list[str]:
    variables = (kb.variables[name] for name in table.variables)
    return [
        f"{variable.title}: {listed(map(variable.title_of, cell), word='or')}"
        for variable, cell in zip(variables, row, strict=True)
        if cell is not None
    ]
