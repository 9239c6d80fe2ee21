"""I want it anyway: the smallest sets of choices to give up for a wish."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from pysat.examples.hitman import Hitman

from engine.reasoning.explaining import minimal
from engine.reasoning.reasoner import Choices, Reasoner
from engine.reasoning.solver import python_handles_ctrl_c


@dataclass(frozen=True)
class Repair:
    """New values for chosen variables, with which the wish fits. No smaller part of them would do."""

    changes: Mapping[str, str]
    wish: Mapping[str, str]
    price_difference: Decimal = Decimal(0)
    besides: Mapping[str, str | None] = field(default_factory=dict)  # the rearrangement that it is for


def minimal_clash(reasoner: Reasoner, choices: Choices, wish: Choices) -> list[str] | None:
    """A minimal set of chosen variables that stand against the wish, or None if none do."""

    def clash(names: list[str]) -> list[str] | None:
        found = reasoner.clash({**{name: choices[name] for name in names}, **wish})
        return None if found is None else [name for name in names if name in set(found)]

    suspects = clash([name for name in choices if name not in wish])
    return None if suspects is None else minimal(suspects, clash)


def diagnoses(reasoner: Reasoner, choices: Choices, wish: Choices) -> Iterator[list[str]]:
    """Minimal sets of chosen variables to give up, smallest first, as hitting sets of the conflicts."""
    if not reasoner.satisfiable(wish):
        return
    if reasoner.satisfiable({**choices, **wish}):
        yield []
        return
    with Hitman(htype="sorted", mxs_adapt=True) as hitter:
        given_up: list[str] | None = []
        while given_up is not None:
            kept = {name: value for name, value in choices.items() if name not in set(given_up)}
            clash = minimal_clash(reasoner, kept, wish)
            if clash is None:
                yield [name for name in choices if name not in kept]
                hitter.block(given_up)
            while clash is not None:  # disjoint conflicts each raise the lower bound at once
                hitter.hit(clash)
                kept = {name: value for name, value in kept.items() if name not in clash}
                clash = minimal_clash(reasoner, kept, wish)
            with python_handles_ctrl_c():
                given_up = hitter.get()
