"""How long work tells where it is and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass


class Cancelled(Exception):
    """Raised inside work whose `Progress` was cancelled."""


@dataclass(frozen=True)
class Report:
    what: str
    done: int = 0
    total: int = 0  # 0 where the end is not known
    detail: object = None  # an interim result, such as a point of a live curve


class Progress:
    """Handed to long work. `cancel` may be called from another thread."""

    def __init__(self, listener: Callable[[Report], None] | None = None) -> None:
        self._listener = listener
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def report(self, what: str, done: int = 0, total: int = 0, detail: object = None) -> None:
        self.check()
        if self._listener:
            self._listener(Report(what, done, total, detail))


UNWATCHED = Progress()
"""The default for callers that neither listen nor cancel."""
