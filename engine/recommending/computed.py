"""Hands a product's computed values, such as an area or a weight, to the net as further inputs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.compiling.compiler import flat_amount
from engine.compiling.evaluation import Evaluation
from engine.compiling.lookups import Lookups
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Floats, Positions
from engine.recommending.sizes import ramps_at

INPUTS_EACH = 9  # one that says whether the value is known, and the ramps between its quantiles
_MOST, _SAMPLE = 12, 1000


def worth_learning(kb: KnowledgeBase, layout: Layout) -> tuple[str, ...]:
    """The computed values that join several variables, all with history. Of one, the net needs no help."""
    inputs = {name: set(x.variables_in(value.node)) for name, value in kb.computed.items()}
    return tuple(name for name, used in inputs.items() if len(used) > 1 and used <= set(layout.names))[:_MOST]


class ComputedInputs:
    """Works out today's formulas from rows of known values. An open or removed one gives zeros.

    The net sees only a value's rank among those of random products. So a model's file holds no formula and
    no figure of one, and a price list that rises as a whole changes nothing.
    """

    def __init__(self, kb: KnowledgeBase, names: Sequence[str], today: Positions) -> None:
        """`today` has, for each of the net's positions, that in the knowledge base or MISSING."""
        self.names, self._lookups, layout = tuple(names), Lookups(kb.variables), kb.layout
        owners = np.where(today == MISSING, MISSING, layout.owners[today])
        used = {name: x.variables_in(kb.computed[name].node) for name in names if name in kb.computed}
        variables = {variable for each in used.values() for variable in each}
        self._places = {name: np.flatnonzero(owners == layout.index[name]) for name in variables}
        self._offsets = {name: today[at] - layout.span(name).start for name, at in self._places.items()}
        self._used = {name: each for name, each in used.items() if all(len(self._places[v]) for v in each)}
        self._formulas = {name: flat_amount(kb.computed[name].node, kb.variables) for name in self._used}
        self._knots = {name: self._quantiles(name) for name in self._used}

    def __call__(self, known: NDArray[np.float32] | NDArray[np.bool_]) -> NDArray[np.float32]:
        found = np.zeros((len(known), len(self.names), INPUTS_EACH), np.float32)
        for name, knots in self._knots.items():
            shown = {variable: known[:, self._places[variable]] for variable in self._used[name]}
            is_known = np.ones(len(known), bool)
            for marks in shown.values():
                is_known &= marks.any(1)
            if len(rows := np.flatnonzero(is_known)):
                offsets = {v: self._offsets[v][marks[rows].argmax(1)] for v, marks in shown.items()}
                numbers = self._numbers(name, offsets, len(rows))
                found[rows, self.names.index(name)] = np.nan_to_num(ramps_at(numbers, knots))
        return found.reshape(len(known), -1)

    def _quantiles(self, name: str) -> Floats:
        rng = np.random.default_rng(0)
        offsets = {variable: rng.choice(self._offsets[variable], _SAMPLE) for variable in self._used[name]}
        numbers = self._numbers(name, offsets, _SAMPLE)
        defined = np.zeros(1) if np.isnan(numbers).all() else numbers[~np.isnan(numbers)]
        return np.asarray(np.quantile(defined, np.linspace(0, 1, INPUTS_EACH)))

    def _numbers(self, name: str, offsets: Mapping[str, Positions], rows: int) -> Floats:
        """NaN where the value does not apply."""
        evaluation, (formula, *undefined) = (
            Evaluation(self._lookups, offsets.__getitem__),
            self._formulas[name],
        )
        above, below = evaluation.amount(formula)
        numbers = np.broadcast_to(np.asarray(above / below, float), rows)
        return np.where(evaluation.holds(x.any_of(undefined)), np.nan, numbers)
