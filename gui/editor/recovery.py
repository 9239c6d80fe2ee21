"""Offers the draft that a crash left behind."""

from time import localtime, strftime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout

from engine.base.messages import tr
from gui.controls import Banner, Button
from gui.recovery_copies import DRAFT, Copy, abandoned


class RecoveryOffer(Banner):
    """Work that is neither restored nor discarded is offered again at the next start."""

    accepted = Signal(object)  # the path of the copy

    def __init__(self) -> None:
        super().__init__()
        self._copy: Copy | None = None
        self.discard = Button(tr("Discard it"), self._discard)
        if isinstance(layout := self.layout(), QBoxLayout):
            layout.insertWidget(2, self.discard)
        self._offer()

    def _offer(self) -> None:
        if copy := abandoned(DRAFT):
            self._copy, when = copy, strftime(tr("%Y-%m-%d at %H:%M"), localtime(copy.path.stat().st_mtime))
            text = tr(
                "Kitwright ended with unsaved changes to a knowledge base. They were made on {when}.",
                when=when,
            )
            self.say(text, "warning", (tr("Restore"), lambda: self.accepted.emit(copy.path)))

    def hand_over(self) -> Copy | None:
        copy, self._copy = self._copy, None
        self.clear()
        return copy

    def postpone(self) -> None:
        if copy := self.hand_over():
            copy.release()

    def _discard(self) -> None:
        if copy := self.hand_over():
            copy.remove()
        self._offer()
