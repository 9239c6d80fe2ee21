"""Turns rules and tables into clauses."""

from collections.abc import Iterator, Sequence
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.progress import Progress
from engine.compiling.evaluation import Evaluation, each_value
from engine.compiling.problem import Problem
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Cell, Constraint, Table
from engine.reasoning.circuits import Circuits, needs_circuit
from engine.reasoning.clauses import FALSE, TRUE, Clause, Clauses
from engine.reasoning.diagrams import allow_rows, forbid_rows
from engine.reasoning.domains import Domain
from engine.reasoning.equations import require_zero
from engine.reasoning.inequalities import require_at_most_zero
from engine.reasoning.scales import Scale, Scales
from engine.reasoning.terms import Expander, negated, plain_scales

_Signed = tuple[x.Condition, bool]
_LONGEST_REPEAT = 60  # literals; beyond that, naming a disjunction is cheaper than repeating it


class Encoder:
    """Near-clausal rules become plain clauses; only what is nested more deeply gets a literal of its own."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._layout = problem, problem.layout
        self.clauses = Clauses()
        self.domains = {
            name: Domain(self.clauses, len(values), name in problem.numeric)
            for name, values in problem.layout.domains.items()
        }

        self.circuits = Circuits(problem, self.domains, self.clauses)
        self._built_scales: dict[x.Amount, Scale] = {}
        self._cells: dict[tuple[str, Cell], int] = {}
        self._named: dict[x.Condition, int] = {}

    def all_constraints(self, progress: Progress) -> Iterator[tuple[Constraint, list[Clause]]]:
        for constraint in self._problem.constraints.values():
            progress.check()
            yield constraint, self.encode(constraint)

    def encode(self, constraint: Constraint, obeyed: bool = True) -> list[Clause]:
        """Clauses that can be satisfied exactly by the products that obey, or else break, the constraint."""
        self._named.clear()
        if isinstance(constraint, Table):
            (allow_rows if constraint.allowed == obeyed else forbid_rows)(
                constraint, self.clauses, self._cell
            )
        else:
            try:
                self._require(constraint.expression, obeyed, ())
            except InputError as error:
                self.clauses.take()
                raise self._problem.source.located(error, constraint) from None
        return self.clauses.take()

    def seal(self) -> NDArray[np.int64]:
        """The literal of each position of the layout."""
        return np.array([literal for d in self.domains.values() for literal in d.seal()], np.int64)

    def _cell(self, variable: str, cell: Cell) -> int:
        literal = TRUE if cell is None else self._cells.get((variable, cell))
        if literal is None:
            layout = self._layout
            start = layout.span(variable).start
            offsets = (layout.position(variable, value) - start for value in cell or ())
            literal = self._cells[variable, cell] = self.domains[variable].listed(list(offsets))
        return literal

    def _require(self, node: x.Condition, true: bool, unless: Sequence[int]) -> None:
        """The condition has this truth value, unless one of the literals is true."""
        literals, nested = list(unless), []
        for part, sign in _flattened(node, true, conjunction=False):
            if literal := self._atom(part):
                literals.append(literal if sign else -literal)
            else:
                nested.append((part, sign))
        if not nested:
            self.clauses.add(*literals)
            return
        node, true = nested.pop()
        literals += (self._implying(*part) for part in nested)
        if isinstance(node, x.Compare):
            self._compare(node, true, literals)
        elif isinstance(node, x.Same):
            self._same(node, true, literals)
        elif isinstance(node, x.Iff):
            left, right = self._exactly(node.left), self._exactly(node.right) * (1 if true else -1)
            self.clauses.add(*literals, -left, right)
            self.clauses.add(*literals, left, -right)
        else:
            assert_type(node, x.Is | x.Not | x.And | x.Or | x.Implies)
            parts = list(_flattened(node, true, conjunction=True))
            if len(literals) > 2 and len(literals) * (len(parts) - 1) > _LONGEST_REPEAT:
                self.clauses.add(*literals, gate := self.clauses.fresh())
                literals = [-gate]
            for part, sign in parts:
                self._require(part, sign, literals)

    def _atom(self, node: x.Condition) -> int:
        """The literal of a condition on a single variable, and 0 for any other."""
        if isinstance(node, x.Is):
            return self._cell(node.variable, node.values)
        if isinstance(node, x.Compare) and not isinstance(node.left, x.Count):
            involved = x.variables_in(node)
            if not involved:
                return TRUE if Evaluation.of_product(self._problem.lookups, {}).holds(node) else FALSE
            if len(involved) == 1:
                return self.domains[involved[0]].where(each_value(self._problem, involved[0]).holds(node))
        return 0

    def _implying(self, node: x.Condition, true: bool) -> int:
        gate = self.clauses.fresh()
        self._require(node, true, (-gate,))
        return gate

    def _exactly(self, node: x.Condition) -> int:
        if isinstance(node, x.Not):
            return -self._exactly(node.operand)
        if node in (x.TRUE, x.FALSE):
            return TRUE if node == x.TRUE else FALSE
        literal = self._atom(node) or self._named.get(node)
        if not literal:
            literal = self._named[node] = self._implying(node, True)
            self._require(node, False, (literal,))
        return literal

    def defined(self, node: x.Condition) -> int:
        """As `_exactly`, by definitions that outlast the constraint at hand."""
        pending, named, self._named = self.clauses.take(), self._named, {}
        literal = self._exactly(node)
        self.clauses.definitions += self.clauses.take()
        self.clauses.pending, self._named = pending, named
        return literal

    def _scales(self) -> Scales:
        """Made anew each time, since one that the encoder kept would keep the encoder alive."""
        return Scales(self._problem, self.domains, self.clauses, self.defined, self._built_scales)

    def short_terms(self, amount: x.Amount, most: int) -> list[Scale] | None:
        """Scales of at most so many numbers each that add up to the amount, or None."""
        scales = self._scales()
        if needs_circuit(x.Compare("<=", amount, x.ZERO), self._problem, scales.has_few_numbers):
            return None
        found = plain_scales(Expander(scales, self.defined).terms(amount))
        return found if found and len(found[-1].numbers) <= most else None

    def _same(self, node: x.Same, true: bool, unless: list[int]) -> None:
        for value in self._layout.domains[node.left]:
            shared = self._layout.has(node.right, value)
            match = self._cell(node.right, (value,)) if shared else FALSE
            self.clauses.add(*unless, -self._cell(node.left, (value,)), match if true else -match)

    def _compare(self, node: x.Compare, true: bool, unless: list[int]) -> None:
        add = self.clauses.add
        if true and node.relation == "<=" and isinstance(node.left, x.Count) and node.right == x.ONE:
            for clause in self.clauses.at_most_one([self._exactly(part) for part in node.left.operands]):
                add(*unless, *clause)
            return
        scales = self._scales()
        if needs_circuit(node, self._problem, scales.has_few_numbers):
            add(*unless, self.circuits.comparison(node, self.defined) * (1 if true else -1))
            return
        expander = Expander(scales, self._exactly)
        difference = expander.terms(node.left) + negated(expander.terms(node.right))

        def below(sign: int, strict: bool, *excuses: int) -> None:
            terms = difference if sign > 0 else negated(difference)
            require_at_most_zero(terms, strict, [*unless, *excuses], self.clauses, scales)

        if node.relation not in ("=", "!="):
            below(1 if ("<" in node.relation) == true else -1, ("=" in node.relation) != true)
        elif (node.relation == "=") == true:
            require_zero(difference, unless, self.clauses, scales)
        else:
            is_less = self.clauses.fresh()
            below(1, True, -is_less)
            below(-1, True, is_less)


def _flattened(node: x.Condition, true: bool, conjunction: bool) -> Iterator[_Signed]:
    """The parts of a condition read as one conjunction, or one disjunction, with negations pushed inward."""
    waiting = [(node, true)]
    while waiting:
        node, true = waiting.pop()
        if isinstance(node, x.Not):
            waiting.append((node.operand, not true))
        elif isinstance(node, x.And | x.Or) and (isinstance(node, x.And) == true) == conjunction:
            waiting += [(operand, true) for operand in reversed(node.operands)]
        elif isinstance(node, x.Implies) and true != conjunction:
            waiting += [(node.right, true), (node.left, not true)]
        else:
            yield node, true
