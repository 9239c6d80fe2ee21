"""What every recommender offers, trained or baseline: probabilities of values, with no rules applied."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.layout import Layout
from engine.orders.orders import Floats, Positions


class Predictor(ABC):
    """Arrays of probabilities run over `layout`; the part for one variable, its branch, sums to 1."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def distribution(self, known: Positions) -> Floats:
        """Given values of different variables. The branches of those variables mean nothing."""

    @abstractmethod
    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        """Many predictions at once: the branch of each `sequence[step]`, given `sequence[:step]`."""

    def for_customer(self, key: int) -> "Predictor":
        """What predicts for the customer with this `customer_key`. Most methods treat all alike."""
        return self

    def predict(self, choices: Mapping[str, str]) -> dict[str, dict[str, float]]:
        """{variable: {value: probability}} for the variables with history. A chosen value is certain."""
        try:
            known = np.array(self.layout.positions(choices), np.intp)
        except KeyError:
            known = np.array([p for pair in choices.items() if (p := self._find(*pair)) is not None], np.intp)
        chosen = np.zeros(len(self.layout.names), bool)
        chosen[self.layout.owners[known]] = True
        found = np.where(chosen[self.layout.owners], 0, self.distribution(known))
        found[known] = 1
        rest = iter(found.tolist())  # each zip ends with its values, and leaves the rest for the next
        return {name: dict(zip(values, rest)) for name, values in self._domains}  # noqa: B905

    @cached_property
    def _domains(self) -> list[tuple[str, tuple[str, ...]]]:
        return list(self.layout.domains.items())

    def _find(self, variable: str, value: str) -> int | None:
        """None for a choice that is known to exist, but tells this recommender nothing."""
        if not self.layout.has(variable, value):
            raise InputError(
                tr('the recommender knows no value "{value}" of "{variable}"', value=value, variable=variable)
            )
        return self.layout.position(variable, value)


def totals(layout: Layout, amounts: Floats) -> Floats:
    """At each position, the sum over its variable."""
    found: Floats = np.add.reduceat(amounts, layout.starts[:-1], axis=-1).take(layout.owners, axis=-1)
    return found


def normalised(layout: Layout, amounts: Floats) -> Floats:
    return amounts / np.maximum(totals(layout, amounts), np.finfo(amounts.dtype).tiny)


def softmax(layout: Layout, logits: Floats) -> Floats:
    highest = np.maximum.reduceat(logits, layout.starts[:-1], axis=-1).take(layout.owners, axis=-1)
    return normalised(layout, np.exp(logits - highest, dtype=np.float64))


def likeliest(layout: Layout, probabilities: Floats) -> Positions:
    """For each variable, the position of its most probable value; of equals, the first."""
    starts = layout.starts[:-1]
    best = probabilities == np.maximum.reduceat(probabilities, starts, axis=-1).take(layout.owners, axis=-1)
    found: Positions = np.minimum.reduceat(
        np.where(best, np.arange(len(layout)), len(layout)), starts, axis=-1
    )
    return found


def step_of_each_value(layout: Layout, sequence: Positions, steps: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each position, the index in `steps` at which its variable is asked; 0 if it never is."""
    found = np.zeros(len(layout.names), np.intp)
    found[layout.owners[sequence[steps]]] = np.arange(len(steps))
    return found[layout.owners]
