"""The lines of a quote: which values it names, in which order and under which headings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from engine.base.messages import tr
from engine.configuring.configuration import Configuration
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, YES, Kind, Price, Variable
from engine.pricing.bill import NO_CHARGE, Charge
from engine.pricing.formulas import OPEN

STEP = " › "
TEXT, COMPUTED, CHARGE, PART = KINDS = "text", "computed", "charge", "part"


@dataclass(frozen=True, slots=True)
class Line:
    """One chosen or forced value, with all that is printed of it."""

    variable: str
    value: str
    section: str = ""
    option: str = ""  # "Rated voltage"; in a feature tree, the branch: "Processor"
    choice: str = ""  # "145 kV"; in a feature tree, the way down from there; empty for a plain yes
    part: str = ""
    price: Price | None = None
    per_unit: Decimal | None = None
    unit: str = ""
    abstract: bool = False  # no part of the delivery; it has a line only for its price
    implied: bool = False  # free of charge, and named by the lines of the features below it
    amount: Decimal | None = None  # for a number with a price per unit, how many of its part there are
    kind: str = ""  # one of `KINDS`, for a line that is not a variable's value
    once: bool = False  # its price is not multiplied by the quantity

    @property
    def title(self) -> str:
        return f"{self.option}: {self.choice}" if self.choice else self.option


@dataclass(frozen=True, slots=True)
class OpenOption:
    """A variable that is still open."""

    variable: str
    section: str = ""
    option: str = ""
    implied: bool = False  # another open one stands for it


def lines_of(
    configuration: Configuration, quantity: int = 1
) -> tuple[tuple[Line, ...], tuple[OpenOption, ...]]:
    """The lines for what is settled, and what is still open. Neither names anything hidden."""
    kb, (lines, questions) = configuration.kb, _values(configuration)
    hidden = {name for name, variable in kb.variables.items() if kb.is_hidden(variable)}
    shown = [line for line in lines if line.variable not in hidden]
    for line in _texts_and_computed(configuration):
        after = (place + 1 for place in reversed(range(len(shown))) if shown[place].section == line.section)
        shown.insert(next(after, len(shown)), line)
    priced, whole = tr("Price"), configuration.bill_for(quantity)
    for extra in whole.extras:
        if extra.price:
            choice = tr("once") if extra.once and quantity > 1 else ""
            shown.append(
                Line(
                    f"{CHARGE}:{extra.id}",
                    "",
                    priced,
                    extra.label,
                    choice,
                    price=extra.price,
                    kind=CHARGE,
                    once=extra.once,
                )
            )
    shown += (
        replace(
            line, section=priced, option=tr("Further item"), choice="", per_unit=None, implied=not line.price
        )
        for line in lines
        if line.variable in hidden and (line.price or line.part)
    )
    shown += (
        Line(
            f"{PART}:{name}",
            "",
            "",
            part.label,
            part=part.number,
            unit=part.unit,
            amount=part.quantity,
            kind=PART,
        )
        for name, part in whole.parts.items()
    )
    unnamed = (
        OpenOption(each.variable, implied=True) if each.variable in hidden else each for each in questions
    )
    missing = (kb.texts[name] for name in configuration.missing_texts)
    return tuple(shown), (
        *unnamed,
        *(OpenOption(t.id, _section(kb, t.group), t.title, kb.is_hidden(t)) for t in missing),
    )


def _texts_and_computed(configuration: Configuration) -> Iterator[Line]:
    kb, calculator = configuration.kb, configuration.calculator
    for text in (kb.texts[name] for name in configuration.asked_texts if name in configuration.texts):
        if not kb.is_hidden(text):
            typed = configuration.texts[text.id]
            yield Line(text.id, typed, _section(kb, text.group), text.title, typed, kind=TEXT)
    for value in kb.computed.values():
        if not kb.is_hidden(value) and (shown := calculator.shown(value)) != OPEN:
            yield Line(value.id, "", _section(kb, value.group), value.title, shown, kind=COMPUTED)


def _section(kb: KnowledgeBase, group: str) -> str:
    return (
        STEP.join(filter(None, (_section(kb, kb.groups[group].parent), kb.groups[group].title)))
        if group in kb.groups
        else ""
    )


def _values(configuration: Configuration) -> tuple[tuple[Line, ...], tuple[OpenOption, ...]]:
    kb, settled, charges = configuration.kb, configuration.settled, configuration.bill.charges
    places = [(variable, STEP.join(headings), owners) for variable, headings, owners in kb.tree.places()]
    listed = {
        v.id
        for v, _, _ in places
        if v.id in settled and _is_listed(v, settled[v.id], charges.get(v.id, NO_CHARGE))
    }
    named = {owner.id for v, _, owners in places if v.id in listed for owner in owners}
    named.add(kb.tree.root if len(listed) > 1 else "")
    lines, questions = [], []
    asked: set[tuple[str, str]] = set()
    for variable, section, owners in places:
        titles = [*(owner.title for owner in owners), variable.title]
        if variable.id in listed:
            charge = charges.get(variable.id, NO_CHARGE)
            lines.append(_line(variable, settled[variable.id], charge, section, titles, variable.id in named))
        elif variable.id not in settled:
            # The features of one branch are a single question: which of them?
            place = section, STEP.join(titles[:-1] if owners and variable.kind is Kind.YES_NO else titles)
            implied = any(owner.id not in settled for owner in owners) or (bool(owners) and place in asked)
            questions.append(OpenOption(variable.id, *place, implied))
            asked.add(place)
    return tuple(lines), tuple(questions)


def _is_listed(variable: Variable, value: str, charge: Charge) -> bool:
    if charge.price:
        return True
    if value == NOT_APPLICABLE or variable.abstract:
        return False
    return not variable.is_left_out(value) or bool(charge.part)


def _line(
    variable: Variable, value: str, charge: Charge, section: str, titles: list[str], is_named: bool
) -> Line:
    if variable.kind is Kind.YES_NO and value == YES:
        option, choice = titles[0], STEP.join(titles[1:])
    else:
        option, choice = STEP.join(titles), variable.title_of(value)
    return Line(
        variable.id,
        value,
        section,
        option,
        choice,
        charge.part,
        charge.price,
        charge.per_unit,
        "" if charge.amount is None else variable.unit,
        variable.abstract,
        implied=is_named and not (charge.price or charge.part),
        amount=charge.amount,
    )


def product_name(kb: KnowledgeBase) -> str:
    """A feature model's root names the product better than its file does."""
    root = "" if kb.product.name else kb.tree.root
    return kb.variables[root].title if root and kb.groups else kb.title
