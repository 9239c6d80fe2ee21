"""A bound on a long sum as the polynomial watchdog of Bailleux, Boufkhad and Roussel.

Unit propagation alone notices that the terms known so far exceed the bound, where adders leave it to search.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import gcd

from engine.reasoning.clauses import FALSE, TRUE, Clauses


def require_at_most(
    ladders: Sequence[Sequence[tuple[int, int]]], bound: int, unless: Sequence[int], clauses: Clauses
) -> None:
    """The positive weights of the true literals add up to at most the bound, which is not negative.

    A ladder has literals with their weights, each of which implies the one before. Each binary place is
    counted in unary, together with half the count of the place below. Padding makes the first sum that is
    too large a multiple of the highest place.
    """
    weights = [weight for ladder in ladders for _, weight in ladder]
    unit = gcd(*weights)
    top, bound = (max(weights) // unit).bit_length() - 1, bound // unit
    padding = -(bound + 1) % (1 << top)
    count: list[int] = []
    for place in range(top + 1):
        runs = ([literal for literal, weight in ladder if weight // unit >> place & 1] for ladder in ladders)
        own = _sorted([run for run in runs if run], (bound + 1 + padding >> place) + 1, clauses)
        count = [TRUE] * (padding >> place & 1) + _merged(own, count[1::2], clauses)
    too_many = (bound + 1 + padding) >> top
    clauses.add(*unless, -(count[too_many - 1] if too_many <= len(count) else FALSE))


def _sorted(runs: list[list[int]], most: int, clauses: Clauses) -> list[int]:
    """Literal `i` of the result must be true if more than `i` of these are. Each run is sorted already.

    Counting stops at `most`, which is too many whatever the other places hold.
    """
    if len(runs) < 2:
        return runs[0] if runs else []
    ends = list(accumulate(map(len, runs)))
    half = min(max(bisect(ends, ends[-1] // 2), 1), len(runs) - 1)
    return _merged(_sorted(runs[:half], most, clauses), _sorted(runs[half:], most, clauses), clauses)[:most]


def _merged(a: list[int], b: list[int], clauses: Clauses) -> list[int]:
    """Directly where that takes few clauses, and else as Batcher merges."""
    if not a or not b:
        return a or b
    if len(a) * len(b) <= 64:
        result = list(clauses.several(len(a) + len(b)))
        for i, ours in enumerate([TRUE, *a]):
            for j, theirs in enumerate([TRUE, *b]):
                if i + j:
                    clauses.add(-ours, -theirs, result[i + j - 1])
        return result
    evens, odds = _merged(a[::2], b[::2], clauses), _merged(a[1::2], b[1::2], clauses)
    result = evens[:1]
    for place, odd in enumerate(odds):
        result += _merged(evens[place + 1 : place + 2], [odd], clauses)
    return result + evens[len(odds) + 1 :]
