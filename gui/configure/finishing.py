"""Finish it for me: a completion, previewed before it is applied."""

from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QAbstractTableModel, Qt, QTimer
from PySide6.QtWidgets import QHeaderView, QRadioButton, QSizePolicy, QTableView, QWidget

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.configuring import wording
from engine.configuring.instances import as_asked
from engine.configuring.state import State
from engine.pricing.bill import bill, charge_for
from gui.configure.chips import price_tag
from gui.configure.session import Session
from gui.controls import ROOT, STRETCH, Banner, BusyBar, Button, Index, label, row
from gui.dialogs import Dialog
from gui.fields import PriceField
from gui.tasks import message_for

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

_Rows = list[tuple[str, str, str]]
_HEADERS = (later("Option"), later("Value"), later("Price"))


class _Preview(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: _Rows = []

    def show(self, rows: _Rows) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADERS)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        return self._cell(self.rows[index.row()], index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        return (
            self._cell(tuple(map(tr, _HEADERS)), section, role)
            if orientation == Qt.Orientation.Horizontal
            else None
        )

    @staticmethod
    def _cell(texts: tuple[str, ...], place: int, role: int) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if place == 2 else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return texts[place] if role == Qt.ItemDataRole.DisplayRole else None


class FinishDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, state: State) -> None:
        super().__init__(parent, tr("Finish it for me"), 720, 560)
        self._session, self._state = session, state
        self._product: dict[str, str] = {}
        self.likely = QRadioButton(tr("Most &likely") if state.has_model else tr("P&lainest"))
        self.cheapest = QRadioButton(tr("&Cheapest"))
        self.within = QRadioButton(
            tr("Most likely within a &budget of") if state.has_model else tr("Within a &budget of")
        )
        self.budget = PriceField(lambda: state.kb.product.currency, placeholder=state.kb.product.currency)
        self.budget.setFixedWidth(130)
        self.budget.setAccessibleName(tr("Budget"))
        self.likely.setChecked(True)
        self._typing = QTimer(self, singleShot=True, interval=250)
        self._typing.timeout.connect(self._complete)
        self.budget.textEdited.connect(self._budget_edited)
        for button in (self.likely, self.cheapest, self.within):
            button.toggled.connect(self._aim_changed)
        for widget in (self.cheapest, self.within, self.budget):
            widget.setEnabled(state.kb.is_priced)
        self.banner, self.total, self._count = Banner(), label(role="title"), label(role="muted", wrap=True)
        self._preview, table = _Preview(self), QTableView(showGrid=False)
        table.setTabKeyNavigation(False)
        table.setModel(self._preview)
        table.setAccessibleName(tr("Values to be set"))
        table.verticalHeader().hide()
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setColumnHidden(2, not state.kb.is_priced)
        for place in (0, 1):
            table.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.apply = Button(tr("Apply"), self._apply, role="primary")
        table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.arrange(
            self.windowTitle(),
            row(self.likely, self.cheapest, self.within, self.budget, STRETCH, spacing=12),
            self.banner,
            self._count,
            table,
            BusyBar(session.runner),
            row(self.total, STRETCH, Button(tr("Cancel"), self.reject), self.apply),
            default=self.apply,
        )
        self.finished.connect(self._stop)
        self._complete()

    def _stop(self) -> None:
        self._typing.stop()
        self._session.runner.drop("completion")

    def _aim_changed(self, checked: bool) -> None:
        if checked:
            self._complete()

    def _budget_edited(self) -> None:
        self.within.setChecked(True)
        self._clear()
        self._typing.start()

    def _clear(self) -> None:
        self._stop()
        self.apply.setEnabled(False)
        self._preview.show([])
        for message in (self.banner, self.total, self._count):
            message.clear()

    def _complete(self) -> None:
        self._clear()
        state, budget = self._state, None
        aim: Literal["cheapest", "likely"] = "cheapest" if self.cheapest.isChecked() else "likely"
        if self.within.isChecked() and (budget := self._budget()) is None:
            return

        def work(configurator: "Configurator") -> tuple[dict[str, str], _Rows]:
            product, rows = configurator.complete(aim, budget), []
            for name in (name for name in as_asked(state.kb, product) if name not in state.settled):
                variable, value = state.kb.variables[name], product[name]
                if (price := charge_for(variable, value).price) or not variable.is_left_out(value):
                    rows.append((variable.title, variable.spoken(value), price_tag(price)))
            return product, rows

        self._session.ask(
            work, self._show, "completion", lambda e: self.banner.say(message_for(e), "warning")
        )

    def _budget(self) -> Decimal | None:
        budget = None
        with suppress(InputError):
            budget = self.budget.read(self.budget.text().strip())
        if not isinstance(budget, Decimal):
            self._count.setText(tr("Type the most that one unit may cost, before discount and tax."))
            return None
        return budget

    def _show(self, found: tuple[dict[str, str], _Rows]) -> None:
        kb = self._state.kb
        self._product, rows = found
        self._preview.show(rows)
        rest = len(self._state.open) - len(rows)
        left_out = "; " + tr("{rest:,} more are left out or do not apply", rest=rest) if rest else ""
        self._count.setText(
            plural(
                "Your choices stay. This sets {count:,} value{left_out}.",
                "Your choices stay. This sets {count:,} values{left_out}.",
                len(rows),
                left_out=left_out,
            )
        )
        self.total.setText(wording.total(kb, bill(kb, self._product).price) if kb.is_priced else "")
        self.apply.setEnabled(True)

    def _apply(self) -> None:
        product = self._product
        self._session.change(lambda configurator: configurator.adopt(product))
        self.accept()
