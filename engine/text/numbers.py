"""The one way to read a number that a person wrote, and to write one back."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from fractions import Fraction
from math import ceil, floor

from babel import Locale
from babel.numbers import format_decimal, get_group_symbol

from engine.base.errors import Ambiguous, InputError
from engine.base.locales import user_locale
from engine.base.messages import tr
from engine.text.units import converted
from engine.text.wording import listed, shortened

EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
"""Wide enough that no sum or product of numbers within Kitwright's limits is rounded."""

MARKS = (".", ",")

_PLAIN = re.compile(r"[+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9](?:\d{{0,2}}(?:[{group} ']\d{{3}}){{1,9}}|\d?(?:{re.escape(group)}\d\d){{1,9}}"
        rf"{re.escape(group)}\d{{3}})(?:{re.escape(mark)}\d{{1,30}})?",  # in thousands, or as India does
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_NO_CENTS = re.compile(r"(?<=\d[.,])-{1,2}$")  # 1.200,-
# Ledgers write -4.90 as (4.90) or 4.90-. Without decimals, "(1)" and "5-" are more often names.
_OWED = re.compile(r"\((\d[\d.,' ]*[.,]\d\d?)\)|(\d[\d.,' ]*[.,]\d\d?)-", re.ASCII)
_FIGURE = re.compile(r"[+-]?[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][+-]?\d{1,2}\b|[.,]?-{1,2})?", re.ASCII)
_TYPOGRAPHY = str.maketrans("−–—’\u00a0\u202f\u2009", "---'   ")
_CURRENCY_FIRST = re.compile(r"[A-Z]{0,3}[$£¥€\u20a0-\u20bf￥] ?|[A-Z]{3}|[^\W\d_]{2,3}(?:\. ?| )")
_LONGEST = 120


class ShownNumber(str):
    """A workbook's number: the text that its cell shows, with the number behind it."""

    exact: Decimal
    rounded: Decimal  # to the digits that are shown
    affix: str  # what the cell's format adds, such as `€`, `%` or `mm`

    def __new__(cls, text: str, exact: Decimal, rounded: Decimal, affix: str = "") -> "ShownNumber":
        self = super().__new__(cls, text)
        self.exact, self.rounded, self.affix = exact, rounded, affix
        return self

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ShownNumber, (str(self), self.exact, self.rounded, self.affix)

    def __eq__(self, other: object) -> bool:
        """Cells that look the same may still hold different numbers."""
        return str.__eq__(self, other) is True and getattr(other, "exact", self.exact) == self.exact

    __hash__ = str.__hash__


def readings(text: str) -> dict[str, Decimal]:
    """The number that `text` is under each decimal mark that it fits: `1,234` has two readings."""
    if isinstance(text, ShownNumber):
        return {} if text.affix else dict.fromkeys(MARKS, text.exact)
    if not text.isascii():
        if any(unicodedata.category(sign) == "No" for sign in text):  # or `10³` would become 103
            return {}
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = _NO_CENTS.sub("00", text.strip())
    if owed := _OWED.fullmatch(text):
        text = f"-{owed[1] or owed[2]}"
    found = {}
    for mark, other in (".,", ",."):
        if (other not in text and _PLAIN.fullmatch(text)) or _GROUPED[mark].fullmatch(text):
            found[mark] = Decimal(re.sub(f"[{other} ']", "", text).replace(mark, "."))
    return found


def split_affix(text: str) -> tuple[str, str]:
    """A figure, and the unit or currency before or after it. Both are empty for any other text."""
    if isinstance(text, ShownNumber):
        return ShownNumber(plain(text.exact), text.exact, text.rounded), text.affix
    if readings(text):
        return text.strip(), ""
    text = text.translate(_TYPOGRAPHY).strip()
    is_owed = text.startswith("-") or (text.startswith("(") and text.endswith(")"))
    text = text.removeprefix("-") if text.startswith("-") else text[1:-1] if is_owed else text
    if len(text) > _LONGEST or not (figure := _FIGURE.search(text)):
        return "", ""
    before, after = text[: figure.start()].strip(), text[figure.end() :].strip()
    signed = "-" * is_owed + figure[0]
    # Only a currency stands before its figure: `V8` and `A-12` are names.
    is_name = before and not _CURRENCY_FIRST.fullmatch(text[: figure.start()])
    is_sound = bool(before) != bool(after) and not is_name and readings(signed)
    return (signed, before or after) if is_sound else ("", "")


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that these texts give away, as `2,5` does; nothing if they give none, or both."""
    figures = (split_affix(text)[0] for text in texts if "." in text or "," in text)
    marks = {mark for found in map(readings, figures) if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else ""


def read_number(text: str, mark: str = "") -> Decimal:
    """Takes either decimal mark. Only a text such as `1.250` needs `mark`, and is `Ambiguous` without it."""
    found = readings(text)
    if not found:
        raise InputError(tr('"{text}" is not a number', text=shortened(text, 40)))
    if mark not in found and len(set(found.values())) > 1:
        raise Ambiguous(
            tr(
                '"{text}" could be {found} or {other_found}',
                text=text,
                found=plain(found["."]),
                other_found=plain(found[","]),
            ),
            "decimal_mark",
            MARKS,
            mend=tr("Write it without a thousands separator, or with two or four decimals."),
        )
    return found.get(mark, next(iter(found.values())))


def typed_mark(text: str) -> str:
    """What settles a `1.250` that the user typed: it is in thousands only if the locale writes them so."""
    sign = "," if "," in text else "."
    return MARKS[sign == "."] if get_group_symbol(user_locale()) == sign else sign


def read_typed(text: str, unit: str = "", mark: str = "") -> Decimal:
    """A number from a field, with or without the field's unit, or in a unit that converts to it."""
    figure, affix = split_affix(text)
    number = read_number(figure or text, mark or typed_mark(text))
    if not affix:
        return number
    if (in_unit := converted(number, affix, unit)) is None:
        raise InputError(
            tr('"{text}" is not a number', text=shortened(text, 40)),
            mend=tr("Give it in {unit}.", unit=unit) * bool(unit),
        )
    return Decimal(plain(in_unit))


def plain(number: Decimal) -> str:
    """A number's shortest spelling without an exponent, as files have it: `2.50` is `2.5`."""
    text = f"{number:f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def decimals_of(number: Decimal) -> int:
    return len(plain(number).partition(".")[2])


def written(number: Decimal, digits: int = 0, *, grouped: bool = False, locale: Locale | None = None) -> str:
    """As the user's locale, or another, writes it: never rounded, and with at least `digits` decimals."""
    pattern = f"{'#,##0' if grouped else '0'}.{'0' * max(digits, decimals_of(number))}".rstrip(".")
    with localcontext(EXACT):
        return format_decimal(number or abs(number), pattern, locale or user_locale())


def shown(content: object) -> str:
    """Whatever a field or a cell holds, as text. Only cents keep a trailing zero: `1.250` could mislead."""
    if isinstance(content, Decimal) and content.is_finite():
        return written(content, 2 * (content.as_tuple().exponent == -2))
    return "" if content is None else str(content)


class OutOfRange(InputError):
    """A number that is not allowed, with the nearest ones that are."""

    def __init__(self, cause: str, nearest: Iterable[Decimal], unit: str = "") -> None:
        self.nearest = tuple(nearest)
        offers = listed((with_unit(number, unit) for number in self.nearest), word="or")
        super().__init__(cause, mend=tr("The nearest is {offers}.", offers=offers) if offers else "")


def with_unit(number: Decimal, unit: str) -> str:
    return f"{written(number)} {unit}".rstrip()


@dataclass(frozen=True, slots=True)
class Bounds:
    """The numbers that a field or a variable takes. Without a `step`, any between the two ends."""

    least: Decimal
    most: Decimal
    step: Decimal | None = None
    unit: str = ""

    def around(self, number: Decimal) -> list[Decimal]:
        """The number itself if it is allowed, or else its allowed neighbours."""
        inside = min(max(number, self.least), self.most)
        if self.step is None:
            return [inside]
        steps = (Fraction(inside) - Fraction(self.least)) / Fraction(self.step)
        both = (EXACT.fma(n, self.step, self.least) for n in sorted({floor(steps), ceil(steps)}))
        return [each for each in both if each <= self.most]

    def checked(self, number: Decimal) -> Decimal:
        """Raises `OutOfRange` for a number outside the range, or between two steps."""
        if (nearest := self.around(number)) == [number]:
            return number
        given = with_unit(number, self.unit)
        if number > self.most:
            cause = tr(
                "{given} is too much: at most {with_unit}",
                given=given,
                with_unit=with_unit(nearest[0], self.unit),
            )
        elif number < self.least:
            cause = tr(
                "{given} is too little: at least {with_unit}",
                given=given,
                with_unit=with_unit(self.least, self.unit),
            )
        else:
            cause = tr(
                "{given} lies between two steps of {with_unit}",
                given=given,
                with_unit=with_unit(self.step or Decimal(0), self.unit),
            )
        raise OutOfRange(cause, nearest, self.unit)
