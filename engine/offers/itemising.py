"""From a configuration to its lines: which values a quote names, in which order and under which headings."""

from collections.abc import Iterator

from msgspec import structs

from engine.configuring.configuration import Configuration
from engine.knowledge.formulas import PLACEHOLDER, ComputedValue, TextVariable
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, YES, Kind, Variable
from engine.offers.instances import base_prices, charge_of, in_instances, instances_of, question_in_instance
from engine.offers.lines import (
    CHARGE,
    COMPUTED,
    PART,
    STEP,
    TEXT,
    Line,
    OpenOption,
    section_of,
)
from engine.pricing.bill import NO_CHARGE, Charge
from engine.pricing.formulas import as_shown


def lines_of(
    configuration: Configuration, quantity: int = 1
) -> tuple[tuple[Line, ...], tuple[OpenOption, ...]]:
    """The lines for what is settled, and what is still open, in the language that is spoken."""
    kb, hidden = configuration.kb, hidden_names(configuration.kb)
    lines, questions = _values(configuration, hidden)
    missing = (kb.texts[name] for name in configuration.missing_texts)
    questions += (OpenOption(t.id, section_of(kb, t.group), t.title, t.id in hidden) for t in missing)
    further = list(_texts_and_computed(configuration, hidden))
    priced = list(_charges_and_parts(configuration, quantity, hidden))
    if not kb.components:
        return (*_merged(lines, further), *priced), tuple(questions)
    present = {each.id: each for each in instances_of(configuration)}
    lines, further, priced = (list(in_instances(kb, each, present)) for each in (lines, further, priced))
    asked = (question_in_instance(kb, each, present) for each in questions)
    return (*base_prices(configuration, present), *_merged(lines, further), *priced), tuple(asked)


def _merged(lines: list[Line], further: list[Line]) -> Iterator[Line]:
    """Each of the further lines comes at the end of its section."""
    waiting: dict[tuple[str, str], list[Line]] = {}
    for line in further:
        waiting.setdefault((line.instance, line.section), []).append(line)
    last = {(line.instance, line.section): line for line in lines} if further else {}
    for line in lines:
        yield line
        if last.get(place := (line.instance, line.section)) is line:
            yield from waiting.pop(place, ())
    yield from (line for rest in waiting.values() for line in rest)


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
        if extra.price and extra.id not in kb.components:  # each instance has a line for its base price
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
            yield Line(text.id, typed, section_of(kb, text.group), text.title, typed, kind=TEXT)
    for value in kb.computed.values():
        if value.id not in hidden and (number := calculator.number(value.node)) is not None:
            shown = as_shown(value, number)
            yield Line(
                value.id, "", section_of(kb, value.group), value.title, shown, amount=number, kind=COMPUTED
            )


def _values(configuration: Configuration, hidden: set[str]) -> tuple[list[Line], list[OpenOption]]:
    kb, settled, charges = configuration.kb, configuration.settled, configuration.bill.charges
    if kb.components:
        charges = {name: charge_of(kb, name, charge) for name, charge in charges.items()}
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
            line = _line(variable, settled[name], charge, section, titles, name in named, hidden)
            lines.append(structs.replace(line, basic=True) if name in kb.components else line)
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
