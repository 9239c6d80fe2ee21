"""Turns rules and tables into clauses."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.progress import Progress
from engine.knowledge import expressions as x
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.meaning import holds
from engine.knowledge.rules import Cell, Constraint, Table
from engine.knowledge.variables import NOT_APPLICABLE
from engine.reasoning.clauses import FALSE, TRUE, Clause, Clauses
from engine.reasoning.diagrams import allow_rows, forbid_rows
from engine.reasoning.domains import Domain
from engine.reasoning.equations import require_zero
from engine.reasoning.inequalities import require_at_most_zero
from engine.reasoning.terms import Expander, negated

_Signed = tuple[x.Condition, bool]
_LONGEST_REPEAT = 60  # literals; beyond that, naming a disjunction is cheaper than repeating it


class Encoder:
    """Near-clausal rules become plain clauses; only what is nested more deeply gets a literal of its own."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.clauses = Clauses()
        self.domains = {
            v.id: Domain(self.clauses, len(v.values), v.is_numeric) for v in kb.variables.values()
        }

        self._cells: dict[tuple[str, Cell], int] = {}
        self._named: dict[x.Condition, int] = {}

    def all_constraints(self, progress: Progress) -> Iterator[tuple[Constraint, list[Clause]]]:
        for constraint in self._kb.constraints.values():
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
                place = f'rule "{constraint.id}"'
                raise error.at(file=self._kb.path, line=constraint.line, place=place) from None
        return self.clauses.take()

    def seal(self) -> NDArray[np.int64]:
        """The literal of each position of the layout."""
        return np.array([literal for d in self.domains.values() for literal in d.seal()], np.int64)

    def _cell(self, variable: str, cell: Cell) -> int:
        literal = TRUE if cell is None else self._cells.get((variable, cell))
        if literal is None:
            layout = self._kb.layout
            start = layout.span(variable).start
            offsets = (layout.position(variable, value) - start for value in cell or ())
            literal = self._cells[variable, cell] = self.domains[variable].among(offsets)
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
            variables, involved = self._kb.variables, x.variables_in(node)
            if not involved:
                return TRUE if holds(node, variables, {}) else FALSE
            if len(involved) == 1:
                name = involved[0]
                truths = [holds(node, variables, {name: value}) for value in variables[name].values]
                return self.domains[name].where(np.array(truths))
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

    def _same(self, node: x.Same, true: bool, unless: list[int]) -> None:
        for value in self._kb.variables[node.left].values:
            shared = self._kb.layout.has(node.right, value)
            match = self._cell(node.right, (value,)) if shared else FALSE
            self.clauses.add(*unless, -self._cell(node.left, (value,)), match if true else -match)

    def _compare(self, node: x.Compare, true: bool, unless: list[int]) -> None:
        add = self.clauses.add
        if true and node.relation == "<=" and isinstance(node.left, x.Count) and node.right == x.ONE:
            for clause in self.clauses.at_most_one([self._exactly(part) for part in node.left.operands]):
                add(*unless, *clause)
            return
        expander = Expander(self._kb.variables, self.domains, self._exactly)
        difference = expander.terms(node.left) + negated(expander.terms(node.right))

        def below(sign: int, strict: bool, *excuses: int) -> None:
            terms = difference if sign > 0 else negated(difference)
            require_at_most_zero(terms, strict, [*unless, *excuses], self.clauses)

        broken = self._exactly(x.Or((*self._zero_divisions(node.left), *self._zero_divisions(node.right))))
        no_left, no_right = (self._exactly(self._missing(side)) for side in (node.left, node.right))
        is_order = node.relation not in ("=", "!=")
        failures = [broken, no_left, no_right] if is_order else [broken]
        if true:
            for failure in failures:
                add(*unless, -failure)
        else:
            unless = [*unless, *failures]
        if is_order:
            below(1 if ("<" in node.relation) == true else -1, ("=" in node.relation) != true)
        elif (node.relation == "=") == true:
            add(*unless, -no_left, no_right)
            add(*unless, no_left, -no_right)
            require_zero(difference, [*unless, no_left], self.clauses)
        else:
            add(*unless, -no_left, -no_right)
            is_less = self.clauses.fresh()
            below(1, True, no_left, no_right, -is_less)
            below(-1, True, no_left, no_right, is_less)

    def _missing(self, node: x.Amount) -> x.Condition:
        """When the amount is `n/a`."""
        if isinstance(node, x.Quantity) and self._kb.layout.has(node.variable, NOT_APPLICABLE):
            return x.Is(node.variable, (NOT_APPLICABLE,))
        if isinstance(node, x.Times | x.Over):
            return x.Or(tuple(c for c in map(self._missing, (node.left, node.right)) if c != x.FALSE))
        return x.FALSE

    def _zero_divisions(self, node: x.Amount) -> Iterator[x.Condition]:
        if isinstance(node, x.Over) and not (isinstance(node.right, x.Number) and node.right.value):
            yield x.And((x.Compare("=", node.right, x.ZERO), x.Not(self._missing(node.left))))
        for part in x.parts_of(node):
            if isinstance(part, x.Amount):
                yield from self._zero_divisions(part)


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
