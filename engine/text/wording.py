"""Counts and lists as a sentence says them."""

from collections.abc import Iterable
from typing import Literal

from engine.base.messages import later, tr


def listed(items: Iterable[str], most: int = 6, word: Literal["and", "or"] = "and") -> str:
    """`a, b and c`; past `most` items, `a, b and 5 more`."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [tr("{count:,} more", count=len(names) - most + 1)]
    if len(names) < 2:
        return "".join(names)
    form = later("{first} and {last}") if word == "and" else later("{first} or {last}")
    return tr(form, first=", ".join(names[:-1]), last=names[-1])


def capitalised(text: str) -> str:
    """For a message that begins a line. Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def shortened(text: str, most: int = 28) -> str:
    """As one line of at most so many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
