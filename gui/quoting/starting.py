"""Two ways to start: from a past order, and from a customer's requirements."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.base.wording import listed
from engine.knowledge.knowledge_base import KnowledgeBase
from gui.controls import STRETCH, Button, label, row
from gui.quoting.dialogs import Dialog, Grid

if TYPE_CHECKING:
    from engine.configuring.quoting.past_orders import PastOrder
    from engine.configuring.quoting.requirements import Imported

_SHOWN = 7


class PastOrdersDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        kb: KnowledgeBase,
        choices: Mapping[str, str],
        orders: Sequence["PastOrder"],
        start: Callable[["PastOrder"], object],
    ) -> None:
        super().__init__(parent, "Start from a past order", 940, 600)
        self.grid = Grid("Past orders")
        telling = _telling(kb, choices, orders)
        rows = [
            (
                f"{len(choices) - len(order.differs)} of {len(choices)}" if choices else "–",
                _described(kb, order, telling),
                f"{order.orders:,} ×",
                order.quote.total_text,
            )
            for order in orders
        ]
        columns = [("Your choices", 11), ("What sets it apart", 60), ("Ordered", 9), ("Total today", 20)]
        self.grid.fill(columns[: 3 + kb.is_priced], rows)
        self.grid.selectRow(0)
        self.grid.doubleClicked.connect(self.accept)
        self.start = Button("Start from this order", self.accept, role="primary")
        which = "closest to your choices" if choices else "most often placed"
        self.arrange(
            "Start from a past order",
            label(
                f"The orders {which} that today’s rules allow. Undo brings your choices back.",
                "muted",
                wrap=True,
            ),
            self.grid,
            row(STRETCH, Button("Cancel", self.reject), self.start),
            default=self.start,
        )
        self.accepted.connect(lambda: start(orders[self.grid.currentIndex().row()]))


def _telling(kb: KnowledgeBase, choices: Mapping[str, str], orders: Sequence["PastOrder"]) -> list[str]:
    """The variables in which the orders differ from each other, the basic ones first."""
    varying = [n for n in kb.variables if n not in choices and len({o.choices.get(n) for o in orders}) > 1]
    return sorted(varying or kb.variables, key=lambda name: not kb.variables[name].basic)[:_SHOWN]


def _described(kb: KnowledgeBase, order: "PastOrder", telling: list[str]) -> str:
    def phrases(names: Sequence[str]) -> list[str]:
        return [kb.phrase(name, order.choices[name]) for name in names if name in order.choices]

    unlike = phrases(order.differs)
    return " · ".join(phrases(telling)) + (f"\nUnlike yours: {listed(unlike, 4)}" if unlike else "")


class RequirementsDialog(Dialog):
    """Those that were not applied come first, each with its reason."""

    def __init__(self, parent: QWidget, title: str, imported: "Imported") -> None:
        super().__init__(parent, title, 900, 520)
        self.grid = Grid("Requirements")
        rows = sorted(imported.requirements, key=lambda each: not each.reason)
        self.grid.fill(
            [("Result", 12), ("Line", 6), ("Requirement", 30), ("Reason", 52)],
            [
                ("Not applied" if r.reason else "Applied", str(r.line), f"{r.name}: {r.value}", r.reason)
                for r in rows
            ],
            ["danger" if each.reason else "good" for each in rows],
        )
        close = Button("Close", self.accept, role="primary")
        hint = label(" ".join([*imported.notes, "Undo takes the whole import back."]), "muted", wrap=True)
        self.arrange(imported.summary, hint, self.grid, row(STRETCH, close), default=close)
