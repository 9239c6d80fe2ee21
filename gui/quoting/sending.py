"""What leaves the window: quotes, parts lists, and the news that an offer was won or lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QWidget

from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.offers.export.exporting import export_parts, export_quote, proposed_stem
from engine.offers.offer import Offer, Status
from engine.offers.quote import Quote, signed
from engine.offers.winning import Won, marking, record_orders, withdraw_won_orders
from gui.dialogs import asked
from gui.quoting.filing import OfferFiling
from gui.tab import ask_to_save
from gui.tasks import message_for

_KINDS = later("PDF document (*.pdf);;Excel workbook (*.xlsx);;CSV table (*.csv)")


class Sending:
    def __init__(self, filing: OfferFiling) -> None:
        self._filing = filing

    def export(self) -> None:
        """Saves the offer too, so that the file always holds what the customer has."""
        filing = self._filing

        def ask(quote: Quote) -> None:
            if path := self._ask_where(quote):
                filing.save(then=partial(self._export_to, path))

        start = partial(filing.work_on, lambda offer, _: offer.issued(offer.quote()), ask)
        # A new offer first needs its number, which is in the proposed name.
        start() if filing.path else filing.save(then=start)

    def _export_to(self, path: Path) -> None:
        filing, document = self._filing, self._filing.document

        def work(offer: Offer, progress: Progress) -> Quote:
            export_quote(quote := offer.issued(offer.quote()), path, offer.product_files, progress)
            return quote

        def done(quote: Quote) -> None:
            anonymous = "" if quote.company.name else " " + tr("It names no sender: see More ▸ Your company.")
            filing.record(
                document,
                lambda offer: offer.with_sent(quote),
                lambda keeping: filing.tell(f"{_written(path, quote)}{keeping}{anonymous}"),
            )

        filing.work_on(work, done)

    def export_again(self, quote: Quote, tell: Callable[[str, str], object] | None = None) -> None:
        if path := self._ask_where(quote):
            self._write(lambda *rest: export_quote(signed(quote), *rest), path, quote, tell)

    def export_parts(self) -> None:
        def ask(quote: Quote) -> None:
            if path := self._ask_where(quote, parts=True):
                self._write(partial(export_parts, quote), path, quote)

        self._filing.work_on(lambda offer, _: offer.for_production(), ask)

    def _write(
        self,
        export: Callable[..., None],
        path: Path,
        quote: Quote,
        tell: Callable[[str, str], object] | None = None,
    ) -> None:
        say = tell or self._filing.tell
        self._filing.session.runner.run(
            partial(export, path, self._filing.offer.product_files),
            lambda _: say(_written(path, quote), "good"),
            failed=lambda error: say(message_for(error), "error"),
        )

    def _ask_where(self, quote: Quote, *, parts: bool = False) -> Path | None:
        filing = self._filing
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folder = filing.folder or (filing.path.parent if filing.path else Path(documents))
        title = tr("Export the parts list") if parts else tr("Export the quote")
        path = ask_to_save(
            filing.view, title, tr(_KINDS), folder / f"{proposed_stem(quote, parts=parts)}.pdf"
        )
        filing.folder = path.parent if path else filing.folder
        return path

    def mark(self, status: Status) -> None:
        """Saves the offer with this status."""
        filing, document = self._filing, self._filing.document

        def note(won: Won | None) -> None:
            filing.record(
                document, marking(status), lambda keeping: filing.tell(*marked_text(status, won, keeping))
            )
            filing.session.change(lambda configurator: configurator.catch_up())

        if status is not Status.WON and document.offer.status is Status.WON:
            filing.save(then=partial(filing.work_on, withdraw_won_orders, note))
        elif status is not Status.WON:
            filing.save(then=partial(note, None))
        elif may_record_orders(filing.view):
            filing.save(then=partial(filing.work_on, record_orders, note))


def may_record_orders(parent: QWidget) -> bool:
    detail = tr(
        "Its positions, but for the alternatives, are recorded as orders, from which the suggestions learn."
    )
    return bool(asked(parent, tr("Mark this offer as won?"), detail, tr("Mark as won")))


def marked_text(status: Status, won: Won | None, trouble: str = "") -> tuple[str, str]:
    """With its kind for a banner."""
    text = " ".join((tr("Marked as {status}.", status=tr(status)), str(won or ""))).rstrip() + trouble
    return text, "warning" if trouble or (won and (won.left_out or won.only_here)) else "good"


def _written(path: Path, quote: Quote) -> str:
    if quote.is_draft:
        return tr("Wrote {name}, marked as a draft.", name=path.name)
    return tr("Wrote {name}.", name=path.name)
