"""Reads FeatureIDE's XML, plain and extended."""

from decimal import Decimal

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.feature_tree import Feature, FeatureAttribute, FeatureTree, check_nesting
from engine.formats.integrity import checked_number
from engine.formats.xml_tree import Element
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x

ROOTS = ("featureModel", "extendedFeatureModel")

_BOUNDS = {"feature": (0, None), "and": (0, None), "or": (1, None), "alt": (1, 1)}
_EDITOR_SETTINGS = ("properties", "graphics", "calculations", "featureOrder", "tags")
_OPERANDS = {"not": 1, "imp": 2, "eq": 2}


def parse_featureide(root: Element) -> KnowledgeBase:
    tree = FeatureTree()
    rules: list[Element] = []
    for part in root.children:
        if part.tag == "struct":
            for top in part.children:
                if tree.features:
                    raise top.error(tr('"{name}" is a second root', name=top.attributes.get("name", top.tag)))
                _Features(tree).read(top, "", False)
        elif part.tag == "constraints":
            rules += part.children
        elif part.tag == "comments":
            tree.notes += filter(None, (comment.text.strip() for comment in part.children))
        elif part.tag not in _EDITOR_SETTINGS:
            raise part.unsupported()
    for rule in rules:
        try:
            _read_rule(rule, tree)
        except InputError as error:
            raise error.at(line=rule.line) from None
    return tree.knowledge_base(tree.variables())


class _Features:
    def __init__(self, tree: FeatureTree) -> None:
        self.tree = tree
        self.types: dict[str, str] = {}  # FeatureIDE states a recursive attribute's type only at its top

    def read(self, element: Element, group: str, may_be_mandatory: bool) -> None:
        if element.tag not in _BOUNDS:
            raise element.unsupported()
        place = element
        try:
            mandatory = may_be_mandatory and _flag(element, "mandatory")
            feature = self.tree.add(element.required("name"), element.line, group, mandatory)
            feature.abstract = _flag(element, "abstract")
            if _flag(element, "hidden"):
                self.tree.describe(feature, FeatureAttribute("hidden", True))
            for place in element.children:
                if place.tag not in _BOUNDS:
                    self.describe(feature, place)
            if children := [child for child in element.children if child.tag in _BOUNDS]:
                inner = self.tree.group(feature, *_BOUNDS[element.tag])
                for child in children:
                    self.read(child, inner, element.tag in ("and", "feature"))
        except InputError as error:
            raise error.at(line=place.line) from None

    def describe(self, feature: Feature, element: Element) -> None:
        if element.tag == "description":
            feature.description = _description(element)
        elif element.tag == "property":
            self.tree.describe(
                feature, FeatureAttribute(element.required("key"), element.attributes.get("value"))
            )
        elif element.tag == "attribute":
            name, unit = element.required("name"), element.attributes.get("unit", "")
            self.types[name] = element.attributes.get("type", self.types.get(name, "string")).lower()
            written = element.attributes.get("value") or None
            is_number = self.types[name] in ("long", "double", "integer", "int", "float")
            value: Decimal | str | None = checked_number(written) if written and is_number else written
            self.tree.describe(feature, FeatureAttribute(name, value, unit, _flag(element, "recursive")))
        elif element.tag not in _EDITOR_SETTINGS:
            raise element.unsupported()


def _flag(element: Element, name: str) -> bool:
    written = element.attributes.get(name, "false")
    if written not in ("true", "false"):
        raise element.error(
            tr('"{name}" must be "true" or "false", not "{written}"', name=name, written=written)
        )
    return written == "true"


def _description(element: Element) -> str:
    return "\n".join(line.strip() for line in element.text.strip().splitlines())


def _read_rule(rule: Element, tree: FeatureTree) -> None:
    if rule.tag != "rule":
        raise rule.unsupported()
    texts = [_description(child) for child in rule.children if child.tag == "description"]
    formulas = [c for c in rule.children if c.tag not in ("description", "property", *_EDITOR_SETTINGS)]
    if len(formulas) != 1:
        raise rule.error(tr("a <rule> must hold exactly one formula"))
    tree.require(_condition(formulas[0], tree, 1), rule.line, " ".join(" ".join(texts).split()))


def _condition(element: Element, tree: FeatureTree, depth: int) -> x.Condition:
    check_nesting(depth)
    if element.tag == "var":
        name = element.text if element.text in tree.features else element.text.strip()
        if name not in tree.features:
            raise element.error(
                tr('there is no feature "{name}"', name=name), did_you_mean(name, tree.features)
            )
        return x.Is(name)
    if element.tag not in ("conj", "disj", "atmost1", *_OPERANDS):
        raise element.unsupported()
    parts = tuple(_condition(child, tree, depth + 1) for child in _operands(element))
    if not parts or len(parts) != _OPERANDS.get(element.tag, len(parts)):
        raise element.error(tr("<{tag}> has the wrong number of operands", tag=element.tag))
    match element.tag:
        case "not":
            return x.Not(parts[0])
        case "imp" | "eq":
            return (x.Implies if element.tag == "imp" else x.Iff)(*parts)
        case "atmost1":
            return x.Compare("<=", x.Count(parts), x.Number(Decimal(1)))
    return (x.And if element.tag == "conj" else x.Or)(parts)


def _operands(element: Element) -> list[Element]:
    """FeatureIDE nests a long `and` or `or` two operands at a time; this unfolds it."""
    found, waiting = [], element.children[::-1]
    while waiting:
        child = waiting.pop()
        if child.tag == element.tag and child.tag in ("conj", "disj") and child.children:
            waiting += reversed(child.children)
        else:
            found.append(child)
    return found
