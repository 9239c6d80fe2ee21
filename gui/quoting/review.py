"""Shows how the products have changed since an offer was saved, and asks how to go on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.messages import plural, tr
from engine.offers.comparing import total_delta
from engine.offers.export.content import price_of_one, price_text
from engine.offers.offer import Offer
from engine.offers.opening import OpenedOffer
from engine.offers.quote import Quote
from engine.offers.reopening import Remedy
from engine.text.dates import day_text
from engine.text.wording import listed
from gui.controls import STRETCH, Banner, Button, DropList, label, row
from gui.dialogs import Dialog, ResultTable
from gui.tasks import TaskRunner

_TONES = {"RETIRED": "danger", "BROKEN": "danger", "RENAMED": "muted"}


class ReviewDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        opened: OpenedOffer,
        agree: Callable[[Offer], object],
        export: Callable[[Quote, Callable[[str, str], object]], object],
    ) -> None:
        super().__init__(parent, opened.path.name, 940, 620)
        self._opened, self._agree, self.runner = opened, agree, TaskRunner(self)
        self._old = old = opened.saved.quotes[-1] if opened.saved.quotes else None
        self._broken = [(number, each) for number, each in opened.numbered() if each.needs_remedy]
        self._picked = {each.saved.key: each.remedies[0] for _, each in self._broken}
        self.banner, self.changes, self.remedies = (
            Banner(),
            ResultTable(tr("Changes")),
            ResultTable(tr("Ways to go on")),
        )
        self._list_changes()
        self.position = DropList(
            tr("Position to repair"), [tr("Repair position {number}", number=n) for n, _ in self._broken]
        )
        self.totals = label(role="heading", wrap=True)
        self.keep = Button(tr("Keep the promised prices"), partial(self._go_on, True), role="primary")
        self.reprice = Button(tr("Take today’s prices"), partial(self._go_on, False))
        self.export = Button(
            tr("Export as quoted…"), lambda: old and export(old, self.banner.say), icon="document"
        )
        count = len(opened.changes)
        summary = plural("{count:,} change.", "{count:,} changes.", count)
        if old:
            summary = plural(
                "{count:,} change since the quote of {day}.",
                "{count:,} changes since the quote of {day}.",
                count,
                day=day_text(old.day),
            )
        products = dict.fromkeys(each.configurator.kb.title for _, each in opened.numbered() if each.changes)
        self.arrange(
            plural("{names} has changed", "{names} have changed", len(products), names=listed(products, 3)),
            label(
                summary + " " + tr("Earlier quotes are kept, and the file stays as it is until you save."),
                "muted",
                wrap=True,
            ),
            self.banner,
            self.changes,
            row(self.position, STRETCH),
            self.remedies,
            self.totals,
            row(self.export, STRETCH, Button(tr("Cancel"), self.reject), self.reprice, self.keep),
            default=self.keep if old else self.reprice,
        )
        for widget, is_needed in (
            (self.export, old),
            (self.keep, old),
            (self.position, self._broken and opened.saved.items[1:]),
            (self.remedies, self._broken),
        ):
            widget.setVisible(bool(is_needed))
        self.position.currentIndexChanged.connect(self._list_remedies)
        self.remedies.selectionModel().currentRowChanged.connect(self._pick)
        self.runner.failed.connect(self.banner.error)
        self.finished.connect(self.runner.close)
        self._list_remedies()
        self._add_up()
        (self.remedies if self._broken else self.keep).setFocus()

    def _list_changes(self) -> None:
        changes, has_several = self._opened.changes, len(self._opened.saved.items) > 1
        self.changes.fill(
            [
                *[(tr("Pos."), 6)] * has_several,
                (tr("Change"), 17),
                (tr("What"), 33),
                (tr("As quoted"), 20),
                (tr("Today"), 30),
            ],
            [
                (*[str(n)] * has_several, tr(each.kind), each.subject, each.old, each.new)
                for n, each in changes
            ],
            [_TONES.get(each.kind.name, "warning") for _, each in changes],
        )

    def _list_remedies(self) -> None:
        if not self._broken:
            return
        reopening = self._broken[self.position.currentIndex()][1]
        remedies, picked = reopening.remedies, self._picked[reopening.saved.key]
        columns = [
            (tr("How to go on"), 72),
            *[(tr("Unit price today"), 28)] * reopening.configurator.kb.is_priced,
        ]
        self.remedies.fill(columns, list(map(_described, remedies)))
        self.remedies.setFixedHeight(36 + 46 * min(len(remedies), 4))
        self.remedies.selectRow(remedies.index(picked))

    def _pick(self) -> None:
        if (place := self.remedies.currentIndex().row()) >= 0:
            reopening = self._broken[self.position.currentIndex()][1]
            self._picked[reopening.saved.key] = reopening.remedies[place]
            self._add_up()

    def _add_up(self) -> None:
        offers = [self._opened.offer(self._picked, holds_prices=holds) for holds in (True, False)]
        self.runner.run(
            lambda _: _totals(self._old, *(x.quote() for x in offers)), self.totals.setText, key="totals"
        )

    def _go_on(self, holds_prices: bool) -> None:
        self.accept()
        self._agree(self._opened.offer(self._picked, holds_prices=holds_prices))


def _totals(old: Quote | None, promised: Quote, today: Quote) -> str:
    if not today.is_priced:
        return ""
    if old is None:
        return tr("Total today: {total}", total=today.total_text)

    def beside(new: Quote) -> str:
        return f"{new.total_text} ({delta})" if (delta := total_delta(old, new)) else new.total_text

    return tr(
        "Quoted: {old}\nAt the promised prices: {promised}\nAt today’s prices: {today}",
        old=old.total_text,
        promised=beside(promised),
        today=beside(today),
    )


def _described(remedy: Remedy) -> tuple[str, str]:
    whole = remedy.specification
    price = price_text(price_of_one(whole)[1], whole.currency)
    follows = listed((f"{change.subject} ({change.new})" for change in remedy.consequences), 4)
    return (
        remedy.text + ("\n" + tr("With it: {follows}", follows=follows) if follows else ""),
        f"{price} ({tr('draft')})" if whole.open else price,
    )
