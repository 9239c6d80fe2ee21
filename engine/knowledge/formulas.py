"""What a product has besides its variables: computed values, charges, parts and free texts."""

import re
from dataclasses import dataclass, field

from engine.knowledge.grids import Grid
from engine.knowledge.language import expressions as x
from engine.knowledge.languages import in_language

QUANTITY = x.Computed("quantity", x.ONE)
"""The quantity of the offer's position, as a charge names it. Billing puts the true number in its place."""

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


@dataclass(frozen=True)
class Labelled:
    id: str
    label: str = ""
    condition: x.Condition = x.TRUE
    line: int | None = field(default=None, compare=False)

    @property
    def title(self) -> str:
        return in_language(self.label) or self.id


@dataclass(frozen=True)
class ComputedValue(Labelled):
    """A named formula, or a grid. It is no decision, but rules on it narrow its inputs."""

    formula: x.Amount | Grid = x.ZERO
    help: str = ""
    unit: str = ""
    group: str = ""
    digits: int | None = None  # only for showing it
    hidden: bool = False

    @property
    def node(self) -> x.Computed:
        """As other formulas hold it."""
        if isinstance(self.formula, Grid):
            return x.Computed(
                self.id, self.formula.amount, x.all_of([self.condition, self.formula.has_inputs])
            )
        return x.Computed(self.id, self.formula, self.condition)


@dataclass(frozen=True)
class ChargeFormula(Labelled):
    """A line of the price."""

    amount: x.Amount = x.ZERO
    once: bool = False  # for the position, whatever its quantity


@dataclass(frozen=True)
class PartFormula(Labelled):
    """A line of the parts list."""

    number: str = ""
    quantity: x.Amount = x.ONE
    unit: str = ""


@dataclass(frozen=True)
class TextVariable(Labelled):
    """Free text, such as a colour code. It is saved and printed, but no rule or model sees it."""

    help: str = ""
    group: str = ""
    required: bool = False
    hidden: bool = False
    former: tuple[str, ...] = ()
