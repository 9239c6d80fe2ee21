"""The lines of a position: which values it names, in which order and under which headings."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from engine.base.messages import later
from engine.configuring.configuration import Configuration
from engine.knowledge.formulas import PLACEHOLDER, ComputedValue, TextVariable
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, YES, Kind, Price, Variable
from engine.pricing.bill import NO_CHARGE, Charge
from engine.pricing.formulas import as_shown

STEP = " › "
TEXT, COMPUTED, CHARGE, PART = "text", "computed", "charge", "part"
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
    kind: str = ""  # `TEXT`, `COMPUTED`, `CHARGE` or `PART`, for a line that is not a variable's value
    once: bool = False  # its price is not multiplied by the quantity
    basic: bool = False  # one of the few that sum the product up
    hidden: bool = False  # customers never see it
    hides_part: bool = False  # its part number spells a hidden value
    is_new: bool = False  # at today's price, among lines at promised ones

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


def lines_of(
    configuration: Configuration, quantity: int = 1
) -> tuple[tuple[Line, ...], tuple[OpenOption, ...]]:
    """The lines for what is settled, and what is still open, in the language that is spoken."""
    kb, hidden = configuration.kb, hidden_names(configuration.kb)
    lines, questions = _values(configuration, hidden)
    further: dict[str, list[Line]] = {}
    for line in _texts_and_computed(configuration, hidden):
        further.setdefault(line.section, []).append(line)
    last = {line.section: line for line in lines} if further else {}
    merged = []
    for line in lines:
        merged.append(line)
        if last.get(line.section) is line:
            merged += further.pop(line.section, ())
    merged += (line for rest in further.values() for line in rest)
    missing = (kb.texts[name] for name in configuration.missing_texts)
    questions += (OpenOption(t.id, _section(kb, t.group), t.title, t.id in hidden) for t in missing)
    return (*merged, *_charges_and_parts(configuration, quantity, hidden)), tuple(questions)


def hidden_names(kb: KnowledgeBase) -> set[str]:
    items: list[Variable | ComputedValue | TextVariable] = [
        *kb.variables.values(),
        *kb.computed.values(),
        *kb.texts.values(),
    ]
    has_hidden_groups = any(group.hidden for group in kb.groups.values())
    return {item.id for item in items if (kb.is_hidden(item) if has_hidden_groups else item.hidden)}


def _charges_and_parts(configuration: Configuration, quantity: int, hidden: set[str]) -> Iterator[Line]:
    kb, whole = configuration.kb, configuration.bill_for(quantity)
    for extra in whole.extras:
        if extra.price:
            label, written = extra.label, kb.charges[extra.id].title
            if not hidden.isdisjoint(PLACEHOLDER.findall(written)):
                veiled = PLACEHOLDER.sub(lambda found: "…" if found[1] in hidden else found[0], written)
                label = configuration.calculator.label(veiled)
            yield Line(f"{CHARGE}:{extra.id}", option=label, cost=extra.price, kind=CHARGE, once=extra.once)
    for name, part in whole.parts.items():
        yield Line(
            f"{PART}:{name}",
            option=part.label,
            part=part.number,
            unit=part.unit,
            amount=part.quantity,
            kind=PART,
        )


def _texts_and_computed(configuration: Configuration, hidden: set[str]) -> Iterator[Line]:
    kb, calculator = configuration.kb, configuration.calculator
    for text in (kb.texts[name] for name in configuration.asked_texts if name in configuration.texts):
        if text.id not in hidden:
            typed = configuration.texts[text.id]
            yield Line(text.id, typed, _section(kb, text.group), text.title, typed, kind=TEXT)
    for value in kb.computed.values():
        if value.id not in hidden and (number := calculator.number(value.node)) is not None:
            shown = as_shown(value, number)
            yield Line(
                value.id, "", _section(kb, value.group), value.title, shown, amount=number, kind=COMPUTED
            )


def _section(kb: KnowledgeBase, group: str) -> str:
    if group not in kb.groups:
        return ""
    return STEP.join(filter(None, (_section(kb, kb.groups[group].parent), kb.groups[group].title)))


def _values(configuration: Configuration, hidden: set[str]) -> tuple[list[Line], list[OpenOption]]:
    kb, settled, charges = configuration.kb, configuration.settled, configuration.bill.charges
    listed = {
        name
        for name, value in settled.items()
        if _is_listed(kb.variables[name], value, charges.get(name, NO_CHARGE))
    }
    places = [place for place in kb.tree.places() if place[0].id in listed or place[0].id not in settled]
    named = {owner.id for v, _, owners in places if v.id in listed and v.id not in hidden for owner in owners}
    named.add(kb.tree.root if len(listed) > 1 else "")
    lines, questions = [], []
    asked: set[tuple[str, str]] = set()
    for variable, headings, owners in places:
        name, section = variable.id, STEP.join(headings)
        titles = [*(owner.title for owner in owners if owner.id not in hidden), variable.title]
        if name in listed:
            charge = charges.get(name, NO_CHARGE)
            lines.append(_line(variable, settled[name], charge, section, titles, name in named, hidden))
        elif name in hidden:
            questions.append(OpenOption(name, implied=True))
        else:
            # The features of one branch are a single question: which of them?
            place = section, STEP.join(titles[:-1] if titles[1:] and variable.kind is Kind.YES_NO else titles)
            implied = any(owner.id not in settled for owner in owners) or (bool(owners) and place in asked)
            questions.append(OpenOption(name, *place, implied))
            asked.add(place)
    return lines, questions


def _is_listed(variable: Variable, value: str, charge: Charge) -> bool:
    if charge.price:
        return True
    if value == NOT_APPLICABLE or variable.abstract:
        return False
    return not variable.is_left_out(value) or bool(charge.part)


def _line(
    variable: Variable,
    value: str,
    charge: Charge,
    section: str,
    titles: list[str],
    is_named: bool,
    hidden: set[str],
) -> Line:
    if variable.kind is Kind.YES_NO and value == YES:
        option, choice = titles[0], STEP.join(titles[1:])
    else:
        option, choice = STEP.join(titles), variable.spoken(value)
    return Line(
        variable.id,
        value,
        section,
        option,
        choice,
        charge.part,
        None if charge.price == ON_REQUEST else charge.price,
        charge.price == ON_REQUEST,
        charge.per_unit,
        "" if charge.amount is None else variable.unit,
        variable.abstract,
        implied=is_named and not (charge.price or charge.part),
        amount=charge.amount,
        basic=variable.basic,
        hidden=variable.id in hidden,
        hides_part=bool(hidden) and not hidden.isdisjoint(PLACEHOLDER.findall(variable.about(value).part)),
    )


def product_name(kb: KnowledgeBase) -> str:
    """A feature model's root names the product better than its file does."""
    root = "" if kb.product.name else kb.tree.root
    return kb.variables[root].title if root and kb.groups else kb.title
