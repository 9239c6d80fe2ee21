"""Why not: a minimal set of choices and rules that cannot hold together."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from engine.base.progress import UNWATCHED, Progress
from engine.compiling.problem import Problem
from engine.knowledge.rules import Constraint
from engine.reasoning.clauses import Clause
from engine.reasoning.encoding import Encoder
from engine.reasoning.solver import Solver

T = TypeVar("T")


@dataclass(frozen=True)
class Explanation:
    """With any one of these choices or rules taken away, the conflict is gone."""

    choices: Mapping[str, str]
    rules: tuple[Constraint, ...]
    wish: Mapping[str, str] = field(default_factory=dict)  # what was asked for; not among `choices`


class Explainer:
    """Finds which choices and rules are to blame for a conflict.

    It has a switch on each constraint, which would slow propagation; hence a solver of its own.
    """

    def __init__(self, problem: Problem, progress: Progress = UNWATCHED) -> None:
        self.problem, self.layout, self.progress = problem, problem.layout, progress
        self._encoder = Encoder(problem)
        for domain in self._encoder.domains.values():
            domain.tell_apart()
        self._literals: list[int] = self._encoder.seal().tolist()
        self._solver = Solver([], self._encoder.clauses.top)
        self._switches = {c.id: self._switched(own) for c, own in self._encoder.all_constraints(progress)}
        self._constraints = {switch: problem.source.written(name) for name, switch in self._switches.items()}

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
        return [self._literals[position] for position in self.layout.positions(choices)]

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
        position = self.layout.position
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
        """A minimal set of those constraints from which this flat one follows, or None if it does not."""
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
