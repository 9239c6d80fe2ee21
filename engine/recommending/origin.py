"""What a model remembers of the knowledge base it was trained for, and how that maps onto today's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import assert_never

import numpy as np

from engine.base.messages import plural, tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.layout import Layout
from engine.knowledge.renames import Names, Renames
from engine.knowledge.rules import Constraint, Table
from engine.orders.orders import MISSING, Positions
from engine.text.wording import listed


@dataclass(frozen=True)
class Origin(Names):
    """Its names are those of all variables, with history or without."""

    product: str = ""
    rules: Mapping[str, str] = field(default_factory=dict)  # a fingerprint by id
    recorded: int = 0  # how many recorded orders there were

    @classmethod
    def of(cls, kb: KnowledgeBase, recorded: int = 0) -> "Origin":
        names = Names.of(kb)
        return cls(
            names.domains,
            names.former,
            names.former_values,
            kb.product.name,
            {name: _fingerprint(constraint, {}, {}) for name, constraint in kb.constraints.items()},
            recorded,
        )


class Correspondence:
    """Today's names for those of a model's origin. It follows former names, on either side."""

    def __init__(self, origin: Origin, kb: KnowledgeBase) -> None:
        self._origin, self._kb = origin, kb
        renames = Renames(origin, Names.of(kb))
        self.variables, self.values = (
            renames.variables,
            {old: renames.values(old) for old in renames.variables},
        )

    def positions(self, layout: Layout) -> Positions:
        """For each position of a layout in the origin's names, that in today's layout, or MISSING."""
        return np.array(
            [
                self._kb.layout.position(self.variables[name], self.values[name][value])
                if value in self.values.get(name, ())
                else MISSING
                for name, values in layout.domains.items()
                for value in values
            ],
            np.intp,
        )

    def added_values(self) -> list[tuple[str, str]]:
        """Today's variable and value, for each value that a variable of the origin has gained."""
        return [
            (new, value)
            for old, new in self.variables.items()
            for known in [set(self.values[old].values())]
            for value in self._kb.variables[new].values
            if value not in known
        ]

    def changes(self) -> list[str]:
        """Sentences that say in what the knowledge base has changed since."""
        kb, values = self._kb, self.values
        kept = set(self.variables.values())
        titles = {old: kb.variables[new].title for old, new in self.variables.items()}
        added = [kb.phrase(*pair) for pair in self.added_values()]
        found = [
            ("variable", "added", [v.title for v in kb.variables.values() if v.id not in kept]),
            ("variable", "removed", [name for name in self._origin.domains if name not in titles]),
            (
                "variable",
                "renamed",
                [tr("{old} to {new}", old=old, new=new) for old, new in self.variables.items() if old != new],
            ),
            ("value", "added", added),
            (
                "value",
                "removed",
                [f"{titles[n]}: {v}" for n in titles for v in self._origin.domains[n] if v not in values[n]],
            ),
            (
                "value",
                "renamed",
                [
                    tr("{title}: {old} to {new}", title=titles[n], old=old, new=new)
                    for n in titles
                    for old, new in values[n].items()
                    if old != new
                ],
            ),
            *self._rule_changes(),
        ]
        return [
            tr(
                "{change} since training: {names}.",
                change=_counted_change(thing, verb, len(items)),
                names=listed(items),
            )
            for thing, verb, items in found
            if items
        ]

    def _rule_changes(self) -> Iterator[tuple[str, str, list[str]]]:
        """A rule that only has another id, or speaks of renamed things, is the same rule."""
        names = {new: old for old, new in self.variables.items()}
        values = {new: {b: a for a, b in self.values[old].items()} for new, old in names.items()}
        now = {name: _fingerprint(rule, names, values) for name, rule in self._kb.constraints.items()}
        then = self._origin.rules
        old_prints, new_prints = set(then.values()), set(now.values())
        fresh = [name for name, mark in now.items() if mark not in old_prints]
        yield "rule", "added", [name for name in fresh if name not in then]
        yield "rule", "changed", [name for name in fresh if name in then]
        yield "rule", "removed", [name for name in then if then[name] not in new_prints and name not in now]


def _counted_change(thing: str, verb: str, count: int) -> str:
    return {
        ("variable", "added"): plural(
            "{count:,} variable was added", "{count:,} variables were added", count
        ),
        ("variable", "removed"): plural(
            "{count:,} variable was removed", "{count:,} variables were removed", count
        ),
        ("variable", "renamed"): plural(
            "{count:,} variable was renamed", "{count:,} variables were renamed", count
        ),
        ("value", "added"): plural("{count:,} value was added", "{count:,} values were added", count),
        ("value", "removed"): plural("{count:,} value was removed", "{count:,} values were removed", count),
        ("value", "renamed"): plural("{count:,} value was renamed", "{count:,} values were renamed", count),
        ("rule", "added"): plural("{count:,} rule was added", "{count:,} rules were added", count),
        ("rule", "changed"): plural("{count:,} rule was changed", "{count:,} rules were changed", count),
        ("rule", "removed"): plural("{count:,} rule was removed", "{count:,} rules were removed", count),
    }[thing, verb]


def _fingerprint(rule: Constraint, names: Mapping[str, str], values: Mapping[str, Mapping[str, str]]) -> str:
    """Of what a rule says, not of its sentence or its rows' sequence. The mappings undo renamings."""

    def cell(variable: str, chosen: Iterable[str] | None) -> object:
        former = values.get(variable, {})
        return names.get(variable, variable), chosen and sorted(former.get(value, value) for value in chosen)

    def told(node: x.Expression) -> object:
        match node:
            case x.Is(variable, chosen):
                return cell(variable, chosen)
            case x.Same() | x.Quantity() | x.Total():
                return getattr(node, "name", ""), [names.get(name, name) for name in x.variables_in(node)]
            case x.Number(value):
                return value.as_integer_ratio()
            case x.Compare(relation):
                return relation
            case x.Sum(added, subtracted):
                return len(added), len(subtracted)
            case x.Apply(function, operands):
                return function, len(operands)
            case x.Pick(numbers):
                return [number.as_integer_ratio() for number in numbers]
            case x.If() | x.Computed():
                return None  # their parts say it all, whatever a computed value is called
            case x.Not() | x.And() | x.Or() | x.Implies() | x.Iff() | x.Count() | x.Times() | x.Over():
                return len(x.parts_of(node))
        assert_never(node)

    if not isinstance(rule, Table):
        return f"{_hashed([(type(node).__name__, told(node)) for node in x.walk(rule.expression)]):016x}"
    rows = np.zeros(len(rule.codes), np.uint64)
    for variable, cells, codes in zip(rule.variables, rule.cells, rule.codes.T, strict=True):
        rows += np.array([_hashed(cell(variable, chosen)) for chosen in cells], np.uint64)[codes]
    return f"{_hashed((rule.allowed, int((rows * (rows >> 29)).sum()))):016x}"


def _hashed(content: object) -> int:
    return int.from_bytes(blake2b(ascii(content).encode(), digest_size=8).digest())
