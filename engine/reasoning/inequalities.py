"""`sum of terms ≤ 0` as clauses: a decision diagram where that stays small, else counters or adders."""

from bisect import bisect_left, bisect_right, insort
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import cast

from engine.reasoning.binary import added
from engine.reasoning.clauses import FALSE, TRUE, Clauses
from engine.reasoning.scales import Scales
from engine.reasoning.terms import (
    Piece,
    Term,
    common_denominator,
    plain_scales,
    size,
    whole_numbers,
    within_expansion,
)
from engine.reasoning.watchdog import require_at_most

_FAR = 10**4000  # stands for infinity; a float would overflow beside large integers
_SPARE_EDGES = 3000
_FEW_HEIGHTS, _MOST_COUNTED = 10, 10_000  # so many steps are worth it if they are of few heights
_SHORT, _MOST_PAIRS = 16, 30_000
_LONG_SUM, _MOST_STEPS = 12, 1000  # terms, and the steps of all of them, between which a watchdog pays


def require_at_most_zero(
    terms: list[Term], strict: bool, unless: Sequence[int], clauses: Clauses, scales: Scales
) -> None:
    """The sum is at most 0, or with `strict` below 0, unless one of the literals in `unless` is true."""
    unit = common_denominator(terms)
    levels = _ramps(sorted(terms, key=size), unit)
    bound = -1 if strict else 0
    diagram = _Diagram(levels, _SPARE_EDGES + 3 * max(map(size, terms), default=0) + 3 * len(terms))
    try:
        root = diagram.node(bound)
    except _TooLarge:
        if len(terms) >= _LONG_SUM and _by_counting(terms, strict, unless, clauses, scales):
            return
        is_plain = all(len(level) == 1 and not level[0].piece.guard for level in levels)
        heights = {ramp.factor * (b - a) for ramp, *_ in levels for a, b in pairwise(ramp.numbers)}
        most = _MOST_STEPS if len(heights) > _FEW_HEIGHTS else _MOST_COUNTED
        if is_plain and len(terms) >= _LONG_SUM and sum(size(term) - 1 for term in terms) <= most:
            _watched([ramp for (ramp,) in levels], bound, unless, clauses)
        else:
            _adders(terms, unit, bound, unless, clauses)
    else:
        diagram.emit(root, unless, clauses)


def _by_counting(
    terms: list[Term], strict: bool, unless: Sequence[int], clauses: Clauses, scales: Scales
) -> bool:
    """For a long sum of like terms, which comes down to a few counts. False if it does not."""
    parts = plain_scales(terms) or []
    long = [part for part in parts if len(part.numbers) > _SHORT]
    counts = (
        scales.counted([part for part in parts if len(part.numbers) <= _SHORT], _MOST_PAIRS)
        if parts
        else None
    )
    if counts is None:
        return False
    *others, last = sorted([*counts, *long], key=lambda scale: len(scale.numbers))
    if reached := scales.sum(others, _MOST_PAIRS):
        for step, number in enumerate(reached.numbers):
            too_much = last.reaches(-number) if strict else last.exceeds(-number)
            clauses.add(*unless, -reached.from_step(step), -too_much)
    else:
        few = [[Piece((), scale, Fraction(1))] for scale in (*others, last)]
        _adders(few, common_denominator(few), -strict, unless, clauses)
    return True


@dataclass(frozen=True)
class _Ramp:
    """A piece in whole numbers: step `i` is worth `factor * numbers[i]`, and steps rise."""

    piece: Piece
    numbers: list[int]
    factor: int

    def from_step(self, step: int) -> int:
        if not step:
            return TRUE
        at_least = self.piece.scale.at_least
        return at_least(step) if self.piece.factor > 0 else -at_least(len(self.numbers) - step)


def _ramps(terms: list[Term], unit: int) -> list[list[_Ramp]]:
    falling = {piece.scale for term in terms for piece in term if piece.factor < 0}
    mirrored = {scale: [-number for number in reversed(scale.whole[0])] for scale in falling}

    def ramp(piece: Piece) -> _Ramp:
        rising, denominator = piece.scale.whole
        if not piece.factor:
            return _Ramp(piece, [0], 1)
        factor = int(abs(piece.factor) * unit / denominator)
        return _Ramp(piece, rising if piece.factor > 0 else mirrored[piece.scale], factor)

    return [[ramp(piece) for piece in term] for term in terms]


class _TooLarge(Exception):
    pass


@dataclass(eq=False)
class _Node:
    """Says that the terms from its level on add up to at most b, which is the same for b in low..high."""

    low: int
    high: int
    literal: int = 0
    edges: list[tuple[_Ramp, int, "_Node"]] = field(default_factory=list)


class _Diagram:
    """The interval construction of Abío and Stuckey."""

    def __init__(self, levels: list[list[_Ramp]], budget: int) -> None:
        self._levels, self._budget = levels, budget
        least = (min(r.factor * r.numbers[0] for r in level) for level in reversed(levels))
        most = (max(r.factor * r.numbers[-1] for r in level) for level in reversed(levels))
        ends = zip(accumulate(least, initial=0), accumulate(most, initial=0), strict=True)
        self._known = [[_Node(-_FAR, low - 1, FALSE), _Node(high, _FAR, TRUE)] for low, high in ends][::-1]

    def node(self, bound: int) -> _Node:
        """Keeps its own stack, since a sum may have more terms than Python allows nested calls."""
        stack = [self._build(0, bound)]
        result: _Node | None = None
        while True:
            try:
                wanted = stack[-1].send(result) if result else next(stack[-1])
                stack.append(self._build(*wanted))
                result = None
            except StopIteration as finished:
                stack.pop()
                if not stack:
                    return cast(_Node, finished.value)
                result = finished.value

    def _build(self, level: int, bound: int) -> Generator[tuple[int, int], _Node, _Node]:
        known = self._known[level]
        nearest = known[bisect_left(known, bound, key=lambda node: node.high)]
        if nearest.low <= bound:
            return nearest
        node = _Node(-_FAR, _FAR)
        for ramp in self._levels[level]:
            step = 0
            while step < len(ramp.numbers):
                worth = ramp.factor * ramp.numbers[step]
                child = yield level + 1, bound - worth
                beyond = bisect_right(ramp.numbers, (bound - child.low) // ramp.factor)
                node.low = max(node.low, child.low + ramp.factor * ramp.numbers[beyond - 1])
                node.high = min(node.high, child.high + worth)
                if child.literal != TRUE:
                    node.edges.append((ramp, step, child))
                    self._budget -= 1
                    if self._budget < 0:
                        raise _TooLarge
                step = beyond
        insort(known, node, key=lambda node: node.high)
        return node

    def emit(self, root: _Node, unless: Sequence[int], clauses: Clauses) -> None:
        if root.literal:
            clauses.add(*unless, root.literal)
        waiting = [(root, list(unless))]
        for node, excuses in waiting:
            for ramp, step, child in node.edges:
                if not child.literal:
                    child.literal = clauses.fresh()
                    waiting.append((child, [-child.literal]))
                off = (-literal for literal in ramp.piece.guard)
                clauses.add(*excuses, *off, -ramp.from_step(step), child.literal)


def _watched(ramps: list[_Ramp], bound: int, unless: Sequence[int], clauses: Clauses) -> None:
    ladders = [
        [
            (ramp.from_step(step), ramp.factor * (b - a))
            for step, (a, b) in enumerate(pairwise(ramp.numbers), 1)
        ]
        for ramp in ramps
    ]
    require_at_most(ladders, bound - sum(ramp.factor * ramp.numbers[0] for ramp in ramps), unless, clauses)


def _adders(terms: list[Term], unit: int, bound: int, unless: Sequence[int], clauses: Clauses) -> None:
    within_expansion(10 * sum(map(size, terms)))
    columns: list[deque[int]] = []
    for term in terms:
        numbered = [whole_numbers(piece, unit) for piece in term]
        least = min(map(min, numbered))
        bound -= least
        width = (max(map(max, numbered)) - least).bit_length()
        within_expansion(width * size(term))
        columns += [deque() for _ in range(width - len(columns))]
        bits: dict[tuple[bytes, ...], int] = {}
        for place in range(width):
            patterns = tuple(bytes((n - least) >> place & 1 for n in numbers) for numbers in numbered)
            if any(map(any, patterns)):
                if patterns not in bits:
                    bits[patterns] = _bit(term, patterns, clauses)
                columns[place].append(bits[patterns])
    total = added(columns, clauses, clauses.pending)
    if bound < 0:
        clauses.add(*unless)
    elif bound.bit_length() <= len(total):
        for place, bit in enumerate(total):
            if not bound >> place & 1:
                higher = (-total[i] for i in range(place + 1, len(total)) if bound >> i & 1)
                clauses.add(*unless, -bit, *higher)


def _bit(term: Term, patterns: tuple[bytes, ...], clauses: Clauses) -> int:
    """A clause for each run of numbers, so that the solver learns of whole intervals, not of each value."""
    bit = clauses.fresh()
    for piece, pattern in zip(term, patterns, strict=True):
        first = 0
        for is_set, run in groupby(pattern):
            beyond = first + len(list(run))
            guard = piece.guard + piece.scale.between(first, beyond - 1)
            clauses.add(*(-literal for literal in guard), bit if is_set else -bit)
            first = beyond
    return bit
