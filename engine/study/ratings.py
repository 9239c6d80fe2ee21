"""Ratings as arrays of codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.study.arrays import Flags, Floats, Ints, compact
from engine.study.settings import Role

MOST_ATTRIBUTES = 60  # each takes a bit of a 64-bit mask
_MIRRORED = {Role.USER_FEATURE: Role.ITEM_FEATURE, Role.ITEM_FEATURE: Role.USER_FEATURE}


@dataclass(frozen=True)
class Attribute:
    name: str
    role: Role
    values: tuple[str, ...]
    bins: tuple[int, ...] = ()  # each value's quartile, while it is open whether the values are codes
    bin_names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Ratings:
    user: Ints
    item: Ints
    value: Floats
    codes: NDArray[np.int32]  # attributes × rows
    attributes: tuple[Attribute, ...]
    users: int
    items: int
    parts: int = 1  # how many sets of ratings stand side by side in this one
    bounded: bool = True  # whether predictions from these ratings stay within their range
    implicit: bool = False  # whether the values are counts of events, and no ratings
    time: Floats | None = None  # in seconds; NaN where it is unknown

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: Ints | Flags | slice) -> "Ratings":
        user, item, value = self.user[rows], self.item[rows], self.value[rows]
        time = None if self.time is None else self.time[rows]
        return replace(self, user=user, item=item, value=value, codes=self.codes[:, rows], time=time)

    @cached_property
    def pair(self) -> Ints:
        """Each row's user–item pair, numbered by user and then by item."""
        return compact(self.user * self.items + self.item)[1]

    @cached_property
    def scale(self) -> tuple[float, float]:
        return (float(self.value.min()), float(self.value.max())) if self.bounded else (-np.inf, np.inf)

    @property
    def person(self) -> Ints:
        """Each row's user, with the same number in every part."""
        return self.user % (self.users // self.parts)

    def unbounded(self) -> "Ratings":
        """For ranking: predictions from these still part the items that would tie at the top of the scale."""
        return replace(self, bounded=False)

    def having(self, *roles: Role) -> Flags:
        return np.array([attribute.role in roles for attribute in self.attributes], bool)

    def transposed(self) -> "Ratings":
        """Users and items change places, which turns a user-based method into an item-based one."""
        attributes = tuple(replace(a, role=_MIRRORED.get(a.role, a.role)) for a in self.attributes)
        return replace(
            self, user=self.item, item=self.user, attributes=attributes, users=self.items, items=self.users
        )


def side_by_side(parts: Sequence[Ratings]) -> Ratings:
    """One set of ratings in which the parts share no user and no item, so that one pass serves them all."""
    first = parts[0]
    return Ratings(
        np.concatenate([part.user + n * first.users for n, part in enumerate(parts)]),
        np.concatenate([part.item + n * first.items for n, part in enumerate(parts)]),
        np.concatenate([part.value for part in parts]),
        np.concatenate([part.codes for part in parts], axis=1),
        first.attributes,
        first.users * len(parts),
        first.items * len(parts),
        len(parts),
    )
