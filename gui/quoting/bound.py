"""Asks how many instances an imported model may have where it allows any number."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base import limits
from engine.base.messages import later, tr
from gui.controls import STRETCH, Button, label, row
from gui.dialogs import Dialog
from gui.fields import NumberField, commit_all, whole_bounds
from gui.quoting.forms import form

SET_THE_BOUND = later("Set the bound…")


class BoundDialog(Dialog):
    def __init__(self, parent: QWidget, bound: int, use: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Bound"), 440)
        self.bound = NumberField(whole_bounds(1, limits.COUNT), empty=bound)
        self.bound.show_value(bound)
        self.ok = Button(tr("Open again"), lambda: commit_all(self) and self._use(use), role="primary")
        hint = label(
            tr("This model allows any number of some parts. A higher bound opens more slowly."),
            "muted",
            wrap=True,
        )
        buttons = row(STRETCH, Button(tr("Cancel"), self.reject), self.ok)
        self.arrange(tr("Bound"), hint, form({tr("&At most"): self.bound}), STRETCH, buttons, default=self.ok)

    def _use(self, use: Callable[[int], object]) -> bool:
        self.accept()
        use(int(self.bound.number))
        return True
