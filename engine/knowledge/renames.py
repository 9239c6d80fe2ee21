"""Follows former names: which of today's variables and values those of another version are."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.text.words import fold

Formers = Mapping[str, tuple[str, ...]]
"""The former names of those ids that have any."""


@dataclass(frozen=True)
class Names:
    """All that one version of a product calls its variables and values."""

    domains: Mapping[str, tuple[str, ...]]
    former: Formers = field(default_factory=dict)
    former_values: Mapping[str, Formers] = field(default_factory=dict)

    @classmethod
    def of(cls, kb: KnowledgeBase) -> "Names":
        variables = kb.variables.values()
        values = {v.id: {value: d.former for value, d in v.details.items() if d.former} for v in variables}
        former = {variable.id: variable.former for variable in variables if variable.former}
        return cls(kb.layout.domains, former, {name: found for name, found in values.items() if found})

    @classmethod
    def used_in(cls, *choices: Mapping[str, str]) -> "Names":
        """For a file that holds only choices."""
        domains: dict[str, tuple[str, ...]] = {}
        for name, value in (pair for each in choices for pair in each.items()):
            domains[name] = tuple(dict.fromkeys((*domains.get(name, ()), value)))
        return cls(domains)


def by_former_name(formers: Formers) -> dict[str, str]:
    """For each former name, the id that has it."""
    return {former: name for name, names in formers.items() for former in names}


def texts_today(entries: Mapping[str, str], kb: KnowledgeBase) -> dict[str, str]:
    """Those of the entries that are free texts, under today's names."""
    names = by_former_name({name: text.former for name, text in kb.texts.items()}) | {
        name: name for name in kb.texts
    }
    return {names[name]: text for name, text in entries.items() if name in names}


class Renames:
    """Translates the names of an earlier version into today's. None means that one is gone.

    Either side may have the former name, so an undone rename is followed too.
    """

    def __init__(self, earlier: Names, today: Names) -> None:
        self._earlier, self._today = earlier, today
        self._values: dict[str, dict[str, str]] = {}

    @cached_property
    def variables(self) -> Mapping[str, str]:
        return _paired(self._earlier.domains, self._earlier.former, self._today.domains, self._today.former)

    def values(self, old_variable: str) -> Mapping[str, str]:
        if old_variable not in self._values and (new := self.variables.get(old_variable)):
            earlier, today = self._earlier, self._today
            self._values[old_variable] = _paired(
                earlier.domains[old_variable],
                earlier.former_values.get(old_variable, {}),
                today.domains[new],
                today.former_values.get(new, {}),
            )
        return self._values.get(old_variable, {})

    def variable(self, old: str) -> str | None:
        return self.variables.get(old)

    def choice(self, old_variable: str, old_value: str) -> tuple[str, str] | None:
        value = self.values(old_variable).get(old_value)
        return None if value is None else (self.variables[old_variable], value)


def _paired(old: Iterable[str], old_formers: Formers, new: Iterable[str], formers: Formers) -> dict[str, str]:
    """One to one: equal names first, then a name and a former name."""
    left, right = dict.fromkeys(old), set(new)
    candidates = [(name, name) for name in left]
    candidates += by_former_name(formers).items()
    candidates += [(name, former) for former, name in by_former_name(old_formers).items()]
    pairs = {}
    for a, b in candidates:
        if a in left and a not in pairs and b in right:
            pairs[a] = b
            right.remove(b)
    return pairs


def reused_names(ids: Iterable[str], formers: Formers) -> Iterator[tuple[str, str]]:
    """Each id or former name that is also a former name of another, with that other.

    Old orders and offers that have such a name could mean either. Histories are read in any letter case.
    """
    owners: dict[str, str] = {}
    for owner, names in formers.items():
        for name in names:
            if owners.setdefault(fold(name), owner) != owner:
                yield name, owners[fold(name)]
    yield from ((name, owners[fold(name)]) for name in ids if owners and owners.get(fold(name), name) != name)
