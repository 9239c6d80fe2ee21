"""The running total beside the position that is being configured, and the way to the rest of the offer."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from engine.base.messages import tr
from engine.offers.offer import Status
from engine.offers.worksheet import headline, offer_title
from gui.controls import Button, column, label, row, tip
from gui.quoting.office import Office, menu_button
from gui.quoting.price_lines import PriceDialog


class OfferBar(QFrame):
    def __init__(self, office: Office) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.filing = office.filing
        self._texts: dict[QLabel, str] = {}
        self.total, self.remark, self.status = label(role="figure"), label(role="muted"), label(role="muted")
        self.total.setAccessibleDescription(tr("Total"))
        for line in (self.total, self.remark, self.status):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.offer = Button(
            tr("Offer"),
            lambda: office.positions.listing.emit(self.filing.document.current or 0),
            hint=tr("Positions, quantities and discounts"),
            keys="Ctrl+B",
        )
        self.details = Button(
            tr("Details…"), office.edit_terms, hint=tr("Customer, language, discount and tax"), keys="Ctrl+I"
        )
        self.export = Button(
            tr("Export…"), office.sending.export, hint=tr("The quote as PDF, XLSX or CSV"), keys="Ctrl+E"
        )
        self.price_lines = Button(
            "", self._show_price, icon="unfolded", role="flat", hint=tr("What the price is made of")
        )
        top = row(self.total, self.price_lines, spacing=0)
        top.setStretch(0, 1)
        layout = column(top, self.remark, self.status, spacing=0)
        layout.addSpacing(7)
        layout.addLayout(
            row(self.offer, self.details, self.export, menu_button(tr("More"), office.menu), spacing=5)
        )
        layout.setContentsMargins(11, 6, 11, 10)
        self.setLayout(layout)
        self.filing.changed.connect(self._follow)

    def _show_price(self) -> None:
        if position := self.filing.document.position:
            self.filing.work_on(
                lambda offer, _: offer.quoted(offer.item(position.key) or position).specification,
                lambda whole: PriceDialog(self, whole).open(),
            )

    def _follow(self) -> None:
        document, state = self.filing.document, self.filing.session.state
        if state is None or document.current is None:
            return
        self.price_lines.setVisible(state.kb.is_priced)
        status = document.offer.status
        words = (
            offer_title(document),
            tr(status) * (status is not Status.DRAFT),
            tr("unsaved") * document.is_unsaved,
        )
        self._texts = {self.status: " · ".join(filter(None, words))}
        self._texts[self.total], self._texts[self.remark], unknown = headline(document)
        for line, text in self._texts.items():
            line.setToolTip(tip(text if line is self.status else "\n".join(filter(None, (text, unknown)))))
        self._elide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._elide()

    def _elide(self) -> None:
        for line, text in self._texts.items():
            mode = Qt.TextElideMode.ElideNone if line is self.total else Qt.TextElideMode.ElideMiddle
            line.setText(line.fontMetrics().elidedText(text, mode, self.width() - 24))
