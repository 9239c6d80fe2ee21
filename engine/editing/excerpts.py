"""The part of a draft's text that a source view holds: all of it, unless that is too much to lay out."""

from dataclasses import dataclass

from engine.editing.draft import Draft
from engine.editing.edits import Retype

_REACH = 30_000  # characters on each side


@dataclass(frozen=True)
class Excerpt:
    """As an edit, it puts `text` between what stands before and after it."""

    text: str
    line: int = 1  # the number of its first
    before: int = 0  # characters
    after: int = 0

    @classmethod
    def around(cls, draft: Draft, line: int) -> "Excerpt":
        text = draft.text[len(draft.mark) :]
        start, stop = 0, len(text)
        if len(text) > 2 * _REACH:
            middle = _offset(text, line)
            start = text.rfind("\n", 0, max(middle - _REACH, 0)) + 1
            stop = text.find("\n", middle + _REACH) + 1 or stop
        shown = text[start:stop].replace("\r\n", "\n")
        return cls(shown, 1 + text.count("\n", 0, start), start, len(text) - stop)

    def applied(self, draft: Draft) -> Draft:
        # Were the last line end deleted, two lines would be joined where nobody sees it.
        text = self.text + "\n" * (self.after > 0 and not self.text.endswith("\n"))
        return Retype(self.before, len(draft.text) - len(draft.mark) - self.after, text).applied(draft)


def _offset(text: str, line: int) -> int:
    at, left = 0, line - 1
    while at + _REACH < len(text) and (passed := text.count("\n", at, at + _REACH)) < left:
        at, left = at + _REACH, left - passed
    for _ in range(left):
        if not (at := text.find("\n", at) + 1):
            return len(text)
    return at
