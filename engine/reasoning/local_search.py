"""Turns solutions into other solutions by local changes, 64 to a machine word, with no solver call.

It may give up on any of them, but what it returns as solved satisfies every clause.
"""

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.splitting import Formula, Literals

Words = NDArray[np.uint64]

_ROUNDS = 8
_LITERALS_TRIED = 6
_MOST_VISITS = 60_000


def _ranges(starts: Literals, lengths: Literals) -> Literals:
    """`range(start, start + length)` for each pair, end to end."""
    ends = np.cumsum(lengths)
    return np.asarray(np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0))


class LocalSearch:
    """Works on `bits[word, literal]`, in which NumPy counts negative literals from the end."""

    def __init__(self, formula: Formula) -> None:
        self._width = 2 * formula.top + 1
        literals = formula.literals % self._width
        self._occurrences = np.bincount(literals, minlength=self._width)
        self._starts = formula.starts()
        self._lengths = np.diff(self._starts, append=len(literals))
        clause = np.repeat(np.arange(len(self._starts)), self._lengths)
        # Each clause first offers the literal whose turning true endangers the fewest other clauses.
        self._literals = literals[np.lexsort((self._occurrences[-literals], clause))]
        self._clauses_with = clause[np.argsort(literals, kind="stable")]
        self._first_with = np.cumsum(self._occurrences) - self._occurrences

    def satisfy(
        self, bits: Words, alive: Words, fixed: Literals, wanted: tuple[Literals, Literals, Words]
    ) -> Words:
        """Makes literals true and flips others until no clause is broken; returns where that succeeded.

        `wanted` holds words, literals and the bits to set there. The variables of `fixed` never change
        otherwise, and no other changes twice.
        """
        flat, alive = bits.reshape(-1), alive.copy()
        locked = np.zeros(bits.shape, np.uint64)
        locked[:, fixed] = locked[:, -fixed] = ~np.uint64(0)
        word, literal, mask = wanted
        literal = literal % self._width
        for _ in range(_ROUNDS):
            here, opposite = word * self._width + literal, word * self._width + self._width - literal
            np.bitwise_or.at(flat, here, mask)
            np.bitwise_and.at(flat, opposite, ~mask)
            np.bitwise_or.at(
                locked.reshape(-1), np.concatenate([here, opposite]), np.concatenate([mask, mask])
            )
            np.bitwise_and.at(alive, word, ~mask | flat[here])  # a variable was pulled both ways
            broken = self._broken(flat, alive, word, self._width - literal)
            if broken is None:
                break
            word, literal, mask = self._remedies(locked.reshape(-1), alive, *broken)
            if not len(word):
                break
        np.bitwise_and.at(alive, word, ~mask)
        return alive

    def _broken(
        self, flat: Words, alive: Words, word: Literals, false: Literals
    ) -> tuple[Literals, Literals, Words] | None:
        """The clauses that these newly false literals leave unsatisfied; None if too many are touched."""
        counts = self._occurrences[false]
        if counts.sum() > _MOST_VISITS:
            return None
        touched = np.zeros(len(alive) * len(self._starts), bool)
        clauses = self._clauses_with[_ranges(self._first_with[false], counts)]
        touched[np.repeat(word, counts) * len(self._starts) + clauses] = True
        word, clause = np.divmod(np.flatnonzero(touched), max(len(self._starts), 1))
        lengths = self._lengths[clause]
        places = (
            np.repeat(word * self._width, lengths) + self._literals[_ranges(self._starts[clause], lengths)]
        )
        unsatisfied = alive[word] & ~np.bitwise_or.reduceat(flat[places], np.cumsum(lengths) - lengths)
        some = unsatisfied != 0
        return word[some], clause[some], unsatisfied[some]

    def _remedies(
        self, locked: Words, alive: Words, word: Literals, clause: Literals, mask: Words
    ) -> tuple[Literals, Literals, Words]:
        """For each broken clause its first free literal. A solution with a clause that has none dies."""
        found = [(word[:0], clause[:0], mask[:0])]
        for turn in range(_LITERALS_TRIED):
            if not len(word):
                break
            literal = self._literals[self._starts[clause] + turn % self._lengths[clause]]
            held = locked[word * self._width + literal]
            found.append((word, literal, mask & ~held))
            left = np.flatnonzero(mask & held)
            word, clause, mask = word[left], clause[left], (mask & held)[left]
        np.bitwise_and.at(alive, word, ~mask)
        word, literal, mask = (np.concatenate(column) for column in zip(*found, strict=True))
        useful = np.flatnonzero(mask & alive[word])
        return word[useful], literal[useful], mask[useful]
