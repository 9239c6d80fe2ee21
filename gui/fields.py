"""The field for a number: it takes all that is typed, and judges it when it is committed."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.prices import read_price
from engine.formats.integrity import checked_number
from engine.knowledge.variables import ON_REQUEST
from engine.text.numbers import Bounds, OutOfRange, read_typed, shown, typed_mark, with_unit
from engine.text.wording import capitalised
from gui.controls import STRETCH, Button, column, label, row, tip

_STEPS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}


class Refusal(QFrame):
    """Floats under a field, and says why its text was not taken. It offers the nearest allowed numbers."""

    def __init__(self, field: "NumberField", error: InputError) -> None:
        super().__init__(field.window())
        self.setProperty("banner", "error")
        nearest = error.nearest if isinstance(error, OutOfRange) else ()
        text = f"{error.cause}." if nearest else str(error)
        self.text = label(capitalised(text), wrap=True)
        self.offers = [Button(with_unit(n, field.unit), partial(field.take, n)) for n in nearest]
        for offer in self.offers:
            offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.text, *[row(*self.offers, STRETCH)] * bool(nearest), margin=9, spacing=6))
        self.setFixedWidth(340)
        self.adjustSize()

    def place_under(self, field: QWidget) -> None:
        window = field.window()
        corner = field.mapTo(window, QPoint(0, field.height() + 4))
        if corner.y() + self.height() > window.height():
            corner -= QPoint(0, self.height() + field.height() + 8)
        self.move(min(corner.x(), window.width() - self.width() - 6), corner.y())
        self.setVisible(not field.visibleRegion().isEmpty())
        self.raise_()


class NumberField(QLineEdit):
    """Enter, leaving the field and any shortcut commit it. It then shows what was understood, or is refused.

    Either decimal mark works. With `bounds`, Up and Down go by steps.
    """

    committed = Signal(object)
    refusal: Refusal | None = None

    def __init__(self, bounds: Bounds | None = None, *, empty: object = None, placeholder: str = "") -> None:
        """`empty` is what an empty field means."""
        super().__init__(placeholderText=placeholder)
        self.bounds, self.unit, self._empty = bounds, bounds.unit if bounds else "", empty
        self.value: object = empty

        self._shown = ""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # opening it would count as leaving
        self.textEdited.connect(self._withdraw_refusal)

    def read(self, text: str) -> object:
        """What a text that is not empty means. Raises `InputError`."""
        number = read_typed(text, self.unit)
        return self.bounds.checked(number) if self.bounds else checked_number(number)

    @property
    def fault(self) -> str:
        """Why the text was refused, for as long as it stands."""
        return self.refusal.text.text() if self.refusal else ""

    @property
    def is_edited(self) -> bool:
        return self.text() != self._shown

    @property
    def number(self) -> Decimal:
        """What the field holds now or, while that is no allowed number, what it held last."""
        with suppress(InputError):
            return Decimal(str(self._meaning()))
        return Decimal(str(self.value))

    def _meaning(self) -> object:
        if not self.is_edited:
            return self.value
        return self.read(self.text().strip()) if self.text().strip() else self._empty

    def show_value(self, value: object) -> None:
        is_number = isinstance(value, Decimal | int) and not isinstance(value, bool)
        is_empty = value is None or (value == self._empty and bool(self.placeholderText()))
        self.value = value
        self._shown = "" if is_empty else f"{shown(value)} {self.unit * is_number}".rstrip()
        self.setText(self._shown)
        self._withdraw_refusal()

    def commit(self) -> bool:
        """Whether the text could be taken."""
        if not self.is_edited:
            return True
        try:
            self.take(self._meaning())
        except InputError as error:
            self._refuse(error)
        return self.refusal is None

    def take(self, value: object) -> None:
        self.show_value(value)
        self.committed.emit(value)

    def _refuse(self, error: InputError) -> None:
        self._withdraw_refusal()
        self.refusal = Refusal(self, error)
        self.refusal.place_under(self)
        self.destroyed.connect(self.refusal.deleteLater)
        mark(self, str(error))

    def _withdraw_refusal(self) -> None:
        if self.refusal:
            self.refusal.hide()
            self.refusal.deleteLater()
            self.refusal = None
            mark(self, "")

    def _step(self, bounds: Bounds, direction: int) -> None:
        """From a number that is not allowed, the first step leads to its neighbour."""
        number = bounds.least
        with suppress(InputError):
            number = read_typed(self.text(), self.unit)
        if bounds.around(number) == [number] and self.text():
            number += direction * (bounds.step or 1)
        self.setText(with_unit(bounds.around(number)[-1 if direction > 0 else 0], self.unit))
        self.textEdited.emit(self.text())
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.matches(QKeySequence.StandardKey.Undo) and not self.is_edited:
                return False  # so that the window's Undo acts
            super().event(event)
            is_shortcut = event.key() < Qt.Key.Key_Shift or event.key() > Qt.Key.Key_ScrollLock
            if (
                is_shortcut
                and not event.isAccepted()
                and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            ):
                event.setAccepted(not self.commit())  # nothing is saved or sent with the old number
            return True
        if self.refusal and event.type() in (QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Resize):
            self.refusal.place_under(self)
        elif self.refusal and event.type() == QEvent.Type.Hide:
            self.refusal.hide()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.setAccepted(not self.commit())  # a dialog may then close
        elif event.key() == Qt.Key.Key_Escape and self.is_edited:
            self.show_value(self.value)
        elif event.key() in _STEPS and self.bounds:
            self._step(self.bounds, _STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.commit()


def mark(field: QWidget, fault: str) -> None:
    """Shows a field as faulty or, without a fault, as sound."""
    field.setProperty("faulty", bool(fault))
    field.setToolTip(tip(fault))
    field.style().polish(field)


def whole_bounds(least: int, most: int, unit: str = "") -> Bounds:
    return Bounds(Decimal(least), Decimal(most), Decimal(1), unit)


def commit_all(parent: QWidget) -> bool:
    """Whether all number fields in a form could be committed. The first that could not gets the focus."""
    refused = next((field for field in parent.findChildren(NumberField) if not field.commit()), None)
    if refused:
        refused.setFocus()
    return refused is None


class PriceField(NumberField):
    """Takes an amount with or without the product's currency, and no other currency."""

    def __init__(
        self, currency: Callable[[], str], *, may_be_on_request: bool = False, placeholder: str = ""
    ) -> None:
        super().__init__(placeholder=placeholder)
        self._currency, self._may_be_on_request = currency, may_be_on_request

    def read(self, text: str) -> object:
        price = read_price(text, self._currency(), typed_mark(text))
        if price == ON_REQUEST and not self._may_be_on_request:
            raise InputError(tr("this price cannot be on request"))
        return price
