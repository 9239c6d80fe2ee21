"""What may come next in a half-typed rule."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import NamedTuple, cast

from engine.knowledge.language.resolving import FUNCTIONS
from engine.knowledge.language.tokens import RuleError, Token, quoted, spelt_name, spelt_value, tokens
from engine.knowledge.variables import Variable

_MOST = 60
_LOOK_BACK = 2000
_AFTER_AN_OPERAND = ("and", "or", "in", "not")
_OPERANDS = ("not", *FUNCTIONS)


class Completions(NamedTuple):
    typed: int  # how many characters before the cursor each word replaces
    words: list[str]


def completions(before: str, variables: Mapping[str, Variable], computed: Iterable[str] = ()) -> Completions:
    """`before` is the rule up to the cursor. Words that begin with what is typed come first."""
    before = before[-_LOOK_BACK:]
    *words, _ = tokens(before)
    start = len(before)
    if opening := next((token for token in words if token.text == '"'), None):
        start = opening.start
    elif words and words[-1].end == len(before) and words[-1].kind in ("word", "number"):
        start = words[-1].start
        if len(words) > 1 and words[-1].kind == "number" and words[-2].key == "-":
            start = words[-2].start if words[-2].end == start else start
    words, typed = [token for token in words if token.start < start], before[start:].lstrip('"').casefold()
    inner = _of_instances(words, variables)
    if subject := _compared(words, ChainMap(inner, cast(dict[str, Variable], variables))):
        values = matching(subject.values, typed)
        offered = [quoted(value) if value in variables else spelt_value(value) for value in values]
    elif words and words[-1].key == "." and inner and not _variable(words[-2:-1], variables):
        offered = list(map(spelt_name, matching([*inner, "index", "next", "previous"], typed)))
    elif words and words[-1].key == ".":
        details = owner.details.values() if (owner := _variable(words[-2:-1], variables)) else ()
        names = dict.fromkeys([*(name for about in details for name in about.numbers), "price"])
        offered = list(map(spelt_name, matching(names, typed)))
    elif words and (words[-1].key in (")", "}") or not words[-1].key):
        offered = [word for word in _AFTER_AN_OPERAND if typed and word.startswith(typed)]
    else:
        offered = list(map(spelt_name, matching(chain(computed, variables), typed)))
        offered += [word for word in _OPERANDS if typed and word.startswith(typed)]
    return Completions(len(before) - start, offered)


def _of_instances(words: list[Token], variables: Mapping[str, Variable]) -> dict[str, Variable]:
    """What may follow a dot, by its short name: the variables of each component's first instance."""
    names = (name for name in variables if "[1]." in name) if any(token.key == "." for token in words) else ()
    return {name.rpartition("].")[2]: variables[name] for name in names}


def matching(names: Iterable[str], typed: str) -> list[str]:
    found = list(islice((name for name in names if typed in name.casefold()), 50 * _MOST))
    return sorted(found, key=lambda name: not name.casefold().startswith(typed))[:_MOST]


def _compared(words: list[Token], variables: Mapping[str, Variable]) -> Variable | None:
    """The variable whose value comes next."""
    keys = [token.key for token in words]
    if keys[-1:] in (["="], ["!="]):
        return _variable(words[-2:-1], variables)
    brace = next((i for i in reversed(range(len(keys))) if keys[i] in ("{", "}")), None)
    if brace is None or keys[brace] == "}" or keys[-1] not in ("{", ","):
        return None
    return _variable([token for token in words[:brace] if token.key not in ("in", "not")][-1:], variables)


def _variable(last: list[Token], variables: Mapping[str, Variable]) -> Variable | None:
    try:
        return variables.get(last[0].name) if last else None
    except RuleError:
        return None
