"""Finds and reads the two columns that give an order its context: when it was placed, and by whom."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.orders.orders import NOBODY, Floats
from engine.tables.sheet import Column, Sheet
from engine.tables.spreadsheets import unguarded
from engine.text.dates import dates, is_date
from engine.text.numbers import readings
from engine.text.wording import listed
from engine.text.words import fold, is_blank, says_not_applicable

# Each list runs from the surest heading to the least sure.
_DATE_HEADINGS = (
    r"order(ed)? ?(date|day|on|at)|ordered|date ?(of ?order|ordered)|(bestell|auftrags)datum|bestellt am",
    r"date|day|datum",
)
_SERIAL_ZERO, _SERIALS = date(1899, 12, 30), range(29_221, 73_051)  # a spreadsheet's 1980 to 2099
_NO_NAMES = ("null", "nan", "none", "unknown", "unbekannt")
_WHO = r"(customer|client|buyer|account|kunden?|auftraggeber|käufer)"
_CUSTOMER_HEADINGS = (rf"{_WHO}( ?name)?", rf"{_WHO} ?(id|no|nr|number|nummer|code|#)")


@dataclass(frozen=True, eq=False)
class OrderDates:
    """Each row's day, and the column that told it. Without one, `notes` may say why."""

    column: Column | None = None
    days: Floats | None = None  # ordinals; NaN for a row without a date
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class OrderCustomers:
    """Each row's customer, and the column that told it. Without one, `notes` may say why."""

    column: Column | None = None
    keys: NDArray[np.int64] | None = None
    names: dict[int, str] = field(default_factory=dict)  # by key, as first spelt
    notes: tuple[str, ...] = ()


def customer_key(name: str) -> int:
    """The number that stands for a customer in arrays and files, whatever the name's case and spacing."""
    if is_blank(name.strip()) or says_not_applicable(name) or fold(name) in _NO_NAMES:
        return NOBODY
    return int.from_bytes(sha256(fold(name).encode(errors="replace")).digest()[:7]) + 1


def is_customer_number(name: str) -> bool:
    """Whether this is a code such as 10023 or C-17, which nobody would write on an offer."""
    return " " not in name and any(map(str.isdigit, name))


def holds_dates(column: Column) -> bool:
    """Whether most of the cells that are not empty are dates. Numbers are only under a date's heading."""
    counts, takes_numbers = column.counts(), bool(_by_heading([column], _DATE_HEADINGS))
    marks = [is_date(text) or bool(takes_numbers and _numbered_day(text)) for text in column.values]
    dated = counts[marks].sum()
    return bool(dated and 2 * dated > counts[[not is_blank(text) for text in column.values]].sum())


def read_dates(sheet: Sheet, named: str, free: Sequence[Column]) -> OrderDates:
    """From the `named` column, which must hold nothing else, or from the one that is found among `free`."""
    if named:
        column = sheet.column(named)
        days = days_in(sheet, column)
        for text, day in zip(column.values, days.tolist(), strict=True):
            if np.isnan(day) and (text or np.isnan(days).all()):
                cause = tr('"{text}" is not a date', text=text)
                raise sheet.blame(InputError(cause, mend=tr("Write dates as 2024-12-31.")), column, text)
        return OrderDates(column, days[column.codes])
    dated = [column for column in free if holds_dates(column)]
    found = _by_heading(dated, _DATE_HEADINGS) or dated
    if len(found) > 1:
        question = tr(
            "The dates are not used, since the order's date could be in {names}. Choose one (--date-column).",
            names=_either(found),
        )
        return OrderDates(notes=(question,))
    if not found:
        notes = (
            tr('The column "{name}" is not used as dates. Write them as 2024-12-31.', name=column.name)
            for column in _by_heading(free, _DATE_HEADINGS)
        )
        return OrderDates(notes=tuple(notes))
    try:
        days = days_in(sheet, found[0])[found[0].codes]
    except InputError as error:
        return OrderDates(notes=(tr("The dates are not used. {error}", error=error),))
    undated = int(np.isnan(days).sum())
    note = plural(
        "{count:,} row has no date, and is taken to be of the median age.",
        "{count:,} rows have no date, and are taken to be of the median age.",
        undated,
    )
    return OrderDates(found[0], days, (note,) * bool(undated))


def days_in(sheet: Sheet, column: Column) -> Floats:
    """The day of each of the column's distinct cells; NaN for one that is no date."""
    try:
        days = dates(column.values)
    except InputError as error:
        raise error.at(file=sheet.path, place=tr('column "{name}"', name=column.name)) from None
    found = (days.get(text) or _numbered_day(text) for text in column.values)
    return np.array([day.toordinal() if day else np.nan for day in found], float)


def _numbered_day(text: str) -> date | None:
    """The day of a spreadsheet's serial number, such as 45292, or of digits such as 20240101."""
    if re.fullmatch(r"(19|20)\d{6}", text):
        with suppress(ValueError):
            return date.fromisoformat(text)
    serials = [int(number) for number in readings(text).values() if int(number) in _SERIALS]
    return _SERIAL_ZERO + timedelta(serials[0]) if serials else None


def read_customers(sheet: Sheet, named: str, free: Sequence[Column]) -> OrderCustomers:
    """From the `named` column, or from the one among `free` whose heading says that it holds customers."""
    found = [sheet.column(named)] if named else _by_heading(free, _CUSTOMER_HEADINGS)
    if len(found) > 1:
        question = tr(
            "The customers are not used, since they could be in {names}. Choose one (--customer-column).",
            names=_either(found),
        )
        return OrderCustomers(notes=(question,))
    if not found:
        return OrderCustomers()
    spellings = [" ".join(unguarded(text).split()) for text in found[0].values]
    keys = list(map(customer_key, spellings))
    names = {key: name for key, name in zip(keys[::-1], spellings[::-1], strict=True) if key != NOBODY}
    return OrderCustomers(found[0], np.array(keys, np.int64)[found[0].codes], names)


def _by_heading(columns: Sequence[Column], patterns: Sequence[str]) -> list[Column]:
    """Those that fit the first pattern that any fits."""
    headings = [fold(re.sub(r"[-.:*]", " ", column.name)) for column in columns]
    for pattern in patterns:
        if found := [c for c, text in zip(columns, headings, strict=True) if re.fullmatch(pattern, text)]:
            return found
    return []


def _either(columns: Sequence[Column]) -> str:
    return listed((f'"{column.name}"' for column in columns), 6, "or")
