"""`sum of terms = 0`: value by value between two long variables, or step by step for a total of many parts.

Two inequalities would tell the solver of bounds only, and leave it to search for each gap in `a = 3 * b`.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from engine.reasoning.clauses import FALSE, TRUE, Clauses
from engine.reasoning.inequalities import require_at_most_zero
from engine.reasoning.scales import Scales
from engine.reasoning.terms import (
    Piece,
    Term,
    combinations,
    common_denominator,
    negated,
    plain_scales,
    size,
    whole_numbers,
)

_LONG, _WORTH_A_TOTAL = 40, 8
_MOST_CLAUSES, _MOST_PAIRS = 300_000, 400_000


def require_zero(terms: list[Term], unless: Sequence[int], clauses: Clauses, scales: Scales) -> None:
    """The sum is 0, unless one of the literals in `unless` is true."""
    *short, first, second = sorted([[], [], *terms], key=_length)
    short = [term for term in short if term]
    needed = prod(map(size, short)) * (size(first) * len(second) + size(second) * len(first))
    if _length(first) < _LONG or needed > _MOST_CLAUSES:
        if not _require_total(terms, unless, clauses, scales):
            require_at_most_zero(terms, False, unless, clauses, scales)
            require_at_most_zero(negated(terms), False, unless, clauses, scales)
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


def _require_total(terms: list[Term], unless: Sequence[int], clauses: Clauses, scales: Scales) -> bool:
    """Ties the longest term to the numbers that the others can add up to. False if those are too many."""
    if len(terms) < 3 or not (parts := plain_scales(terms)):
        return False
    total = parts.pop().times(Fraction(-1))
    if len(total.numbers) < _WORTH_A_TOTAL or (reached := scales.sum(parts, _MOST_PAIRS)) is None:
        return False
    for step, number in enumerate(reached.numbers):
        clauses.add(*unless, -reached.from_step(step), total.reaches(number))
        clauses.add(*unless, reached.from_step(step + 1), -total.exceeds(number))
    return True


def _length(term: Term) -> int:
    return max((len(piece.scale.numbers) for piece in term), default=0)
