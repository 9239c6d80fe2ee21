"""The two ways to begin a product: by hand, or from a table of orders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.messages import later, tr
from gui.controls import STRETCH, Button, column, label, panel, row
from gui.tab import TABLES, ask_to_open

_BEGINNING = later(
    "A product is made of variables, such as colour or length, and of rules between "
    "them. Enter them here, or take them from the columns of your past orders."
)


def ask_for_table(parent: QWidget, title: str) -> Path | None:
    return ask_to_open(parent, title, tr("Tables ({tables})", tables=TABLES))


class Welcome(QWidget):
    """The two ways to begin, while a product has no variables."""

    def __init__(self, add_variable: Callable[[], object], use_orders: Callable[[], object]) -> None:
        super().__init__()
        buttons = row(
            Button(tr("Add a variable"), add_variable, icon="plus", role="primary"),
            Button(tr("Start from a table of orders…"), use_orders, icon="folder"),
            STRETCH,
        )
        well = panel(column(label(tr(_BEGINNING), wrap=True), buttons, spacing=10, margin=12), "well")
        self.setLayout(layout := column(well))
        layout.setContentsMargins(16, 4, 16, 8)
