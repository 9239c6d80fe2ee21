"""What the text of a cell means: a name, a number, a date, yes or no."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from engine.base.errors import InputError

_PLAIN = re.compile(r"[+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d{1,2})?", re.ASCII)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:[, ']\d{3}){1,9}(?:\.\d{1,30})?", re.ASCII),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:[. ']\d{3}){1,9}(?:,\d{1,30})?", re.ASCII),
}
# Ledgers write -4.90 as (4.90) or 4.90-. Without decimals or a currency, "(1)" and "5-" are more often names.
_MONEY = r"[€$£¥] ?\d[\d.,' ]*|\d[\d.,' ]*(?:[.,]\d\d?|[€$£¥])"
_ACCOUNTING = re.compile(rf"\(({_MONEY})\)|({_MONEY})-", re.ASCII)
_CLOCK = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([./-])(\d{{1,2}})\2(?:\d\d){{1,2}}{_CLOCK}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_OTHER_DATES = re.compile(
    rf"(?:\d{{4}}([./-])\d{{1,2}}\1\d{{1,2}}|\d{{1,2}}\.?[ -]{_MONTH}[ ,-]+\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}){_CLOCK}",
    re.IGNORECASE,
)
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "1,0", "x", "ja", "wahr", "oui", "vrai"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "0,0", "nein", "falsch", "non", "faux"), False),
}


def fold(text: str) -> str:
    """A key under which spellings that differ only in case, spacing or composed accents are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def truth(text: str) -> bool | None:
    return _TRUTH.get(fold(text))


def readings(text: str) -> dict[str, Decimal]:
    """The number that `text` is under each decimal mark that it fits: `1,234` has two readings."""
    if not text.isascii():
        if any(unicodedata.category(sign) == "No" for sign in text):  # or `10³` would become 103
            return {}
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    text = text.strip(" €$£¥")
    if owed := _ACCOUNTING.fullmatch(text):
        text = f"-{owed[1] or owed[2]}".rstrip(" €$£¥")
    text = re.sub("^-[€$£¥] ?", "-", text)
    found = {}
    for mark, other in (".,", ",."):
        if (other not in text and _PLAIN.fullmatch(text)) or _GROUPED[mark].fullmatch(text):
            found[mark] = Decimal(re.sub(f"[{other} ']", "", text).replace(mark, "."))
    return found


def numbers(texts: Iterable[str], usual_mark: str = "") -> dict[str, Decimal]:
    """Those of one column's texts that are numbers. The column's other cells settle `1,234`.

    If they cannot, `usual_mark` does; without one, that is an error.
    """
    found = {text: options for text in texts if (options := readings(text))}
    marks = {mark for options in found.values() if len(options) == 1 for mark in options}
    mark = marks.pop() if len(marks) == 1 else usual_mark
    for text, options in found.items():
        if not mark and len(set(options.values())) > 1:
            raise InputError(
                f'"{text}" could be {options["."]} or {options[","]}',
                mend="Write it without a thousands separator, or with two or four decimals.",
            )
    return {text: options.get(mark, next(iter(options.values()))) for text, options in found.items()}


def plain(number: Decimal) -> str:
    """A number's shortest spelling without an exponent: `2.50` is `2.5`."""
    text = f"{number:f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def is_date(text: str) -> bool:
    return bool(_YEAR_LAST.fullmatch(text) or _OTHER_DATES.fullmatch(text))


def dates(texts: Iterable[str]) -> dict[str, date]:
    """Those of one column's texts that are dates. The column's other cells settle `01/02/2024`."""
    from dateutil import parser

    found = {text: _YEAR_LAST.fullmatch(text) for text in texts if is_date(text)}
    parts = [(text, int(m[1]), m[2], int(m[3])) for text, m in found.items() if m]
    day_first = any(first > 12 or mark == "." for _, first, mark, _ in parts)
    month_first = any(second > 12 for *_, second in parts)
    unsure = next((text for text, first, _, second in parts if first != second), None)
    if unsure and day_first == month_first:
        raise InputError(
            f'"{unsure}" could have the day or the month first', mend="Write dates as 2024-12-31."
        )
    result = {}
    for text, year_last in found.items():
        try:
            moment: datetime = parser.parse(text, dayfirst=day_first and bool(year_last), ignoretz=True)
        except (ValueError, OverflowError):
            raise InputError(f'"{text}" is not a date') from None
        result[text] = moment.date()
    return result
