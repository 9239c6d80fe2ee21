"""A price as a person writes it: an amount, perhaps with its currency, or "on request"."""

from collections.abc import Collection

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.knowledge.variables import ON_REQUEST, Price
from engine.text.money import is_currency, stands_for
from engine.text.numbers import ShownNumber, read_number, split_affix
from engine.text.wording import shortened
from engine.text.words import fold

# In the languages of Kitwright's users. For any other wording, an import asks.
_ON_REQUEST = ("on request", "auf anfrage", "sur demande", "a consultar")


def says_on_request(text: str, others: Collection[str] = ()) -> bool:
    return fold(text).rstrip(".").endswith(_ON_REQUEST) or fold(text) in map(fold, others)


def is_price(text: str) -> bool:
    """In any currency."""
    figure, affix = split_affix(text)
    return bool(figure and (not affix or is_currency(affix))) or says_on_request(text)


def check_currency(sign: str, currency: str) -> None:
    """A product that names no currency takes any."""
    if sign and currency and not stands_for(sign, currency):
        raise InputError(
            tr(
                'this is in another currency: "{sign}", and the product is priced in {currency}',
                sign=sign,
                currency=currency,
            ),
            mend=tr("Convert the prices first."),
        )


def read_price(text: str, currency: str, mark: str = "") -> Price:
    """A workbook's price is what its cell shows. Raises `InputError`, also for another currency."""
    if says_on_request(text):
        return ON_REQUEST
    figure, affix = split_affix(text)
    if not figure or (affix and not is_currency(affix) and not stands_for(affix, currency)):
        raise InputError(
            tr('"{text}" is not a price', text=shortened(text, 40)),
            mend=tr('Write it as 12.50, or as "{on_request}".', on_request=ON_REQUEST),
        )
    check_currency(affix, currency)
    return checked_number(figure.rounded if isinstance(figure, ShownNumber) else read_number(figure, mark))
