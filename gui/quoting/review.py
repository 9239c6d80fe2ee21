"""Shows how the product has changed since an offer was saved, and asks how to go on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.offers.comparing import total_delta
from engine.offers.export import content
from engine.offers.quote import Quote
from engine.text.wording import counted, listed
from gui.controls import STRETCH, Banner, Button, label, row
from gui.dialogs import Dialog, ResultTable

if TYPE_CHECKING:
    from engine.offers.reopening import Remedy, Reopening

_TONES = {"RETIRED": "danger", "BROKEN": "danger", "RENAMED": "muted"}


class ReviewDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        reopening: "Reopening",
        agree: Callable[["Remedy"], object],
        export: Callable[[Quote, Callable[[str, str], object]], object],
    ) -> None:
        super().__init__(parent, reopening.saved.path.name, 900, 600)
        old, changes, remedies = reopening.quoted, reopening.changes, reopening.remedies
        self.banner, self.changes, self.remedies = (
            Banner(),
            ResultTable("Changes"),
            ResultTable("Ways to go on"),
        )
        self.changes.fill(
            [("Change", 17), ("What", 33), ("As quoted", 20), ("Today", 30)],
            [(change.kind.value, change.subject, change.old, change.new) for change in changes],
            [_TONES.get(change.kind.name, "warning") for change in changes],
        )
        columns = [("How to go on", 50), ("Total today", 32), ("Difference", 18)]
        is_priced = remedies[0].quote.is_priced
        self.remedies.fill(
            columns if is_priced else columns[:1], [_described(old, each) for each in remedies]
        )
        self.remedies.selectRow(0)
        self.remedies.setFixedHeight(36 + 46 * min(len(remedies), 4))
        when = f" on {content.day_text(old.day)}" if old else ""
        total = f", at {old.total_text}" if old and old.is_priced else ""
        summary = f"{counted(len(changes), 'change')} since this was quoted{when}{total}. "
        self.update_offer = Button("Update the offer", self.accept, role="primary")
        self.export = Button(
            "Export as quoted…", lambda: old and export(old, self.banner.say), icon="document"
        )
        self.export.setEnabled(old is not None)
        self.arrange(
            f"{reopening.configurator.kb.title} has changed",
            label(
                f"{summary}That quote is kept, and the file stays as it is until you save.",
                "muted",
                wrap=True,
            ),
            self.banner,
            self.changes,
            self.remedies,
            row(self.export, STRETCH, Button("Cancel", self.reject), self.update_offer),
            default=self.update_offer,
        )
        self.remedies.setFocus()
        self.accepted.connect(lambda: agree(remedies[self.remedies.currentIndex().row()]))


def _described(old: Quote | None, remedy: "Remedy") -> tuple[str, str, str]:
    new = remedy.quote
    total = f"{new.total_text} (draft)" if new.is_draft else new.total_text
    follows = listed((f"{change.subject} ({change.new})" for change in remedy.consequences), 4)
    return (
        remedy.text + f"\nWith it: {follows}" * bool(follows),
        total,
        (total_delta(old, new) or "none") if old else "",
    )
