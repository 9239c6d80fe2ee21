"""The forms of the product itself, of a group and of a test case."""

from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication

from engine.base.messages import later, plural, tr
from engine.editing import values
from engine.editing.draft import PRODUCT
from engine.editing.edits import Set
from engine.editing.if_then import Clause, Junction, Verb
from engine.editing.price_lists import PriceList, PriceTable
from engine.tables.importing import Reading
from engine.tables.rows import Pasted, TableSource
from gui.controls import STRETCH, Button, DropList, column, label, panel, row, titled
from gui.editor.forms.clauses import ClauseList
from gui.editor.forms.form import Form, Link, evenly
from gui.editor.forms.picking import Picker
from gui.editor.forms.usage import UsedIn
from gui.editor.forms.variable import Numbers
from gui.editor.session import EditorSession
from gui.editor.starting import ask_for_table
from gui.importing.dialog import ImportDialog

_PRICE_LIST = later(
    "Set many prices at once, by part number or by variable and value. You see the changes first."
)


class ProductForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.title, self.description = self.text("name"), self.text("description")
        self.currency, self.base_price = self.text("currency", "EUR, USD, …"), self.number("base_price")
        self.history, self.model = self.text("history", tr("None")), self.text("model", tr("None"))
        self.paste = Button(tr("Paste a price list"), self._paste)
        self.load = Button(tr("Import a price list…"), self._ask_for_file, icon="folder")
        top = evenly(
            titled(tr("Product name"), self.title),
            titled(tr("Currency"), self.currency),
            titled(tr("Base price"), self.base_price),
        )
        top.setStretch(0, 2)
        prices = column(
            label(tr("Prices"), "heading"),
            label(tr(_PRICE_LIST), "muted", wrap=True),
            row(self.paste, self.load, STRETCH),
            margin=12,
        )
        self.arrange(
            top,
            titled(tr("Description"), self.description),
            titled(tr("Picture"), self.text("image", tr("None"))),
            evenly(titled(tr("Order history"), self.history), titled(tr("Recommender"), self.model)),
            label(
                tr("Both are files, named from this file's folder. The Recommender page sets them."),
                "muted",
                wrap=True,
            ),
            panel(prices, "well"),
            STRETCH,
        )

    def _paste(self) -> None:
        self.import_prices(Pasted(QGuiApplication.clipboard().text()))

    def _ask_for_file(self) -> None:
        if path := ask_for_table(self, tr("Import a price list")):
            self.import_prices(path)

    def import_prices(self, source: TableSource) -> None:
        def take(reading: Reading[PriceList]) -> None:
            prices = reading.taken()
            told = partial(
                self.session.told.emit,
                plural("Set {count:,} price.", "Set {count:,} prices.", len(prices.changes)),
                "good",
            )
            self.session.edit(prices, tr("the price list"), PRODUCT, slow=True, then=told)

        self.session.afterwards(
            lambda: ImportDialog(self, PriceTable(self.session.draft), source, take).open()
        )


class GroupForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.label, self.help = self.text("label"), self.text("help", tr("Shown to whoever configures"))
        self.outer = self.reference("parent", "groups", tr("None"))
        self.owner = self.reference("owner", "variables", tr("Always"))
        self.least, self.most = self.number("least", "0"), self.number("most", tr("Any number"))
        self.used_in = UsedIn(session)
        limits = column(
            label(tr("Limits on its yes/no variables"), "heading"),
            evenly(
                titled(tr("Offered only with"), self.owner),
                titled(tr("At least this many"), self.least),
                titled(tr("At most this many"), self.most),
            ),
            margin=12,
        )
        self.arrange(
            evenly(self.named(), titled(tr("Label"), self.label), titled(tr("Inside the group"), self.outer)),
            evenly(titled(tr("Help"), self.help), titled(tr("Picture"), self.text("image", tr("None")))),
            self.flag("hidden", tr("Hidden"), tr("Never shown to a customer")),
            panel(limits, "well"),
            self.used_in,
            STRETCH,
        )

    def show_keys(self, keys: dict[str, Any]) -> None:
        self.label.setPlaceholderText(self.item.id)
        self.used_in.look_for(self.item)


class CaseForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.sentence = self.text("text", tr("What this test guards"))
        self.expect = DropList(tr("The choices must be"), [tr("Possible"), tr("Impossible")])
        self.choices, self.forces = (
            self._pairs("choices", tr("Choices")),
            self._pairs("forces", tr("They must force")),
        )
        self.computed = Numbers(self, "computed", {})
        self.stated = Picker(tr("Computed values"), lambda: session.draft.ids["computed"], tr("Add"))
        self.stated.picked.connect(self._state_computed)
        self.arrange(
            evenly(self.named(), titled(tr("The choices must be"), self.expect)),
            evenly(titled(tr("Sentence"), self.sentence), titled(tr("They must cost"), self.number("price"))),
            panel(column(self.choices, self.forces, spacing=10, margin=12), "well"),
            row(titled(tr("Computed values"), self.stated), self.computed, STRETCH, spacing=12),
            STRETCH,
        )
        self.expect.activated.connect(self._expect)

    def _state_computed(self) -> None:
        if (name := self.stated.text().strip()) in self.session.draft.ids["computed"]:
            self.stated.clear()
            self.computed.field(name).setFocus()

    def _pairs(self, key: str, title: str) -> ClauseList:
        def show(pairs: object) -> None:
            given = pairs.items() if isinstance(pairs, dict) else ()
            lines.show_clauses(Junction(tuple(Clause(n, Verb.IS, (values.value_id(v),)) for n, v in given)))

        lines, link = ClauseList(self.session, title, joins=False), Link(self, key, show)
        lines.changed.connect(
            lambda found: link.write({c.variable: c.values[0] for c in found.items} or None)
        )
        return lines

    def show_keys(self, keys: dict[str, Any]) -> None:
        is_impossible = keys.get("expect") == "impossible"
        self.expect.setCurrentIndex(is_impossible)
        self.forces.setVisible(not is_impossible or "forces" in keys)

    def _expect(self, is_impossible: int) -> None:
        keys = {"expect": "impossible", "forces": None} if is_impossible else {"expect": "possible"}
        self.session.edit(Set({self.item: keys}), tr("the change to {item}", item=self.item), self.item)
