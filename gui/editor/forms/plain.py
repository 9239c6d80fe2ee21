"""The forms of the product itself, of a group and of a test case."""

from functools import partial
from typing import Any

from PySide6.QtGui import QGuiApplication

from engine.editing import values
from engine.editing.draft import PRODUCT
from engine.editing.edits import Set
from engine.editing.if_then import Clause, Junction, Verb
from engine.editing.price_lists import PriceList, PriceTable
from engine.tables.importing import Reading
from engine.tables.rows import Pasted, TableSource
from engine.text.wording import counted
from gui.controls import STRETCH, Button, DropList, column, label, panel, row, titled
from gui.editor.forms.clauses import ClauseList
from gui.editor.forms.form import Form, Link, evenly
from gui.editor.forms.usage import UsedIn
from gui.editor.session import EditorSession
from gui.editor.starting import ask_for_table
from gui.importing.dialog import ImportDialog

_PRICE_LIST = "Set many prices at once, by part number or by variable and value. You see the changes first."


class ProductForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.title, self.description = self.text("name"), self.text("description")
        self.currency, self.base_price = self.text("currency", "EUR, USD, …"), self.number("base_price")
        self.history, self.model = self.text("history", "None"), self.text("model", "None")
        self.paste = Button("Paste a price list", self._paste)
        self.load = Button("Import a price list…", self._ask_for_file, icon="folder")
        top = evenly(
            titled("Product name", self.title),
            titled("Currency", self.currency),
            titled("Base price", self.base_price),
        )
        top.setStretch(0, 2)
        prices = column(
            label("Prices", "heading"),
            label(_PRICE_LIST, "muted", wrap=True),
            row(self.paste, self.load, STRETCH),
            margin=12,
        )
        self.arrange(
            top,
            titled("Description", self.description),
            evenly(titled("Order history", self.history), titled("Recommender", self.model)),
            label(
                "Both are files, named from this file's folder. The Recommender page sets them.",
                "muted",
                wrap=True,
            ),
            panel(prices, "well"),
            STRETCH,
        )

    def _paste(self) -> None:
        self.import_prices(Pasted(QGuiApplication.clipboard().text()))

    def _ask_for_file(self) -> None:
        if path := ask_for_table(self, "Import a price list"):
            self.import_prices(path)

    def import_prices(self, source: TableSource) -> None:
        def take(reading: Reading[PriceList]) -> None:
            prices = reading.taken()
            told = partial(self.session.told.emit, f"Set {counted(len(prices.changes), 'price')}.", "good")
            self.session.edit(prices, "the price list", PRODUCT, slow=True, then=told)

        self.session.afterwards(
            lambda: ImportDialog(self, PriceTable(self.session.draft), source, take).open()
        )


class GroupForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.label, self.help = self.text("label"), self.text("help", "Shown to whoever configures")
        self.outer = self.reference("parent", "groups", "None")
        self.owner = self.reference("owner", "variables", "Always")
        self.least, self.most = self.number("least", "0"), self.number("most", "Any number")
        self.used_in = UsedIn(session)
        limits = column(
            label("Limits on its yes/no variables", "heading"),
            evenly(
                titled("Offered only with", self.owner),
                titled("At least this many", self.least),
                titled("At most this many", self.most),
            ),
            margin=12,
        )
        self.arrange(
            evenly(self.named(), titled("Label", self.label), titled("Inside the group", self.outer)),
            titled("Help", self.help),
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
        self.sentence = self.text("text", "What this test guards")
        self.expect = DropList("The choices must be", ["Possible", "Impossible"])
        self.choices, self.forces = (
            self._pairs("choices", "Choices"),
            self._pairs("forces", "They must force"),
        )
        self.arrange(
            evenly(self.named(), titled("The choices must be", self.expect)),
            titled("Sentence", self.sentence),
            panel(column(self.choices, self.forces, spacing=10, margin=12), "well"),
            STRETCH,
        )
        self.expect.activated.connect(self._expect)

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
        self.session.edit(Set({self.item: keys}), f"the change to {self.item}", self.item)
