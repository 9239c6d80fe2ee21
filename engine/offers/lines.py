"""The lines of a quoted position, with all that is printed of each."""

from decimal import Decimal

from msgspec import Struct

from engine.base.messages import later
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import ON_REQUEST, Price

STEP = " › "
TEXT, COMPUTED, CHARGE, PART = "text", "computed", "charge", "part"
BASE = "base"  # the base price of a component's instance
_SPOKEN_BY_VARIABLES = later("yes"), later("no")  # so that each language of quotes has them


class Line(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One chosen or forced value, text, computed value, charge or part, with all that is printed of it."""

    variable: str
    value: str = ""
    section: str = ""
    option: str = ""  # "Rated voltage"; in a feature tree, the branch: "Processor"
    choice: str = ""  # "145 kV"; in a feature tree, the way down from there; empty for a plain yes
    part: str = ""
    cost: Decimal | None = None  # the product's price for it or, if that is on request, the typed one
    on_request: bool = False
    per_unit: Decimal | None = None
    unit: str = ""
    abstract: bool = False  # no part of the delivery; it has a line only for its price
    implied: bool = False  # free of charge, and named by the lines of the features below it
    amount: Decimal | None = None  # how many of its part there are; of a computed value, the number
    kind: str = ""  # `TEXT`, `COMPUTED`, `CHARGE`, `PART` or `BASE`, for a line that is no variable's value
    once: bool = False  # its price is not multiplied by the quantity
    basic: bool = False  # one of the few that sum the product up
    hidden: bool = False  # customers never see it
    hides_part: bool = False  # its part number spells a hidden value
    is_new: bool = False  # at today's price, among lines at promised ones
    instance: str = ""  # the innermost one that it belongs to, whose title begins its `option`

    @property
    def title(self) -> str:
        return f"{self.option}: {self.choice}" if self.choice else self.option

    @property
    def price(self) -> Price | None:
        return ON_REQUEST if self.on_request and self.cost is None else self.cost

    @property
    def list_price(self) -> Price | None:
        return ON_REQUEST if self.on_request else self.cost

    @property
    def key(self) -> str:
        """Tells it from the other lines, and from the same variable with another value."""
        return self.variable if self.kind else f"{self.variable}={self.value}"


class OpenOption(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A variable that is still open."""

    variable: str
    section: str = ""
    option: str = ""
    implied: bool = False  # another open one stands for it, or it is hidden


class QuotedInstance(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """An instance of a component that the product has."""

    id: str
    title: str  # "Rack 1: Frame 2"
    plural: str  # "Frames"
    number: int
    outer: str = ""
    hidden: bool = False


def section_of(kb: KnowledgeBase, group: str, below: str = "") -> str:
    """The headings down to a group, from the top or from `below` another."""
    if group not in kb.groups or group == below:
        return ""
    return STEP.join(filter(None, (section_of(kb, kb.groups[group].parent, below), kb.groups[group].title)))
