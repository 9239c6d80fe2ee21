"""The user's choices, in the order made, with undo and redo."""

from collections import deque
from collections.abc import Collection, Mapping
from copy import copy
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

_UNDO_STEPS = 1000


class _Choice(NamedTuple):
    turn: int
    value: str
    accepted: bool


_Change = Mapping[str, _Choice | None]


class ChoiceLog:
    """`values` and `accepted` are replaced, never changed, so a view may keep them."""

    def __init__(self) -> None:
        self._choices: dict[str, _Choice] = {}
        self._turns = count()
        self._undo: deque[_Change] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[_Change] = deque()
        self.values: Mapping[str, str] = MappingProxyType({})
        self.accepted: frozenset[str] = frozenset()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def change(self, changes: Mapping[str, str | None], accepted: Collection[str] = ()) -> None:
        """One undo step, unless nothing changes. None retracts."""
        accepted = set(accepted)
        real = {
            name: None if value is None else _Choice(next(self._turns), value, name in accepted)
            for name, value in changes.items()
            if self.values.get(name) != value
        }
        if real:
            self._undo.append(self._swap(real))
            self._redo.clear()

    def undo(self) -> bool:
        return self._move(self._undo, self._redo)

    def redo(self) -> bool:
        return self._move(self._redo, self._undo)

    def copy(self) -> "ChoiceLog":
        twin = copy(self)
        twin._undo, twin._redo = self._undo.copy(), self._redo.copy()
        return twin

    def forget(self) -> None:
        self._undo.clear()
        self._redo.clear()

    def _move(self, source: deque[_Change], target: deque[_Change]) -> bool:
        if not source:
            return False
        target.append(self._swap(source.pop()))
        return True

    def _swap(self, change: _Change) -> _Change:
        """Makes the change and returns its inverse."""
        inverse = {name: self._choices.get(name) for name in change}
        merged = [(name, choice) for name, choice in {**self._choices, **change}.items() if choice]
        self._choices = dict(sorted(merged, key=lambda item: item[1].turn))
        self.values = MappingProxyType({name: choice.value for name, choice in self._choices.items()})
        self.accepted = frozenset(name for name, choice in self._choices.items() if choice.accepted)
        return inverse
