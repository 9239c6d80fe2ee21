"""Shrinks a formula and cuts it into parts that do not depend on one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.clauses import FALSE, TRUE, Clause

Literals = NDArray[np.int64]

_SMALL_PART = 100  # variables; smaller parts share a solver
_ROUNDS = 40
_SMALL_FORMULA = 20_000  # literals; below that, importing SciPy takes longer than merging and cutting saves


class Contradiction(Exception):
    """The clauses have no solution."""


@dataclass(frozen=True, eq=False)
class Formula:
    """Clauses in two flat arrays: each literal, and the number of the clause that it stands in."""

    literals: Literals
    clause: Literals
    top: int

    @classmethod
    def of(cls, clauses: list[Clause], top: int) -> "Formula":
        lengths = np.fromiter(map(len, clauses), np.int64, len(clauses))
        literals = np.fromiter(chain.from_iterable(clauses), np.int64, lengths.sum())
        return cls(literals, np.repeat(np.arange(len(clauses)), lengths), top)

    def starts(self) -> Literals:
        return np.flatnonzero(np.diff(self.clause, prepend=-1))

    def clauses(self) -> Iterable[Clause]:
        literals = self.literals.tolist()
        return (literals[a:b] for a, b in pairwise([*self.starts().tolist(), len(literals)]))

    def of_length(self, length: int) -> Literals:
        return np.reshape(self.literals[np.bincount(self.clause)[self.clause] == length], (-1, length))

    def substituted(self, replacement: Literals) -> "Formula":
        """Also drops false and repeated literals, and clauses that are true."""
        literals = replaced(self.literals, replacement)
        span = 2 * self.top + 2
        keys = np.sort(self.clause * span + 2 * np.abs(literals) + (literals < 0))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        clause, code = np.divmod(keys, span)
        literals = (code >> 1) * (1 - 2 * (code & 1))
        true = np.zeros(self.clause.max(initial=0) + 1, bool)
        true[clause[(literals == TRUE) | (np.diff(keys >> 1, prepend=-1) == 0)]] = True
        if ((np.bincount(clause)[clause] == 1) & (literals == FALSE)).any():
            raise Contradiction
        keep = ~true[clause] & (literals != FALSE)
        return Formula(literals[keep], clause[keep], self.top)


def replaced(literals: Literals, replacement: Literals) -> Literals:
    return np.asarray(np.sign(literals) * replacement[np.abs(literals)])


def simplified(formula: Formula, wanted: Literals) -> tuple[Formula, Literals]:
    """Removes fixed variables and merges equivalent ones; also returns what became of `wanted`."""
    steps = [_equivalences, *[_units] * _ROUNDS, _equivalences, *[_units] * _ROUNDS]
    formula = formula.substituted(np.arange(formula.top + 1))
    settled = False
    for step in steps:
        if not (settled and step is _units):
            replacement = step(formula)
            settled = step is _units and bool((replacement == np.arange(len(replacement))).all())
            if not settled:
                formula, wanted = formula.substituted(replacement), replaced(wanted, replacement)
    return formula, wanted


def _units(formula: Formula) -> Literals:
    units = formula.of_length(1).ravel()
    replacement = np.arange(formula.top + 1)
    replacement[np.abs(units)] = np.sign(units)  # of two opposite units, one is left as an empty clause
    return replacement


def _equivalences(formula: Formula) -> Literals:
    """Literals on one cycle of binary implications are equal; the lowest variable stands for them."""
    top = formula.top
    if len(formula.literals) < _SMALL_FORMULA:
        return np.arange(top + 1)
    a, b = formula.of_length(2).T
    component = _components(
        np.concatenate([-a, -b]) + top, np.concatenate([b, a]) + top, 2 * top + 1, "strong"
    )
    if (component[top + 1 :] == component[:top][::-1]).any():
        raise Contradiction
    literals = np.arange(-top, top + 1)
    order = np.argsort(np.abs(literals), kind="stable")
    _, first = np.unique(component[order], return_index=True)
    return np.asarray(literals[order[first]][component[top:]])


def _components(tails: Literals, heads: Literals, size: int, connection: str) -> Literals:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(tails), bool), (tails, heads)), shape=(size, size))
    return np.asarray(connected_components(graph, connection=connection)[1], np.int64)


def split(formula: Formula, wanted: Literals) -> tuple[list[Formula], Literals, Literals]:
    """The parts, and for each wanted literal its part and its literal there, or -1 and TRUE or FALSE.

    Variable 1 is TRUE in every part; the variables of wanted literals follow it.
    """
    variables = np.abs(formula.literals)
    joined = formula.clause[1:] == formula.clause[:-1]
    component = np.zeros(formula.top + 1, np.int64)
    if len(formula.literals) >= _SMALL_FORMULA:
        component = _components(variables[1:][joined], variables[:-1][joined], formula.top + 1, "weak")
    rank = np.zeros(formula.top + 1, np.int64)
    rank[variables], rank[np.abs(wanted)], rank[TRUE] = 2, 1, 0
    used = np.flatnonzero(rank)
    sizes = np.bincount(component[used], minlength=component.max() + 1)
    small = sizes < _SMALL_PART
    bundle = np.where(small, np.cumsum(sizes * small) // _SMALL_PART, -1 - np.arange(len(sizes)))
    part = np.full(formula.top + 1, -1)
    part[used] = np.unique(bundle[component[used]], return_inverse=True)[1]
    counts = np.bincount(part[used])
    used = used[np.lexsort((rank[used], part[used]))]
    local = np.full(formula.top + 1, TRUE)
    local[used] = np.arange(len(used)) - np.repeat(np.cumsum(counts) - counts, counts) + 2
    order = np.argsort(part[variables], kind="stable")
    cuts = np.searchsorted(part[variables][order], np.arange(len(counts) + 1))
    literals, clause = replaced(formula.literals, local)[order], formula.clause[order]
    parts = [
        Formula(literals[a:b], clause[a:b], int(count) + 1)
        for (a, b), count in zip(pairwise(cuts), counts, strict=True)
    ]
    return parts, part[np.abs(wanted)], replaced(wanted, local)
