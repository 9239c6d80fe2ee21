"""The form for an offer's customer and terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from engine.base.messages import tr
from engine.offers.export import content
from engine.offers.offer import Offer
from engine.offers.terms import Terms
from gui.controls import STRETCH, Button, column, label, panel, row
from gui.dialogs import Dialog
from gui.fields import NumberField, commit_all
from gui.quoting.discount import PERCENT, DiscountField
from gui.quoting.forms import LanguageList, Sums, form, lines_box, validity_field


class TermsDialog(Dialog):
    def __init__(
        self, parent: QWidget, offer: Offer, keep: Callable[[Terms], object], customers: Sequence[str] = ()
    ) -> None:
        """`customers` are the known ones, whose names are completed as they are typed."""
        super().__init__(parent, tr("Offer details"), 780)
        self._offer = offer
        self.customer, self.reference = QLineEdit(offer.customer), QLineEdit(offer.reference)
        self.reference.setPlaceholderText(tr("Such as the enquiry or the project"))
        if customers:
            completer = QCompleter(list(customers), self.customer)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            self.customer.setCompleter(completer)
        self.address, self.notes = (
            lines_box(offer.address, 72),
            lines_box(offer.notes, 124, tr("Printed on the quote")),
        )
        self.language, self.validity = LanguageList(offer.language), validity_field(offer.valid_days)
        self.discount, self.tax, self.sums = DiscountField(), NumberField(PERCENT, empty=0), Sums()
        self.discount.show_discount(offer, offer.currency)
        self.tax.show_value(offer.tax)
        notice = label(content.request_notice(offer.totals()) * offer.is_priced, "warning", wrap=True)
        sums = panel(column(self.sums, STRETCH, notice, margin=12, spacing=2))
        sums.setMinimumSize(320, 150)
        words = {
            tr("&Customer"): self.customer,
            tr("&Address"): self.address,
            tr("&Reference"): self.reference,
        }
        figures = {tr("&Language"): self.language, tr("&Discount"): self.discount, tr("&Tax"): self.tax}
        left = column(form({**words, tr("&Notes"): self.notes}), STRETCH)
        body = row(left, column(form({**figures, tr("&Valid for"): self.validity}), sums), spacing=22)
        body.setStretch(0, 1)
        self.ok = Button(tr("OK"), self.accept, role="primary")
        self.arrange(
            tr("Offer details"),
            body,
            STRETCH,
            row(STRETCH, Button(tr("Cancel"), self.reject), self.ok),
            default=self.ok,
        )
        for signal in (self.discount.number.textChanged, self.discount.committed, self.tax.textChanged):
            signal.connect(self._add_up)
        self.accepted.connect(lambda: keep(self._terms()))
        self._add_up()

    def accept(self) -> None:
        if commit_all(self):
            super().accept()

    def _terms(self) -> Terms:
        return Terms(
            customer=self.customer.text().strip(),
            address=self.address.toPlainText().strip(),
            reference=self.reference.text().strip(),
            notes=self.notes.toPlainText().strip(),
            tax=self.tax.number,
            valid_days=int(self.validity.number),
            language=self.language.language,
            **self.discount.keys,
        )

    def _add_up(self) -> None:
        offer = replace(self._offer, **vars(self._terms()))
        sums = content.sums(offer.totals(), offer, offer.currency)
        rows = [(name, content.price_text(amount, offer.currency)) for name, amount in sums]
        self.sums.show_sums(rows if offer.is_priced else [(tr("This product has no prices."), "")])
