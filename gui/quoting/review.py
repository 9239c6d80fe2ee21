"""Shows how the product has changed since an offer was saved, and asks how to go on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.base.messages import plural, tr
from engine.offers.comparing import total_delta
from engine.offers.export import content
from engine.offers.quote import Quote
from engine.text.wording import listed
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
            ResultTable(tr("Changes")),
            ResultTable(tr("Ways to go on")),
        )
        self.changes.fill(
            [(tr("Change"), 17), (tr("What"), 33), (tr("As quoted"), 20), (tr("Today"), 30)],
            [(tr(change.kind), change.subject, change.old, change.new) for change in changes],
            [_TONES.get(change.kind.name, "warning") for change in changes],
        )
        columns = [(tr("How to go on"), 50), (tr("Total today"), 32), (tr("Difference"), 18)]
        is_priced = remedies[0].quote.is_priced
        self.remedies.fill(
            columns if is_priced else columns[:1], [_described(old, each) for each in remedies]
        )
        self.remedies.selectRow(0)
        self.remedies.setFixedHeight(36 + 46 * min(len(remedies), 4))
        when = " " + tr("on {day}", day=content.day_text(old.day)) if old else ""
        total = ", " + tr("at {total}", total=old.total_text) if old and old.is_priced else ""
        summary = (
            plural(
                "{count:,} change since this was quoted{when}{total}.",
                "{count:,} changes since this was quoted{when}{total}.",
                len(changes),
                when=when,
                total=total,
            )
            + " "
        )
        self.update_offer = Button(tr("Update the offer"), self.accept, role="primary")
        self.export = Button(
            tr("Export as quoted…"), lambda: old and export(old, self.banner.say), icon="document"
        )
        self.export.setEnabled(old is not None)
        self.arrange(
            tr("{kb} has changed", kb=reopening.configurator.kb.title),
            label(
                tr(
                    "{summary}That quote is kept, and the file stays as it is until you save.",
                    summary=summary,
                ),
                "muted",
                wrap=True,
            ),
            self.banner,
            self.changes,
            self.remedies,
            row(self.export, STRETCH, Button(tr("Cancel"), self.reject), self.update_offer),
            default=self.update_offer,
        )
        self.remedies.setFocus()
        self.accepted.connect(lambda: agree(remedies[self.remedies.currentIndex().row()]))


def _described(old: Quote | None, remedy: "Remedy") -> tuple[str, str, str]:
    new = remedy.quote
    total = f"{new.total_text} (draft)" if new.is_draft else new.total_text
    follows = listed((f"{change.subject} ({change.new})" for change in remedy.consequences), 4)
    return (
        remedy.text + ("\n" + tr("With it: {follows}", follows=follows) if follows else ""),
        total,
        (total_delta(old, new) or tr("none")) if old else "",
    )
