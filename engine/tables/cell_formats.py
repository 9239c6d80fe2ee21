"""A workbook's cell as it is shown, given its value and its number format."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel.dates import format_datetime

from engine.base.messages import ENGLISH
from engine.text.dates import ShownDate
from engine.text.numbers import EXACT, ShownNumber, plain

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[0#?][0#?,]*(?:\.[0#?]*)?,*|\.[0#?]+|.', re.I | re.S)


class _Pattern(NamedTuple):
    """One section of a number format: the literal texts, and the digit places between each two."""

    literals: list[str]
    places: list[str]


def as_displayed(value: object, number_format: str = "") -> str:
    """Thousands are not grouped and the decimal mark is a point, as both depend on who looks."""
    match value:
        case bool():
            return "TRUE" if value else "FALSE"
        case float() | int():
            return _number(Decimal(f"{value:.15g}"), number_format)  # the digits that a spreadsheet keeps
        case date():
            return _day(value, number_format)
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)

    return str(value)


@cache
def _patterns(number_format: str) -> list[_Pattern]:
    """Those for positive and for negative numbers."""
    patterns = [_Pattern([""], [])]
    for token in _TOKEN.findall(number_format):
        literals, places = patterns[-1]
        if token == ";":
            patterns.append(_Pattern([""], []))
        elif token[0] in "0#?" or token.lower() == "general" or (token[0] == "." and token[1:]):
            places.append(token)
            literals.append("")
        elif token.startswith("[$"):  # [$€-407]
            literals[-1] += token[2:-1].partition("-")[0]
        elif token[0] not in "[_*":  # colours, conditions and padding
            literals[-1] += token[1:-1] if token[0] == '"' else token[-1]
    return patterns


def _number(number: Decimal, number_format: str) -> str:
    literals, places = _patterns(number_format)[0]
    if len(places) > 1 and set("".join(places)) <= set("0#") and number >= 0 and number == int(number):
        return _code(int(number), literals, places)
    if len(places) != 1 or places[0].endswith(","):  # fractions, exponents, and thousands left out
        return ShownNumber(plain(number), number, number)
    if "%" in "".join(literals):
        number *= 100
    figure, rounded = plain(abs(number)), number
    if places[0].lower() != "general":
        whole, _, decimals = places[0].partition(".")
        rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), context=EXACT)
        left, _, right = plain(abs(rounded)).partition(".")
        figure = f"{left.zfill(whole.count('0'))}.{right.ljust(decimals.count('0'), '0')}".rstrip(".")
    text = f"{'-' * (rounded < 0)}{figure.join(literals).strip()}"
    return ShownNumber(text, number, rounded, "".join(literals).strip(" ()+"))


def _code(number: int, literals: list[str], places: list[str]) -> str:
    """A number such as a part's, written in groups: `000-000`."""
    digits, groups = str(number).zfill("".join(places).count("0")), list[str]()
    for place in reversed(places[1:]):
        digits, group = digits[: -len(place)], digits[-len(place) :]
        groups.insert(0, group)
    return "".join(map(str.__add__, literals, [digits, *groups, ""])).strip()


def _day(day: date, number_format: str) -> str:
    """A whole date is written as 2024-12-31, which cannot be misread. A part of one stays as it is shown."""
    letters = re.sub(r'\[[^\]]*\]|"|\\|;.*', "", number_format).lower()
    if re.fullmatch(r"[my ./,-]+|[md ./,-]+", letters):
        moment = datetime(day.year, day.month, day.day)
        pattern = re.sub("d{3,}", lambda days: "E" * len(days[0]), letters).replace("m", "M")
        return ShownDate(format_datetime(moment, pattern, locale=ENGLISH), moment.date())
    return str(day.date() if isinstance(day, datetime) and day.time() == time() else day)
