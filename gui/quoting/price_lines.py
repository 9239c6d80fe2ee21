"""The price, opened into its lines."""

from PySide6.QtWidgets import QWidget

from engine.base.messages import tr
from engine.offers.specification import Specification
from engine.offers.worksheet import price_lines
from gui.controls import STRETCH, Button, row
from gui.dialogs import Dialog, ResultTable


class PriceDialog(Dialog):
    def __init__(self, parent: QWidget, whole: Specification) -> None:
        super().__init__(parent, tr("Price"), 560, 420)
        self.lines, rows = ResultTable(tr("Price")), price_lines(whole)
        self.lines.fill([(tr("Item"), 2), (tr("Price"), 1)], rows, [""] * (len(rows) - 1) + ["strong"])
        close = Button(tr("Close"), self.accept)
        self.arrange(tr("What the price is made of"), self.lines, row(STRETCH, close), default=close)
