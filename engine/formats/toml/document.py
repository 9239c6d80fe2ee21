"""TOML text as plain data, guarded against files that would take tomllib minutes or gigabytes."""

import io
import re
import tomllib
from decimal import Decimal
from typing import Any

from engine.base import limits
from engine.base.errors import InputError, check_format
from engine.base.messages import tr
from engine.formats.toml.sections import outside_strings

_MOST_TABLES = 3 * limits.VARIABLES
_MOST_ITEMS = 3 * limits.VALUES
_POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
# tomllib's memory grows with the square of the number of parts in a dotted key.
_MOST_KEY_PARTS = 50
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"[ \t\[]*+(?:{_KEY_PART}){{{_MOST_KEY_PARTS}}}")


def toml_document(text: str, what: str, newest: int) -> dict[str, Any]:
    """Any of Kitwright's TOML files, with exact decimals and a checked `format` number."""
    _check_size(text)
    try:
        document = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text) from None
    except RecursionError:
        raise InputError(tr("lists or tables nest too deeply")) from None
    except (ValueError, ArithmeticError):
        raise InputError(tr("a number has too many digits")) from None
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise InputError(
            tr("this is not a Kitwright {what}", what=what),
            line=1,
            mend=tr("One begins with format = {newest}.", newest=newest),
        )
    check_format(min(version, 10**9), newest, what, line=1)
    return document


def _syntax_error(message: str, text: str) -> InputError:
    position = _POSITION.search(message)
    reason = _POSITION.sub("", message)[:200]
    if twice := re.fullmatch(r"Cannot declare \('(\w+)', '(.*)'\) twice", reason):
        reason = tr("there are two sections [{twice}.{other_twice}]", twice=twice[1], other_twice=twice[2])
    cause = tr(
        "this is not valid TOML: {reason}{other_reason}", reason=reason[0].lower(), other_reason=reason[1:]
    )
    if position and position[1]:
        mend = tr("Text stands in quotation marks.") if reason == "Invalid value" else ""
        return InputError(cause, line=int(position[1]), mend=mend)
    return InputError(cause, line=text.rstrip().count("\n") + 1, mend=tr("Is the file cut off?"))


def _check_size(text: str) -> None:
    limits.within(text.count("\n[variables."), limits.VARIABLES, tr("variables"))
    if sum(map(text.count, "[{")) > _MOST_TABLES or sum(map(text.count, ",.")) > _MOST_ITEMS:
        limits.within(text.count("\n["), _MOST_TABLES, tr("sections"))
        bare = outside_strings(text)
        limits.within(sum(map(bare.count, ",.[{")), _MOST_ITEMS, tr("items in lists"))
    for number, line in enumerate(io.StringIO(text), 1):
        if line.count(".") >= _MOST_KEY_PARTS and _DEEP_KEY.match(line):
            raise InputError(tr("this key has too many parts"), line=number)
