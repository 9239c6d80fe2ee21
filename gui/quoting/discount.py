"""The field for a discount, which is a percentage or an amount."""

from decimal import Decimal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.offers.terms import Discounted
from engine.text.numbers import Bounds, read_typed, split_affix
from gui.controls import DropList, row
from gui.fields import PriceField

PERCENT = Bounds(Decimal(0), Decimal(100), unit="%")


class _Number(PriceField):
    def __init__(self, owner: "DiscountField") -> None:
        super().__init__(lambda: owner.currency, placeholder=tr("none"))
        self._kind, self._empty = owner.kind, 0

    def kind_of(self, text: str) -> int:
        """A sign that is typed with the number says which it is."""
        sign = split_affix(text.strip())[1].strip()
        return int(sign != "%") if sign else self._kind.currentIndex()

    def read(self, text: str) -> object:
        if not self.kind_of(text):
            return PERCENT.checked(read_typed(text, "%"))
        amount = super().read(text)
        if not isinstance(amount, Decimal) or amount < 0:
            raise InputError(tr("a discount cannot be negative"))
        return amount

    def take(self, value: object) -> None:
        self._kind.setCurrentIndex(self.kind_of(self.text()))
        super().take(value)


class DiscountField(QWidget):
    committed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.currency, self.kind = "", DropList(tr("Kind of discount"), ["%", ""])
        self.number = _Number(self)
        self.number.setAccessibleName(tr("Discount"))
        self.setLayout(row(self.number, self.kind, spacing=5))
        self.setFocusProxy(self.number)

        self.number.committed.connect(self.committed)
        self.kind.activated.connect(self._change_kind)

    def _change_kind(self) -> None:
        if not self.kind.currentIndex() and self.number.number > 100:
            self.number.show_value(0)
        self.committed.emit()

    def show_discount(self, terms: Discounted, currency: str) -> None:
        """Without a discount, the kind that was last picked stays."""
        self.currency = currency
        self.kind.setItemText(1, currency or tr("Amount"))
        if terms.discount or terms.discount_amount:
            self.kind.setCurrentIndex(int(not terms.discount))
        self.number.show_value(terms.discount or terms.discount_amount)

    @property
    def keys(self) -> dict[str, Decimal]:
        """As `Discounted` names them."""
        number = self.number.number
        is_amount = self.number.kind_of(self.number.text()) or number > 100
        return {
            "discount": Decimal(0) if is_amount else number,
            "discount_amount": number if is_amount else Decimal(0),
        }
