"""When two spellings are the same word, and which words and signs say yes or no."""

import unicodedata

_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "1,0", "x", "ja", "wahr", "oui", "vrai", "sí"), True),
    **dict.fromkeys("✓✔☑☒✅", True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "0,0", "nein", "falsch", "non", "faux", "☐"), False),
}
_NOT_APPLICABLE = ("n/a", "na", "n.a.", "#n/a", "not applicable")


def fold(text: str) -> str:
    """A key under which spellings that differ only in case, spacing or composed accents are equal."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def truth(text: str) -> bool | None:
    """Whether the text says yes or no; None if it says neither."""
    return _TRUTH.get(fold(text).removesuffix("\ufe0f"))  # which only asks for a tick in colour


def says_not_applicable(text: str) -> bool:
    return fold(text) in _NOT_APPLICABLE


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or has a dash in place of nothing."""
    return not text.strip("-–— ")
