"""The forms for an offer's terms and for the company that sends it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.offers.company import (
    PAPERS,
    Company,
    read_logo,
    remember_company,
    remembered_company,
)
from engine.offers.export import content
from engine.offers.quote import Quote
from engine.offers.terms import Terms
from engine.pricing.bill import price_text
from engine.text.numbers import Bounds
from gui.controls import STRETCH, Banner, Button, column, label, panel, row
from gui.dialogs import Dialog
from gui.fields import NumberField, commit_all, whole_bounds
from gui.tab import ask_to_open
from gui.tasks import TaskRunner, message_for

_PERCENT = Bounds(Decimal(0), Decimal(100), unit="%")


def _lines(text: str, height: int, hint: str = "") -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True, placeholderText=hint)
    box.setFixedHeight(height)
    return box


def _form(rows: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
    for title, widget in rows.items():
        form.addRow(title, widget)
    return form


class TermsDialog(Dialog):
    def __init__(
        self, parent: QWidget, quote: Quote, keep: Callable[[Terms], object], customers: Sequence[str] = ()
    ) -> None:
        """`customers` are the known ones, whose names are completed as they are typed."""
        super().__init__(parent, tr("Offer details"), 720)
        self._quote, terms = quote, quote.terms
        self.customer, self.reference = QLineEdit(terms.customer), QLineEdit(terms.reference)
        if customers:
            completer = QCompleter(list(customers), self.customer)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            self.customer.setCompleter(completer)
        self.address, self.notes = (
            _lines(terms.address, 72),
            _lines(terms.notes, 124, tr("Printed on the quote")),
        )
        self.quantity = NumberField(whole_bounds(1, limits.QUANTITY), empty=1)
        self.validity = NumberField(
            whole_bounds(0, limits.VALIDITY_DAYS, tr("days")), empty=0, placeholder=tr("not stated")
        )
        self.discount, self.tax = (NumberField(_PERCENT, empty=0) for _ in range(2))
        self.quantity.show_value(terms.quantity)
        self.validity.show_value(terms.valid_days)
        self.discount.show_value(terms.discount)
        self.tax.show_value(terms.tax)
        self._names, self.amounts = label(role="muted"), label(role="heading")
        self.amounts.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        self._names.setAlignment(Qt.AlignmentFlag.AlignTop)
        notice = label(content.request_notice(quote), "warning", wrap=True)
        sums = panel(column(row(self._names, self.amounts), STRETCH, notice, margin=12, spacing=2))
        sums.setMinimumSize(290, 150)
        words = {
            tr("&Customer"): self.customer,
            tr("&Address"): self.address,
            tr("&Reference"): self.reference,
        }
        figures = {tr("&Quantity"): self.quantity, tr("&Discount"): self.discount, tr("&Tax"): self.tax}
        left = column(_form({**words, tr("&Notes"): self.notes}), STRETCH)
        body = row(left, column(_form({**figures, tr("&Valid for"): self.validity}), sums), spacing=22)
        body.setStretch(0, 1)
        self.ok = Button(tr("OK"), self.accept, role="primary")
        company = Button(tr("Your company…"), lambda: CompanyDialog(self).open())
        buttons = row(company, STRETCH, Button(tr("Cancel"), self.reject), self.ok)
        self.arrange(tr("Offer details"), body, STRETCH, buttons, default=self.ok)
        for box in (self.quantity, self.discount, self.tax):
            box.textChanged.connect(self._add_up)
        self.accepted.connect(lambda: keep(self._terms()))
        self._add_up()

    def accept(self) -> None:
        if commit_all(self):
            super().accept()

    def _terms(self) -> Terms:
        return Terms(
            self.customer.text().strip(),
            self.address.toPlainText().strip(),
            self.reference.text().strip(),
            self.notes.toPlainText().strip(),
            int(self.quantity.number),
            self.discount.number,
            self.tax.number,
            int(self.validity.number),
        )

    def _add_up(self) -> None:
        sums = content.sums(replace(self._quote, terms=self._terms()))
        self._names.setText("\n".join(name for name, _ in sums) or tr("This product has no prices."))
        self.amounts.setText("\n".join(price_text(amount, self._quote.currency) for _, amount in sums))


class CompanyDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Your company"), 540)
        self.banner, self._runner = Banner(), TaskRunner(self)
        try:
            company = remembered_company()
        except InputError as error:
            company = Company()
            self.banner.error(str(error))
        self.name, self.address = QLineEdit(company.name), _lines(company.address, 76)
        self.small_print = _lines(
            company.small_print, 76, tr("Payment and delivery, at the end of each quote")
        )
        self.paper = QComboBox()
        self.paper.addItems(PAPERS)
        self.paper.setCurrentText(company.paper)
        self._preview = label(role="muted")
        self._preview.setFixedHeight(56)
        self.choose = Button(tr("Choose…"), self._choose_logo)
        self._remove = Button(tr("Remove"), lambda: self._use_logo(b""))
        logo = panel(row(self._preview, STRETCH, self.choose, self._remove), "")
        logo.setFocusProxy(self.choose)
        rows = {
            tr("&Name"): self.name,
            tr("&Address"): self.address,
            tr("&Logo"): logo,
            tr("&Terms"): self.small_print,
        }
        self.ok = Button(tr("OK"), self._remember, role="primary")
        self.arrange(
            tr("Your company"),
            label(
                tr("This heads every new quote. Quotes already sent stay as they were."), "muted", wrap=True
            ),
            self.banner,
            _form({**rows, tr("&Paper"): self.paper}),
            STRETCH,
            row(STRETCH, Button(tr("Cancel"), self.reject), self.ok),
            default=self.ok,
        )
        self._use_logo(company.logo)
        self._runner.failed.connect(self.banner.error)
        self._runner.busy_changed.connect(self.ok.setDisabled)
        self.finished.connect(self._runner.close)

    def _choose_logo(self) -> None:
        if path := ask_to_open(
            self, tr("Choose a logo"), tr("Pictures (*.png *.jpg *.jpeg *.gif *.bmp *.webp)")
        ):
            self.banner.clear()
            self._runner.run(lambda _: read_logo(path), self._use_logo)

    def _use_logo(self, logo: bytes) -> None:
        self._logo, picture = logo, QPixmap()
        self._remove.setEnabled(bool(logo))
        if not (logo and picture.loadFromData(logo)):
            self._preview.setText(tr("None"))
            return
        ratio, smooth = self.devicePixelRatio(), Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(
            int(220 * ratio), int(52 * ratio), Qt.AspectRatioMode.KeepAspectRatio, smooth
        )
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def _remember(self) -> None:
        address, small_print = (box.toPlainText().strip() for box in (self.address, self.small_print))
        company = Company(
            self.name.text().strip(), address, small_print, self.paper.currentText(), self._logo
        )
        try:
            remember_company(company)
        except InputError as error:
            self.banner.error(message_for(error))
        else:
            self.accept()
