"""The languages that quotes come in, each with its way of writing numbers and dates."""

from engine.base.errors import InputError
from engine.base.messages import Speech, tr
from engine.text.wording import listed

QUOTE_LANGUAGES = {
    "en": "English",
    "en_US": "English (United States)",
    "de": "Deutsch",
    "de_CH": "Deutsch (Schweiz)",
    "fr": "Français",
    "fr_CH": "Français (Suisse)",
    "es": "Español",
    "es_MX": "Español (México)",
}


def checked_language(language: str) -> str:
    """As `QUOTE_LANGUAGES` spells it: `de-ch` is `de_CH`."""
    wanted = str(language).replace("-", "_").lower()
    if found := next((name for name in QUOTE_LANGUAGES if name.lower() == wanted), None):
        return found
    raise InputError(
        tr('quotes do not come in the language "{language}"', language=language),
        mend=tr("Take {names}.", names=listed(QUOTE_LANGUAGES, len(QUOTE_LANGUAGES), "or")),
    )


def speech_of(language: str) -> Speech:
    return Speech(language.partition("_")[0], language)
