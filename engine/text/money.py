"""Currencies: their digits, the signs that stand for them, and how an amount is written."""

import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel.core import get_global
from babel.numbers import get_currency_precision, get_currency_symbol

from engine.base.locales import locale_named
from engine.base.messages import ENGLISH, spoken
from engine.text.numbers import decimals_of, written

# Babel knows a sign such as "zł" only in the locales that use it, and loading all of them takes seconds.
_SIGN_LOCALES = (ENGLISH, "cs", "da", "hu", "ja", "nb", "pl", "sv", "tr", "uk")
_SIGNS_BABEL_LACKS = {"円": "JPY", "元": "CNY", "fr": "CHF", "sfr": "CHF", "us$": "USD"}
_TOKEN = re.compile(r"[A-Z]{0,2}[$¥]|[^\W\d_]+|[^\w\s]")


@cache
def _homes() -> dict[str, str]:
    """Each currency that is in use today, with a country that uses it."""
    return {
        code: country
        for country, currencies in get_global("territory_currencies").items()
        for code, _, end, is_tender in currencies
        if is_tender and not end
    }


def _key(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).casefold().strip(" .")


@cache
def _signs() -> dict[str, str]:
    signs = {_key(code): code for code in _homes()} | _SIGNS_BABEL_LACKS
    for name in _SIGN_LOCALES:
        for code, sign in locale_named(name).currency_symbols.items():
            if code in _homes() and not (sign.isascii() and sign.isalpha() and len(sign) == 1):
                signs.setdefault(_key(sign), code)
    return signs


@cache
def _words() -> dict[str, set[str]]:
    """`dollar` stands for every dollar, and `euros` for the euro."""
    found: dict[str, set[str]] = {}
    for code, name in locale_named(ENGLISH).currencies.items():
        if code in _homes() and (word := name.split()[-1].casefold()) in ("euro", "dollar", "franc", "yen"):
            for spelling in (word, f"{word}s"):
                found.setdefault(spelling, set()).add(code)
    return found


def currency_code(currency: str) -> str:
    """`JPY` for `¥` and for `jpy`. A currency of the modeller's own, such as `points`, stays as it is."""
    code = currency.strip().upper()
    return code if not code or code in _homes() else _signs().get(_key(currency), currency)


def is_currency(text: str) -> bool:
    is_sign = len(text) == 1 and unicodedata.category(text) == "Sc"
    return is_sign or _key(text) in _signs() or _key(text) in _words()


@cache
def stands_for(sign: str, currency: str) -> bool:
    """Whether amounts with this sign, code or name are in this currency. In Canada, `$` is the Canadian."""
    code = currency_code(currency)
    if _key(currency_code(sign)) == _key(code) or code in _words().get(_key(sign), ()):
        return True
    home = locale_named(f"und_{_homes()[code]}") if code in _homes() else None
    return home is not None and _key(get_currency_symbol(code, home)) == _key(sign)


def currencies_in(text: str) -> list[str]:
    """The currencies that a heading or a title names, as it writes them."""
    tokens = _TOKEN.findall(text[:300])
    words = [token for token in tokens if token.isalpha()]

    def counts(token: str) -> bool:
        """Many codes are words too: `all`, `top`, `pen`. So one counts only where it stands out."""
        if not (token.isascii() and token.isalpha()) or _key(token) in _words():
            return True
        if text.isupper() or not token.isupper():
            return token == words[-1] and _key(token) in ("eur", "usd", "gbp", "chf", "jpy", "kr")
        return len(token) == 3

    return [token for token in tokens if is_currency(token) and (counts(token) or f"({token})" in text)]


@cache
def currency_digits(currency: str) -> int:
    """How many decimals its smallest unit has."""
    return get_currency_precision(currency_code(currency))


def money(amount: Decimal, currency: str, *, signed: bool = False) -> str:
    """With the currency's digits, or more for a price such as 0.125."""
    digits = max(currency_digits(currency), decimals_of(amount))
    figure = written(amount.copy_abs(), digits, grouped=True, locale=locale_named(spoken().locale))
    return f"{'−' if amount < 0 else '+' * signed}{figure} {currency}".rstrip()
