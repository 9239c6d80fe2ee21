"""Texts for users in their language, through gettext. English is the language of the source.

A message is a whole sentence or label with named placeholders, such as `tr("Wrote {name}.", name=name)`.
A number with a format, such as `{count:,}`, gets the marks of the locale that is spoken.
"""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import NamedTuple

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "de": "Deutsch"}  # those of the window
QUOTES = "quotes"  # the catalogue of what customers read, which comes in more languages than the window
DOMAINS = ("kitwright", "offers", "recommender", "study", QUOTES)
TRANSLATED = {"de": DOMAINS, "fr": (QUOTES,), "es": (QUOTES,)}
CATALOGUES = Path(__file__).parents[2] / "resources" / "messages"


class Speech(NamedTuple):
    language: str = ENGLISH
    locale: str = ENGLISH  # for numbers and dates


_usual = Speech()
_for_now: ContextVar[Speech | None] = ContextVar("speech", default=None)


def speak(speech: Speech) -> None:
    """Sets how the whole process speaks. Only the window does; commands and scripts stay English."""
    global _usual
    _usual = speech


@contextmanager
def speaking(speech: Speech) -> Iterator[None]:
    """Lets this thread speak otherwise for a while, as for a document that has a language of its own."""
    token = _for_now.set(speech)
    try:
        yield
    finally:
        _for_now.reset(token)


def spoken() -> Speech:
    return _for_now.get() or _usual


def tr(message: str, /, **values: object) -> str:
    """The message in the language that is spoken, with its placeholders filled."""
    text = _catalogue().gettext(message) if message and spoken().language != ENGLISH else message
    return _filled(text, values) if values else text


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """As `tr`, for a message that depends on `{count}`."""
    return _filled(_catalogue().ngettext(one, many, int(count)), {"count": int(count), **values})


def later(message: str) -> str:
    """Marks a constant for the catalogue. It is given to `tr` where it is shown."""
    return message


def _catalogue() -> gettext.NullTranslations:
    """Where catalogues differ on a word, a document takes that of the quotes, and the window its own."""
    return _joined(spoken().language, is_for_document=_for_now.get() is not None)


@cache
def _joined(language: str, *, is_for_document: bool) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    for domain in sorted(TRANSLATED.get(language, ()), key=lambda name: (name == QUOTES) != is_for_document):
        catalogue.add_fallback(gettext.translation(domain, CATALOGUES, [language]))
    return catalogue


def _filled(text: str, values: Mapping[str, object]) -> str:
    if spoken().locale == ENGLISH:
        return text.format_map(values)
    numbers = {name: _Figure(v) for name, v in values.items() if isinstance(v, int | float | Decimal)}
    return text.format_map({**values, **numbers})


def figure(number: float | Decimal, form: str = ",") -> str:
    """A number in one of Python's formats, with the marks of the locale that is spoken."""
    return format(number, form).translate(_marks(spoken().locale))


@cache
def _marks(locale: str) -> dict[int, str]:
    if locale == ENGLISH:
        return {}
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord(","): get_group_symbol(locale), ord("."): get_decimal_symbol(locale)}


class _Figure(NamedTuple):
    number: float | Decimal

    def __format__(self, form: str) -> str:
        return figure(self.number, form)
