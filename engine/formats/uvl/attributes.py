"""Reads the `{…}` after a UVL feature."""

from collections.abc import Iterator
from decimal import Decimal
from typing import TypeAlias

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.feature_tree import Feature, FeatureAttribute, FeatureTree
from engine.formats.uvl.tokens import FULL_STOP, TokenLine

_Value: TypeAlias = "Decimal | str | bool | dict[str, _Value]"
_FEATUREIDE_KEYS = frozenset({"type", "recursive", "configurable", "unit", "value"})


def read_attributes(line: TokenLine, feature: Feature, tree: FeatureTree) -> list[TokenLine]:
    """Returns the constraints that stood among the attributes."""
    constraints: list[TokenLine] = []
    found = _block(line, constraints, 0)
    found.pop("extended__", None)  # how FeatureIDE marks a model that has attributes
    abstract = found.pop("abstract", False)
    if not isinstance(abstract, bool):
        raise InputError(tr('"abstract" of "{name}" must be true or false', name=feature.name))
    feature.abstract = abstract
    for attribute in _flattened(found, ""):
        tree.describe(feature, attribute)
    return constraints


def _flattened(block: dict[str, _Value], prefix: str) -> Iterator[FeatureAttribute]:
    for key, value in block.items():
        if not isinstance(value, dict):
            yield FeatureAttribute(prefix + key, value)
        elif value.keys() <= _FEATUREIDE_KEYS and not isinstance(inner := value.get("value"), dict):
            yield FeatureAttribute(
                prefix + key, inner, str(value.get("unit", "")), value.get("recursive") is True
            )
        elif (prefix + key).casefold() == "price":
            raise InputError(tr('the attribute "{key}" must be a number', key=key))
        else:
            yield from _flattened(value, f"{prefix}{key}.")


def _block(line: TokenLine, constraints: list[TokenLine], depth: int) -> dict[str, _Value]:
    line.expect("{")
    found: dict[str, _Value] = {}
    while not line.accept("}"):
        if line.accept("constraint"):
            constraints.append(_constraint(line))
        elif line.accept("constraints"):
            line.expect("[")
            while not line.accept("]"):
                constraints.append(_constraint(line))
                line.accept(",")
        elif (key := line.name()) in found:
            raise InputError(tr('the attribute "{key}" is given twice', key=key))
        else:
            found[key] = line.next in (",", "}") or _value(line, constraints, depth + 1)
        if line.next != "}":
            line.expect(",")
    return found


def _value(line: TokenLine, constraints: list[TokenLine], depth: int) -> _Value:
    limits.within(depth, limits.GROUP_NESTING, tr("levels of attributes"))
    if line.next == "{":
        return _block(line, constraints, depth)
    if line.accept("["):
        items = []
        while not line.accept("]"):
            items.append(_shown(_value(line, constraints, depth + 1)))
            if line.next != "]":
                line.expect(",")
        return f"[{', '.join(items)}]"
    if line.next in ("true", "false"):
        return line.take() == "true"
    if len(line.next) > 1 and line.next[0] in "'\"":
        return line.take()[1:-1].replace(FULL_STOP, ".")
    if line.next == "-" or line.at_number():
        return line.decimal()
    raise line.unexpected(tr("a number, 'text', true or false"))


def _shown(value: _Value) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key} {_shown(item)}' for key, item in value.items())}}}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _constraint(line: TokenLine) -> TokenLine:
    """Sets its tokens aside, since it may name features further down."""
    tokens, depth = [], 0
    while line.next and (depth > 0 or line.next not in (",", "}", "]")):
        depth += (line.next == "(") - (line.next == ")")
        tokens.append(line.take())
    if not tokens:
        raise line.unexpected(tr("a constraint"))
    return TokenLine(line.number, line.indent, tokens)
