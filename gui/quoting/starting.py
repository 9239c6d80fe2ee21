"""Two ways to start: from a past order, and from a customer's requirements."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.base.messages import tr
from engine.configuring.requirements import Request
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE
from engine.orders.customers import NONE_FOUND, ORDERED_BY, SEARCH
from engine.text.money import money
from engine.text.wording import listed
from gui.controls import STRETCH, Button, label, row
from gui.dialogs import Dialog, ResultTable

if TYPE_CHECKING:
    from engine.offers.past_orders import PastOrder


_SHOWN = 4


class PastOrdersDialog(Dialog):
    """With `searchable`, whoever opens it answers each `searched` with `show_orders`."""

    searched = Signal(str)  # a customer's name, or a part of it

    def __init__(
        self,
        parent: QWidget,
        kb: KnowledgeBase,
        choices: Mapping[str, str],
        orders: Sequence["PastOrder"],
        start: Callable[["PastOrder"], object],
        searchable: bool = False,
    ) -> None:
        super().__init__(parent, tr("Start from a past order"), 1040, 560)
        self.grid = ResultTable(tr("Past orders"))
        self._kb, self._choices = kb, choices
        self.search = QLineEdit(placeholderText=tr(SEARCH), clearButtonEnabled=True)
        self.search.setAccessibleName(tr(SEARCH))
        self.none_found = label(tr(NONE_FOUND), "warning", wrap=True)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(lambda: self.searched.emit(self.search.text()))
        self.search.textChanged.connect(self._await_orders)
        self.grid.doubleClicked.connect(self.accept)
        self.start = Button(tr("Start from this order"), self.accept, role="primary")
        which = tr("closest to your choices") if choices else tr("most often placed")
        self.arrange(
            tr("Start from a past order"),
            label(
                tr("The orders {which} that today’s rules allow. Undo brings your choices back.", which=which)
                + (" " + tr("The example’s orders are synthetic.") if kb.has_synthetic_orders else ""),
                "muted",
                wrap=True,
            ),
            self.search,
            self.none_found,
            self.grid,
            row(STRETCH, Button(tr("Cancel"), self.reject), self.start),
            default=self.start,
        )
        self.search.setVisible(searchable)
        self.accepted.connect(lambda: start(self._orders[self.grid.currentIndex().row()]))
        self.finished.connect(self._pause.stop)
        self.show_orders(orders)

    def _await_orders(self) -> None:
        """Enter must not start from an order that the search is about to replace."""
        self.start.setEnabled(False)
        self._pause.start()

    def show_orders(self, orders: Sequence["PastOrder"]) -> None:
        kb, choices, self._orders = self._kb, self._choices, orders
        telling = [kb.variables[name] for name in _telling(kb, choices, orders)]
        has_customers = any(order.customers for order in orders)
        columns = [
            *[(tr(ORDERED_BY), 18)] * has_customers,
            *[(tr("Unlike your choices"), 20)] * bool(choices),
            *((each.title, 12) for each in telling),
        ]
        rows = [
            (
                *[listed(order.customers, 2)] * has_customers,
                *[_unlike(kb, order)] * bool(choices),
                *(each.spoken(order.choices.get(each.id, NOT_APPLICABLE)) for each in telling),
                f"{order.orders:,} ×",
                money(order.price.amount, kb.product.currency) + " +" * bool(order.price.on_request),
            )
            for order in orders
        ]
        self.grid.fill([*columns, (tr("Ordered"), 7), *[(tr("Price today"), 14)] * kb.is_priced], rows)
        self.grid.selectRow(0)
        self.none_found.setVisible(not orders)
        self.start.setEnabled(bool(orders))


def _telling(kb: KnowledgeBase, choices: Mapping[str, str], orders: Sequence["PastOrder"]) -> list[str]:
    """The variables that tell the orders apart best, the basic ones first."""
    kinds = {name: len({o.choices.get(name) for o in orders}) for name in kb.variables if name not in choices}
    return sorted(kinds, key=lambda n: (kinds[n] == 1, not kb.variables[n].basic, -kinds[n]))[:_SHOWN]


def _unlike(kb: KnowledgeBase, order: "PastOrder") -> str:
    phrases = (kb.phrase(name, order.choices.get(name, NOT_APPLICABLE)) for name in order.differs)
    return listed(phrases, 3) or tr("Has them all")


class RequirementsDialog(Dialog):
    """Those that were not applied come first, each with its reason."""

    def __init__(
        self, parent: QWidget, title: str, summary: str, requests: Sequence[tuple[str, Request]]
    ) -> None:
        """Each request comes with the name of its position."""
        super().__init__(parent, title, 940, 520)
        self.grid, several = ResultTable(tr("Requirements")), len(requests) > 1
        rows = [(name, each) for name, request in requests for each in request.requirements]
        rows.sort(key=lambda pair: not pair[1].reason)
        self.grid.fill(
            [
                (tr("Result"), 15),
                *[(tr("Position"), 14)] * several,
                (tr("Line"), 6),
                (tr("Requirement"), 30),
                (tr("Reason"), 52),
            ],
            [
                (
                    tr("Not applied") if r.reason else tr("Applied"),
                    *[name] * several,
                    str(r.line),
                    f"{r.name}: {r.value}",
                    r.reason,
                )
                for name, r in rows
            ],
            ["danger" if each.reason else "good" for _, each in rows],
        )
        close = Button(tr("Close"), self.accept, role="primary")
        hint = label(
            " ".join([*requests[0][1].notes, tr("Undo takes the whole import back.")]), "muted", wrap=True
        )
        self.arrange(summary, hint, self.grid, row(STRETCH, close), default=close)
