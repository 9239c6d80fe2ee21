"""Dates as people write them in a table's column."""

import re
from collections.abc import Iterable
from datetime import date, datetime

from engine.base.errors import InputError
from engine.base.messages import ENGLISH, spoken, tr

_CLOCK = r"(?:[T ,]+\d{1,2}:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(\d{{1,2}})([./-])(\d{{1,2}})\2(?:\d\d){{1,2}}{_CLOCK}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_OTHER_DATES = re.compile(
    rf"(?:\d{{4}}([./-])\d{{1,2}}\1\d{{1,2}}|\d{{1,2}}\.?[ -]{_MONTH}[ ,-]+\d{{2,4}}"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}){_CLOCK}",
    re.IGNORECASE,
)


class ShownDate(str):
    """A workbook's date whose cell shows only a part of it, such as `Mar 23`."""

    day: date

    def __new__(cls, text: str, day: date) -> "ShownDate":
        self = super().__new__(cls, text)
        self.day = day
        return self


def is_date(text: str) -> bool:
    return isinstance(text, ShownDate) or bool(_YEAR_LAST.fullmatch(text) or _OTHER_DATES.fullmatch(text))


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
            tr('"{unsure}" could have the day or the month first', unsure=unsure),
            mend=tr("Write dates as 2024-12-31."),
        )
    result: dict[str, date] = {}
    for text, year_last in found.items():
        if isinstance(text, ShownDate):
            result[text] = text.day
            continue
        try:
            moment: datetime = parser.parse(text, dayfirst=day_first and bool(year_last), ignoretz=True)
        except (ValueError, OverflowError):
            raise InputError(tr('"{text}" is not a date', text=text)) from None
        result[text] = moment.date()
    return result


def day_text(day: date, form: str = "long") -> str:
    """In the locale that is spoken, with the month in words, which is unmistakable in every country."""
    from babel.dates import format_date

    return format_date(day, form, "en_GB" if spoken().locale == ENGLISH else spoken().locale)
