"""Choosing attributes on validation rows: exhaustively or by swarm, and then as simply as the rows allow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from scipy.special import ndtri

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import Progress
from engine.study.arrays import Floats, Ints
from engine.study.intervals import clearly_worse
from engine.study.results import Curve
from engine.study.searching.space import Space
from engine.study.searching.swarm import SIZES, Cost, Swarms, binary_swarms
from engine.study.settings import Search

MOST_EXHAUSTIVE_BITS = 22
_QUICK_BITS = 16
_QUICK_COMPONENT_BITS = 8  # each option of a component takes a pass over the ratings
_QUICK_COSTLY_BITS = 6

Watcher = Callable[[tuple[Curve, ...], float | None], None]


class Objective(Protocol):
    """A method on its validation rows. Weights are components × attributes."""

    user: Ints  # of each row

    def error(self, weights: Floats) -> float: ...

    def every_error(self, space: Space) -> Floats:
        """Of all positions, by their number."""

    def losses(self, weights: Floats) -> Floats: ...


@dataclass(frozen=True)
class Searcher:
    """A search that is cancelled returns its best so far."""

    search: Search
    rng: np.random.Generator
    progress: Progress
    watch: Watcher | None = None
    sizes: tuple[int, ...] = SIZES
    wary: bool = True  # of each single attribute; a method that shrinks weak effects need not be

    def best(self, objective: Objective, space: Space) -> Floats:
        """The chosen weights."""

        def cost(position: Floats) -> float:
            return objective.error(space.weights(position))

        if not space.bits:
            return np.zeros(space.allowed.shape)
        search = search_for(space, self.search)
        if search is Search.EXHAUSTIVE:
            table = objective.every_error(space)
            position = space.position(int(table.argmin()))
            if self.watch and not self.progress.cancelled:
                # With every score at hand the swarms cost nothing, and show how they would have fared.
                swarms = binary_swarms(
                    partial(look_up, table), space.bits, self.rng, improved=True, sizes=self.sizes
                )
                self.follow(swarms, self.sizes, float(table.min()))
        elif search is Search.GREEDY:
            position = self._grown(cost, space.bits)
        else:
            swarms = binary_swarms(
                cost, space.bits, self.rng, improved=search is Search.BPSO, sizes=self.sizes
            )
            position = self.follow(swarms, self.sizes)
            if self.search is Search.AUTO:
                position = min((self._descended(cost, start) for start in (0 * position, position)), key=cost)
        return self.simplified(objective, space.weights(position), space.bits)

    def follow(self, steps: Iterator[Swarms], sizes: tuple[int, ...], optimum: float | None = None) -> Floats:
        history = []
        for swarms in steps:
            history.append(swarms.costs.tolist())
            if self.watch:
                curves = zip(sizes, zip(*history, strict=True), map(len, swarms.visited), strict=True)
                self.watch(tuple(Curve(*curve) for curve in curves), optimum)
            if self.progress.cancelled:
                break
        return swarms.best

    def _grown(self, cost: Cost, bits: int) -> Floats:
        """Tries each bit alone, and then adds those that helped, the best first, if they still help."""
        position, flips = np.zeros(bits), np.eye(bits)
        least = empty = cost(position)
        alone = [empty if self.progress.cancelled else cost(flip) for flip in flips]
        for bit in np.argsort(alone, kind="stable"):
            if alone[bit] < empty and (score := cost(position + flips[bit])) < least:
                position, least = position + flips[bit], score
        return position

    def _descended(self, cost: Cost, position: Floats) -> Floats:
        """Flips single bits while that helps. A swarm keeps flipping one bit in eight, and never settles."""
        least, improved = cost(position), True
        while improved and not self.progress.cancelled:
            improved = False
            for flip in np.eye(len(position)):
                if (score := cost(near := abs(position - flip))) < least:
                    position, least, improved = near, score, True
        return position

    def holds_up(self, losses: Floats, simpler: Floats, user: Ints, bits: int) -> bool:
        """Whether a gain exceeds what the luckiest of `bits` useless attributes would show."""
        return clearly_worse(simpler, losses, user, luck(bits))

    def simplified(self, objective: Objective, weights: Floats, bits: int) -> Floats:
        """Drops, the least useful first, whatever gains too little to be trusted; at worst, everything."""
        errors = max(1, float(ndtri(1 - 0.5 / bits))) if self.wary else 1
        if self.progress.cancelled:
            return weights
        current = objective.losses(weights)
        places = [(int(component), int(attribute)) for component, attribute in np.argwhere(weights)]
        for place in sorted(places, key=lambda place: objective.error(without(weights, *place))):
            losses = objective.losses(simpler := without(weights, *place))
            if not clearly_worse(losses, current, objective.user, errors):
                weights, current = simpler, losses
        return weights * self.holds_up(current, objective.losses(0 * weights), objective.user, bits)


def luck(bits: int) -> float:
    """About how many standard errors the best of that many useless attributes gains by chance."""
    return max(1, float(np.sqrt(2 * np.log(bits))))


def without(weights: Floats, component: int | None, attribute: int) -> Floats:
    """Drops an attribute from one component, or from all."""
    result = weights.copy()
    result[slice(None) if component is None else component, attribute] = 0
    return result


def look_up(table: Floats, position: Floats) -> float:
    number = 0
    for bit in position.tolist():
        number += number + int(bit)
    return float(table[number])


def search_for(space: Space, wanted: Search) -> Search:
    if wanted is Search.AUTO and space.costly:
        return Search.EXHAUSTIVE if space.bits <= _QUICK_COSTLY_BITS else Search.GREEDY
    if wanted is Search.AUTO:
        quick = space.bits <= _QUICK_BITS and space.allowed.sum(axis=1).max() <= _QUICK_COMPONENT_BITS
        return Search.EXHAUSTIVE if quick else Search.BPSO
    if wanted is Search.EXHAUSTIVE and space.bits > MOST_EXHAUSTIVE_BITS:
        raise InputError(
            tr(
                "an exhaustive search would try 2^{bits} choices; the limit is 2^{most_exhaustive_bits}",
                bits=space.bits,
                most_exhaustive_bits=MOST_EXHAUSTIVE_BITS,
            ),
            mend=tr("Let the search be automatic, or leave some columns out."),
        )
    return wanted
