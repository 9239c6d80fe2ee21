"""Errors that users see, worded once for the window and the command line."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from engine.base.messages import tr


class KitwrightError(Exception):
    """A failure whose text is fit to show to a user."""


class InputError(KitwrightError, ValueError):
    """Bad input, with its file, its place in that file, its cause and, where known, its mend."""

    def __init__(
        self,
        cause: str,
        *,
        file: Path | str | None = None,
        line: int | None = None,
        place: str = "",
        mend: str = "",
    ) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line, self.place, self.mend = cause, file, line, place, mend

    def at(self, *, file: Path | str | None = None, line: int | None = None, place: str = "") -> "InputError":
        """Fills in what the code that raised the error could not know."""
        self.file, self.line, self.place = self.file or file, self.line or line, self.place or place
        return self

    def __str__(self) -> str:
        parts = (str(self.file or ""), tr("line {line}", line=self.line) if self.line else "", self.place)
        where = ", ".join(part for part in parts if part)
        cause = self.cause if self.cause.endswith((".", "?")) else f"{self.cause}."
        return f"{f'{where}: ' if where else ''}{cause} {self.mend}".rstrip()


class Ambiguous(InputError):
    """Input that can be read in several ways. Giving `setting` one of the `candidates` settles it."""

    def __init__(self, cause: str, setting: str, candidates: Iterable[str], *, mend: str = "") -> None:
        super().__init__(cause, mend=mend)
        self.setting, self.candidates = setting, tuple(candidates)


def check_format(found: int, newest: int, what: str, line: int | None = None) -> None:
    """Refuses a file that a later Kitwright saved."""
    if found > newest:
        cause = tr(
            "this {what} has format {found}, from a newer Kitwright; this one reads up to {newest}",
            what=what,
            found=found,
            newest=newest,
        )
        raise InputError(cause, line=line, mend=tr("Update Kitwright."))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or nothing if none is near."""
    by_case = {name.casefold(): name for name in known}
    nearest = get_close_matches(word[:200].casefold(), by_case, n=1, cutoff=0.65)
    return tr('Did you mean "{by_case}"?', by_case=by_case[nearest[0]]) if nearest else ""
