"""How groups and variables stand under one another."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.knowledge.variables import Group, Variable


class Place(NamedTuple):
    variable: Variable
    headings: tuple[str, ...]  # of the groups around it
    owners: tuple[Variable, ...]  # the features above it, but for the root


class GroupTree:
    """A group stands inside its parent or, if it has an owner and no parent, under that variable."""

    def __init__(self, groups: Mapping[str, Group], members: Mapping[str, Sequence[Variable]]) -> None:
        self._members = members
        self._inside: dict[str, list[Group]] = {}
        self._owned: dict[str, list[Group]] = {}
        for group in groups.values():
            if group.owner and not group.parent:
                self._owned.setdefault(group.owner, []).append(group)
            else:
                self._inside.setdefault(group.parent, []).append(group)
        # The feature above all others, if there is one.
        self.root = members[""][0].id if len(members[""]) == 1 and not self.inside("") else ""

    def inside(self, group: str) -> Sequence[Group]:
        """The top groups are inside `""`."""
        return self._inside.get(group, ())

    def owned_by(self, variable: str) -> Sequence[Group]:
        return self._owned.get(variable, ())

    def places(
        self, group: str = "", headings: tuple[str, ...] = (), owners: tuple[Variable, ...] = ()
    ) -> Iterator[Place]:
        """Every variable, in reading order."""
        for variable in self._members[group]:
            yield Place(variable, headings, owners)
            for owned in self.owned_by(variable.id):
                yield from self.places(
                    owned.id, headings, owners if variable.id == self.root else (*owners, variable)
                )
        for inner in self.inside(group):
            yield from self.places(inner.id, headings if owners else (*headings, inner.title), owners)
