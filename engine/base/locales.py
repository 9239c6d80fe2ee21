"""The user's locale, which says how numbers are written."""

from functools import cache

from babel import Locale, UnknownLocaleError, default_locale

from engine.base.messages import ENGLISH

_chosen = ""


def use_locale(name: str) -> None:
    """Puts a locale such as `de_DE` in place of the environment's. An empty name goes back to that."""
    global _chosen
    _chosen = name


def user_locale() -> Locale:
    return locale_named(_chosen or default_locale("LC_NUMERIC") or ENGLISH)


@cache
def locale_named(name: str) -> Locale:
    """English stands in for a name that Babel does not know, such as `C`."""
    try:
        return Locale.parse(name)
    except (ValueError, UnknownLocaleError):
        return Locale(ENGLISH)
