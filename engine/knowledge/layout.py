"""The one translation between names and array positions."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray


class Layout:
    """Gives each value of each variable a position; those of variable `i` begin at `starts[i]`."""

    def __init__(self, domains: Mapping[str, tuple[str, ...]]) -> None:
        self.domains = dict(domains)
        self.names = tuple(domains)
        self.index = {name: i for i, name in enumerate(self.names)}
        self.sizes = np.fromiter(map(len, domains.values()), np.intp, len(domains))
        self.starts = np.concatenate([[0], np.cumsum(self.sizes)])
        self.owners = np.repeat(np.arange(len(domains)), self.sizes)  # each position's variable
        self.values = [value for values in domains.values() for value in values]
        offsets = {values: {v: i for i, v in enumerate(values)} for values in set(domains.values())}
        self._places: dict[str, tuple[int, dict[str, int]]] = {
            name: (start, offsets[values])
            for (name, values), start in zip(domains.items(), self.starts.tolist(), strict=False)
        }

    def __len__(self) -> int:
        return len(self.values)

    def has(self, variable: str, value: str) -> bool:
        return variable in self._places and value in self._places[variable][1]

    def position(self, variable: str, value: str) -> int:
        start, offsets = self._places[variable]
        return start + offsets[value]

    def positions(self, values: Mapping[str, str]) -> list[int]:
        return [self.position(*pair) for pair in values.items()]

    def span(self, variable: str) -> slice:
        start, offsets = self._places[variable]
        return slice(start, start + len(offsets))

    def pair(self, position: int) -> tuple[str, str]:
        return self.names[self.owners[position]], self.values[position]

    def named(self, positions: Iterable[int] | NDArray[np.integer]) -> dict[str, str]:
        """Positions of different variables as {variable: value}."""
        array = np.asarray(positions if isinstance(positions, np.ndarray) else list(positions), np.intp)
        names, values = self.names, self.values
        return {names[i]: values[p] for i, p in zip(self.owners[array].tolist(), array.tolist(), strict=True)}

    def counts(self, mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        """How many of each variable's positions are set."""
        return np.bincount(self.owners[mask], minlength=len(self.names))

    def settled(self, allowed: NDArray[np.bool_]) -> dict[str, str]:
        """The variables that have just one allowed value, with that value."""
        return self.named(np.flatnonzero(allowed & (self.counts(allowed) == 1)[self.owners]))
