"""Columns that yield several attributes: a timestamp, and a cell with several values, such as genres."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

import numpy as np

from engine.base.messages import later, tr
from engine.study.arrays import Floats
from engine.study.loading.layouts import recoded
from engine.study.loading.table import UNKNOWN, is_missing, known_values, spelling
from engine.tables.sheet import Column
from engine.text.dates import dates
from engine.text.numbers import readings

MOST_TAGS = 20
_DAY, _HOUR = 86_400, 3600
_EPOCH = datetime(1970, 1, 1)
_UNIX = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")  # in seconds, or in thousandths and finer
SERIAL_DATE = re.compile(r"[3-5]\d{4}(?:[.,]\d+)?")
"""A spreadsheet's date that lost its format: the days since the end of 1899."""
_SERIAL_EPOCH = 25_569
_CLOCK = re.compile(r"[T ,](\d{1,2}):(\d\d)(?::(\d\d))?(?:\.\d+)?\s*([ap]\.?m)?", re.IGNORECASE)
_DAYS = (
    later("Monday"),
    later("Tuesday"),
    later("Wednesday"),
    later("Thursday"),
    later("Friday"),
    later("Saturday"),
    later("Sunday"),
)
_WEEK = (later("working day"), later("weekend"))
_PARTS = (later("night"), later("morning"), later("afternoon"), later("evening"))
_SEASONS = (later("Dec–Feb"), later("Mar–May"), later("Jun–Aug"), later("Sep–Nov"))


def is_unix_time(text: str) -> bool:
    return bool(_UNIX.fullmatch(text))


def seconds(column: Column) -> Floats:
    """Each row's moment since 1970 by the clock as it is written, or NaN."""
    found: dict[str, float] = {}
    days: dict[str, str] = {}
    for text in column.values:
        if is_unix_time(text):
            digits = len(text.partition(".")[0])
            found[text] = float(text) / 1000 ** ((digits - 8) // 3)
            continue
        if SERIAL_DATE.fullmatch(text):
            found[text] = round((float(text.replace(",", ".")) - _SERIAL_EPOCH) * _DAY)
            continue
        with suppress(ValueError):
            if "-" in text or len(text) == len("20241231"):
                found[text] = (datetime.fromisoformat(text).replace(tzinfo=None) - _EPOCH).total_seconds()
                continue
        days[text] = text[: clock.start()].rstrip(" ,") if (clock := _CLOCK.search(text)) else text
    read = dates(set(days.values()))
    found |= {text: _moment(read[day], text) for text, day in days.items() if day in read}
    return np.asarray(np.array([found.get(text, np.nan) for text in column.values], float)[column.codes])


def _moment(day: date, text: str) -> float:
    midnight = (day - _EPOCH.date()).days * _DAY
    if not (clock := _CLOCK.search(text)):
        return midnight
    hour = int(clock[1]) % 12 + 12 * (clock[4][0] in "pP") if clock[4] else int(clock[1])
    return midnight + hour * _HOUR + int(clock[2]) * 60 + int(clock[3] or 0)


def calendar(time: Floats) -> Iterator[Column]:
    """The weekend, the weekday, the part of the day and the season, if they vary."""
    whole = np.nan_to_num(time).astype(np.int64)
    weekday = (whole // _DAY + _EPOCH.weekday()) % len(_DAYS)
    month = whole.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    for name, values, codes in (
        (tr("weekend"), _WEEK, weekday // 5),
        (tr("weekday"), _DAYS, weekday),
        (tr("part of day"), _PARTS, whole % _DAY // (6 * _HOUR)),
        (tr("season"), _SEASONS, (month + 1) % 12 // 3),
    ):
        column = recoded(name, (*map(tr, values), UNKNOWN), np.where(np.isnan(time), len(values), codes))
        if len(known_values(column)) > 1:
            yield column


def separator_in(column: Column) -> str:
    """What parts a cell's several values, if its cells are lists drawn from a common stock of words."""
    texts = known_values(column)[:2000]
    for separator in "|;,":
        lists = [_tags(text, separator) for text in texts if not readings(text)]
        several = [tags for tags in lists if len(tags) > 1]
        # `Austin, TX` is no list: the words of a list turn up alone as well, or in more than one place.
        first, later_on = {tags[0] for tags in lists if tags}, {tag for tags in several for tag in tags[1:]}
        mixed = 3 * len(first & later_on) >= len(later_on)
        if several and (separator == "|" or (mixed and len(first | later_on) <= len(lists))):
            return separator
    return ""


def _tags(text: str, separator: str) -> list[str]:
    return [tag for tag in map(str.strip, text.split(separator)) if not is_missing(tag)]


def tag_columns(column: Column, separator: str) -> list[Column]:
    """A column of yes and no for each value that some rows have and others lack, the commonest first."""
    cells = [{spelling(tag): tag for tag in _tags(text, separator)} for text in column.values]
    rows: Counter[str] = Counter()
    for tags, count in zip(cells, column.counts().tolist(), strict=True):
        rows.update(dict.fromkeys(tags, count))
    names = {key: tag for tags in reversed(cells) for key, tag in tags.items()}
    return [
        Column(
            f"{column.name}: {names[key]}",
            (tr("no"), tr("yes")),
            np.array([key in tags for tags in cells], np.uint32)[column.codes],
        )
        for key, count in rows.most_common(MOST_TAGS)
        if count < len(column.codes)
    ]
