"""Gives the lines of an assembled product their place under the instances of its components."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from engine.configuring.configuration import Configuration
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.languages import in_language
from engine.offers.lines import (
    BASE,
    CHARGE,
    PART,
    Line,
    OpenOption,
    QuotedInstance,
    section_of,
)
from engine.pricing.bill import Charge


def instances_of(configuration: Configuration) -> tuple[QuotedInstance, ...]:
    """Those that are certain to exist, the outer ones first."""
    kb, found = configuration.kb, dict[str, QuotedInstance]()
    counts = kb.counts_in(configuration.settled)
    for each in kb.instances.values():
        component, outer = each.component, kb.instance_of(each.id)
        counter = kb.variables[component.id]
        if each.number <= counts[component.id] and (outer is None or outer.id in found):
            plural = in_language(component.plural or component.label) or component.id
            title, around = kb.full_title(each), outer.id if outer else ""
            found[each.id] = QuotedInstance(
                each.id, title, plural, each.number, around, kb.is_hidden(counter)
            )
    return tuple(found.values())


def charge_of(kb: KnowledgeBase, name: str, charge: Charge) -> Charge:
    """A component's count has no price of its own here: each instance has a line for its base price."""
    return Charge(amount=charge.amount) if name in kb.components else charge


def in_instances(
    kb: KnowledgeBase, lines: list[Line], present: Mapping[str, QuotedInstance]
) -> Iterator[Line]:
    """Gives the lines of instances their place. A shared variable is only repeated for a price or a part."""
    for line in lines:
        name = line.variable.partition(":")[2] if line.kind in (CHARGE, PART) else line.variable
        if (instance := kb.instance_of(name)) is None:
            yield line
        elif name not in kb.shared or line.kind or line.price or line.part:
            item = (
                None
                if line.kind in (CHARGE, PART)
                else kb.variables.get(name) or kb.texts.get(name) or kb.computed[name]
            )
            yield structs.replace(
                line,
                instance=instance.id,
                section=section_of(kb, item.group, instance.id) if item else "",
                implied=line.implied or (name in kb.shared and not (line.kind or line.price)),
                hidden=line.hidden or (instance.id in present and present[instance.id].hidden),
            )


def question_in_instance(
    kb: KnowledgeBase, question: OpenOption, present: Mapping[str, QuotedInstance]
) -> OpenOption:
    """Nothing is asked of an instance that may not exist, nor of its copy of a shared variable."""
    if (instance := kb.instance_of(question.variable)) is None:
        return question
    if question.implied or instance.id not in present or question.variable in kb.shared:
        return OpenOption(question.variable, implied=True)
    title = present[instance.id].title
    return OpenOption(question.variable, title, question.option.removeprefix(f"{title}: "))


def base_prices(configuration: Configuration, present: Mapping[str, QuotedInstance]) -> Iterator[Line]:
    for name, each in present.items():
        instance = configuration.kb.instances[name]
        if price := instance.component.kb.product.base_price:
            yield Line(
                f"{BASE}:{name}", option=each.title, cost=price, kind=BASE, hidden=each.hidden, instance=name
            )
