"""What the forms for an offer, its items and the company are made of."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from engine.base import limits
from engine.base.messages import tr
from engine.offers.languages import QUOTE_LANGUAGES
from gui.controls import DropList, label, row
from gui.fields import NumberField, whole_bounds


def lines_box(text: str, height: int, hint: str = "") -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True, placeholderText=hint)
    box.setFixedHeight(height)
    return box


def form(rows: dict[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(verticalSpacing=8, horizontalSpacing=12)
    for title, widget in rows.items():
        widget.setAccessibleName(title.replace("&", ""))
        layout.addRow(title, widget)
    return layout


def validity_field(days: int) -> NumberField:
    field = NumberField(
        whole_bounds(0, limits.VALIDITY_DAYS, tr("days")), empty=0, placeholder=tr("not stated")
    )
    field.show_value(days)
    return field


class LanguageList(DropList):
    def __init__(self, language: str) -> None:
        super().__init__(tr("Language"), list(QUOTE_LANGUAGES.values()))
        self.setCurrentText(QUOTE_LANGUAGES[language])

    @property
    def language(self) -> str:
        return list(QUOTE_LANGUAGES)[self.currentIndex()]


class Sums(QWidget):
    """The steps down to a total, each with its amount."""

    def __init__(self) -> None:
        super().__init__()
        self.names, self.amounts = label(role="muted"), label(role="heading")
        self.amounts.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        self.names.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(row(self.names, self.amounts, spacing=24))

    def show_sums(self, sums: Iterable[tuple[str, str]]) -> None:
        rows = list(sums)
        self.names.setText("\n".join(name for name, _ in rows))
        self.amounts.setText("\n".join(amount for _, amount in rows))
