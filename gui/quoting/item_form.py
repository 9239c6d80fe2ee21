"""The form beside an offer's items, for the one that is picked."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QScrollArea

from engine.base import limits
from engine.base.messages import tr
from engine.offers.export.content import percent_text
from engine.offers.items import FreeLine, Item, Position
from gui.controls import STRETCH, column, label, panel
from gui.fields import NumberField, PriceField, commit_all, whole_bounds
from gui.quoting.discount import PERCENT, DiscountField
from gui.quoting.filing import OfferFiling
from gui.quoting.forms import form, lines_box
from gui.quoting.office import EXPORT_KEYS


class ItemForm(QScrollArea):
    """Each field changes the offer as soon as it is committed."""

    def __init__(self, filing: OfferFiling) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._filing = filing
        self._shown: Item | None = None
        self.heading, self.title = label(role="heading"), QLineEdit()
        self.amount = PriceField(lambda: filing.offer.currency)
        self.quantity = NumberField(whole_bounds(1, limits.QUANTITY), empty=1)
        self.discount, self.tax = DiscountField(), NumberField(PERCENT)
        self.note = lines_box("", 76, tr("Printed under the position"))
        self.alternative = QCheckBox(tr("Alternative: priced, but not in the total"))
        self.prices: dict[str, PriceField] = {}
        self._rows = form(
            {
                tr("Name"): self.title,
                tr("Price"): self.amount,
                tr("Quantity"): self.quantity,
                tr("Discount"): self.discount,
                tr("Tax"): self.tax,
                tr("Note"): self.note,
            }
        )
        self._asking, self._price_rows = (
            label(tr("Prices on request, for one"), "heading"),
            QFormLayout(verticalSpacing=4),
        )
        self._price_rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        parts = (self.heading, self._rows, self.alternative, self._asking, self._price_rows, STRETCH)
        self.setWidget(panel(column(*parts, margin=14, spacing=10), ""))

        self.title.textEdited.connect(self._rename)
        self.note.textChanged.connect(
            lambda: self._change(is_typing=True, note=self.note.toPlainText().strip())
        )
        self.amount.committed.connect(lambda amount: self._change(amount=amount or 0))
        self.quantity.committed.connect(lambda quantity: self._change(quantity=int(quantity)))
        self.discount.committed.connect(lambda: self._change(is_typing=False, **self.discount.keys))
        self.tax.committed.connect(lambda rate: self._change(tax=rate))
        self.alternative.clicked.connect(lambda is_on: self._change(alternative=is_on))

        for field in (self.title, self.amount, self.quantity, self.discount.number, self.tax, self.note):
            field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """On Linux, a text field would take the key that exports for a step to the end of its line."""
        is_asking = event.type() == QEvent.Type.ShortcutOverride
        if is_asking and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) == EXPORT_KEYS:
            event.setAccepted(not commit_all(self))
            return True
        return super().eventFilter(watched, event)

    def _rename(self, text: str) -> None:
        self._change(
            is_typing=True,
            title=text.strip() or (tr("Free line") if isinstance(self._shown, FreeLine) else ""),
        )

    def _type_price(self, key: str, price: Decimal | None) -> None:
        if isinstance(item := self._shown, Position):
            others = {name: typed for name, typed in item.prices.items() if name != key}
            self._change(prices=others if price is None else {**others, key: price})

    def _change(self, *, is_typing: bool = False, **changes: object) -> None:
        if item := self._shown:
            self._filing.document.change_item(item.key, changes, is_typing=is_typing)
            self._shown = self._filing.offer.item(item.key)
            self._filing.refresh()

    def show_item(self, key: int, on_request: Mapping[str, str]) -> None:
        """Fields that already show the item are left alone, as the user may be typing in one."""
        offer = self._filing.offer
        item = offer.item(key)
        self.setEnabled(item is not None)
        self.tax.setPlaceholderText(tr("{rate}, as the offer", rate=percent_text(offer.tax)))
        if item is None:
            self._shown = None
            self.heading.clear()
            return
        number = offer.items.index(item) + 1
        is_free = isinstance(item, FreeLine)
        self.heading.setText(
            tr("Free line {number}", number=number) if is_free else tr("Position {number}", number=number)
        )
        is_same = self._shown == item
        self._shown = item
        if not is_same or list(on_request) != list(self.prices):
            self._ask_for_prices(on_request, item.prices if isinstance(item, Position) else {})
        if is_same:
            return
        self.title.setText(item.title)
        self.title.setPlaceholderText("" if is_free else tr("Such as North gate"))
        self._rows.setRowVisible(self.amount, is_free)
        self.amount.show_value(item.amount if isinstance(item, FreeLine) else None)
        self.quantity.show_value(item.quantity)
        self.discount.show_discount(item, offer.currency)
        self.tax.show_value(item.tax)
        self.alternative.setChecked(item.alternative)
        with QSignalBlocker(self.note):
            self.note.setPlainText(item.note)

    def _ask_for_prices(self, titles: Mapping[str, str], typed: Mapping[str, Decimal]) -> None:
        while self._price_rows.rowCount():
            self._price_rows.removeRow(0)
        self.prices = {
            key: PriceField(lambda: self._filing.offer.currency, placeholder=tr("on request"))
            for key in titles
        }
        for key, field in self.prices.items():
            field.setAccessibleName(titles[key])
            field.installEventFilter(self)
            field.show_value(typed.get(key))
            field.committed.connect(partial(self._type_price, key))
            self._price_rows.addRow(label(titles[key], wrap=True), field)
        self._asking.setVisible(bool(titles))
