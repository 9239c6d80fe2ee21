"""A COOM model as it was written, before its paths are followed."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from engine.knowledge.variables import Range

PRODUCT = ""
"""The name of the product among the structures."""
NUMBER, BOOL = "num", "Bool"


class FeaturePath(NamedTuple):
    """`wheel[0].size`, or with one step perhaps the name of an option."""

    steps: tuple[tuple[str, int | None], ...]

    def __str__(self) -> str:
        return ".".join(name if index is None else f"{name}[{index}]" for name, index in self.steps)


class Operation(NamedTuple):
    """A sign or an aggregate's name, with its operands."""

    operator: str
    operands: tuple["Formula", ...]


Formula: TypeAlias = FeaturePath | Operation | Decimal
Cell: TypeAlias = tuple[str, ...] | None  # None is the wildcard


class Combinations(NamedTuple):
    columns: tuple[FeaturePath, ...]
    allowed: list[tuple[Cell, ...]]
    forbidden: list[tuple[Cell, ...]]


class Statement(NamedTuple):
    verb: str  # require, default, prefer, minimize or maximize; an `imply` and a table are required
    content: Formula | Combinations
    conditions: tuple[Formula, ...]
    explanation: str
    line: int


class Feature(NamedTuple):
    name: str
    type: str
    least: int
    most: int | None  # None for `*`
    line: int
    span: Range | None = None
    unit: str = ""


@dataclass
class Enumeration:
    attributes: dict[str, bool] = field(default_factory=dict)  # whether each is a number
    options: dict[str, dict[str, str]] = field(default_factory=dict)  # with their attributes' values


@dataclass
class Model:
    structures: dict[str, dict[str, Feature]] = field(default_factory=dict)
    enumerations: dict[str, Enumeration] = field(default_factory=dict)
    statements: list[tuple[str, Statement]] = field(default_factory=list)  # each with its type
