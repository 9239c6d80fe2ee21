"""`sum of terms = 0` between two long variables, value by value.

Two inequalities would tell the solver of bounds only, and leave it to search for each gap in `a = 3 * b`.
"""

from collections.abc import Sequence
from math import prod

from engine.reasoning.clauses import FALSE, TRUE, Clauses
from engine.reasoning.inequalities import require_at_most_zero
from engine.reasoning.terms import Piece, Term, combinations, common_denominator, negated, size, whole_numbers

_LONG = 40
_MOST_CLAUSES = 300_000


def require_zero(terms: list[Term], unless: Sequence[int], clauses: Clauses) -> None:
    """The sum is 0, unless one of the literals in `unless` is true."""
    *short, first, second = sorted([[], [], *terms], key=_length)
    short = [term for term in short if term]
    needed = prod(map(size, short)) * (size(first) * len(second) + size(second) * len(first))
    if _length(first) < _LONG or needed > _MOST_CLAUSES:
        require_at_most_zero(terms, False, unless, clauses)
        require_at_most_zero(negated(terms), False, unless, clauses)
        return
    unit = common_denominator(terms)

    def literals(piece: Piece) -> dict[int, int]:
        if not piece.factor:
            return {0: TRUE}
        return {number: piece.scale.exactly(i) for i, number in enumerate(whole_numbers(piece, unit))}

    ours, theirs = ([(piece.guard, literals(piece)) for piece in term] for term in (first, second))
    for guard, rest in combinations(short):
        target = int(-rest * unit)
        for our_guard, a in ours:
            for their_guard, b in theirs:
                excuses = [*unless, *(-literal for literal in (*guard, *our_guard, *their_guard))]
                for one, other in ((a, b), (b, a)):
                    for number, literal in one.items():
                        clauses.add(*excuses, -literal, other.get(target - number, FALSE))


def _length(term: Term) -> int:
    return max((len(piece.scale.numbers) for piece in term), default=0)
