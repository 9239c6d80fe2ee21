"""Writes UVL: groups become the tree, a choice an alternative group, and all else constraints."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import Cancelled, Progress
from engine.compiling.compiler import compiled
from engine.formats.feature_tree import number_name
from engine.formats.propositions import is_feature
from engine.formats.uvl.formulas import UvlFormulas, spelt
from engine.formats.uvl.reading import GROUPS, parse_uvl
from engine.formats.uvl.tokens import FULL_STOP, SENTENCE
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, YES, Group, Kind, Variable
from engine.reasoning.reasoner import reasoner_of

_KEYWORDS = {bounds: keyword for keyword, bounds in GROUPS.items()}
_TRIAL_SECONDS = 10
_TEXTS = ("abstract", "hidden", "label", "part", "description", "currency", "base_price")


@dataclass(slots=True)
class _Node:
    name: str
    attributes: dict[str, str]
    groups: dict[tuple[str, str], list["_Node"]] = field(default_factory=dict)  # by keyword and id

    def add(self, keyword: str, child: "_Node", group: str = "") -> None:
        self.groups.setdefault((keyword, group), []).append(child)


def uvl_text(kb: KnowledgeBase) -> str:
    """Raises `InputError` rather than give a text that would not open again."""
    formulas = UvlFormulas(kb.variables)
    nodes = {
        feature: _Node(feature, _attributes(kb.variables[name], value) | _hiding(kb, name))
        for name, features in formulas.names.items()
        for value, feature in features.items()
    }
    root, expressed = _tree(kb, nodes, formulas)
    constraints = []
    for name, constraint in kb.constraints.items():
        try:
            if name not in expressed:
                constraints += [f"\t{SENTENCE}{' '.join(constraint.text.split())}"] * bool(constraint.text)
                constraints.append(f"\t{formulas.text(constraint, root.name)}")
        except InputError as error:
            error.mend = tr("UVL cannot say it more briefly; export to DIMACS instead.")
            raise error.at(place=tr('rule "{name}"', name=name)) from None
    for feature, attributes in formulas.attributes.items():
        nodes[feature].attributes |= {name: f"{number:f}" for name, number in attributes.items()}
    root.attributes |= _texts(currency=kb.product.currency)
    if kb.product.base_price is not None:
        root.attributes["base_price"] = f"{kb.product.base_price:f}"
    lines = list(_lines(root, 0, unwritten := set(nodes)))
    for name in sorted(unwritten):
        raise InputError(tr('"{name}" is part of itself, through the owners of its groups', name=name))
    title = re.sub(r'["\s]+', " ", kb.product.name).strip()
    head = [f"namespace {spelt(title)}", ""] if title else []
    text = "\n".join([*head, "features", *lines, *["\nconstraints"] * bool(constraints), *constraints, ""])
    _try_opening(text, formulas.has_hard_arithmetic)
    return text


def _try_opening(text: str, has_hard_arithmetic: bool) -> None:
    progress, mend = Progress(), tr("Take larger steps in its ranges, or export to DIMACS.")
    timer = threading.Timer(_TRIAL_SECONDS, progress.cancel)
    try:
        reopened = parse_uvl(text, Path("export.uvl"))
        if has_hard_arithmetic:
            timer.start()
            if reasoner := reasoner_of(compiled(reopened), progress):
                reasoner.allowed({})
    except InputError as error:
        raise InputError(
            tr("as UVL it would not open again: {cause}", cause=error.cause), mend=mend
        ) from None
    except Cancelled:
        raise InputError(tr("as UVL, its arithmetic would take too long to open again"), mend=mend) from None
    finally:
        timer.cancel()


def _tree(kb: KnowledgeBase, nodes: dict[str, _Node], formulas: UvlFormulas) -> tuple[_Node, set[str]]:
    """The root, and the ids of the constraints that the tree expresses."""
    top = next((v.id for v in kb.members[""] if v.mandatory and is_feature(v)), None)
    name = tr("Product")
    while name in nodes or name in kb.variables:
        name += "_"
    root = nodes[top] if top else _Node(name, {"abstract": ""})
    expressed = {f"mandatory:{top}"} if top else set()
    for variable in kb.variables.values():
        group = kb.groups.get(variable.group, Group(""))
        if not is_feature(variable):
            choice = _Node(
                variable.id,
                {
                    "abstract": "",
                    **_texts(label=variable.label, description=variable.help),
                    **_hiding(kb, variable.id),
                },
            )
            choice.groups["alternative", ""] = [nodes[n] for n in formulas.names[variable.id].values()]
            root.add("mandatory", choice)
        elif variable.id != top:
            owner = nodes[formulas.names[group.owner][YES]] if group.owner else root
            own = nodes[variable.id]
            expressed.add(f"member:{variable.id}")
            if (group.least or group.most is not None) and (
                f"group:{group.id}" in expressed or _fits(kb, group)
            ):
                owner.add(_keyword(group), own, group.id)
                expressed.add(f"group:{group.id}")
            else:
                owner.add("mandatory" if variable.mandatory else "optional", own)
                expressed.add(f"mandatory:{variable.id}")
    return root, expressed


def _fits(kb: KnowledgeBase, group: Group) -> bool:
    """Whether each member that the group's bounds count is a single feature."""
    return all(is_feature(member) for member in kb.members[group.id] if member.kind is Kind.YES_NO)


def _keyword(group: Group) -> str:
    most = "*" if group.most is None else group.most
    return _KEYWORDS.get((group.least, group.most), f"[{group.least}..{most}]")


def _hiding(kb: KnowledgeBase, name: str) -> dict[str, str]:
    return {"hidden": "true"} if kb.is_hidden(kb.variables[name]) else {}


def _attributes(variable: Variable, value: str) -> dict[str, str]:
    details = variable.about(value)
    attributes = {"abstract": ""} if variable.abstract else {}
    if is_feature(variable):
        attributes |= _texts(label=variable.label, part=details.part, description=variable.help)
    else:
        attributes |= _texts(label=details.label, part=details.part)
    if value == NOT_APPLICABLE:
        return attributes
    if details.price is not None or variable.price_per_unit is not None:
        price = variable.price_of(value)
        attributes["price"] = f"{price:f}" if isinstance(price, Decimal) else f"'{ON_REQUEST}'"
    for name, number in details.numbers.items():
        is_ours = name == "base_price" and variable.mandatory and not variable.group
        if number_name(name) in ("price", *_TEXTS, "extended__") and not is_ours:
            raise InputError(
                tr('"{name}" cannot name a number in UVL', name=name),
                place=tr('variable "{variable}"', variable=variable.id),
            )
        attributes[name] = f"{number:f}"
    return attributes


def _texts(**texts: str) -> dict[str, str]:
    """UVL has no escapes, so an apostrophe and a full stop become signs that look the same."""
    lines = {
        key: " ".join(text.replace("'", "’").replace(".", FULL_STOP).split()) for key, text in texts.items()
    }
    return {key: f"'{line}'" for key, line in lines.items() if line}


def _lines(node: _Node, depth: int, unwritten: set[str]) -> Iterator[str]:
    limits.within(depth, limits.GROUP_NESTING, tr("levels of features"))
    unwritten.discard(node.name)
    pairs = (f"{spelt(key)} {value}" if value else key for key, value in node.attributes.items())
    indent = "\t" * (2 * depth + 1)
    yield indent + spelt(node.name) + (f" {{{', '.join(pairs)}}}" if node.attributes else "")
    for (keyword, _), children in node.groups.items():
        yield f"{indent}\t{keyword}"
        for child in children:
            yield from _lines(child, depth + 1, unwritten)
