"""The Offer tab: the positions and free lines, and what they come to."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu

from engine.base.messages import tr
from engine.offers.document import OfferDocument
from engine.offers.items import FreeLine, Position
from engine.offers.languages import QUOTE_LANGUAGES
from engine.offers.worksheet import ItemRow, Worksheet, offer_title, worksheet
from engine.text.wording import capitalised, shortened
from gui.controls import (
    STRETCH,
    Banner,
    BusyBar,
    Button,
    ShortLabel,
    action,
    caption,
    column,
    label,
    panel,
    row,
)
from gui.fields import commit_all
from gui.notices import Notices
from gui.quoting.forms import Sums
from gui.quoting.item_form import ItemForm
from gui.quoting.listing import Cell, Heading, Listing
from gui.quoting.office import Office, menu_button
from gui.tab import Tab
from gui.tasks import TaskRunner


def _cell(item: ItemRow, column: int) -> Cell:
    return Cell(
        item.cells[column],
        "muted" if item.is_alternative else "text",
        "warning" if item.needs_work else "muted",
    )


class OfferTab(Tab):
    def __init__(self, office: Office) -> None:
        super().__init__()
        self._office, self._filing, self._positions = office, office.filing, office.positions
        self.runner, self.banner = TaskRunner(self), Banner()
        self._key = 0  # the item that is picked, or is to be
        self._title, self.status = label(role="title"), ShortLabel("muted")
        headings = [
            Heading(tr("Pos."), 48),
            Heading(tr("Description")),
            *(
                Heading(title, width, True)
                for title, width in (
                    (tr("Quantity"), 76),
                    (tr("Unit price"), 130),
                    (tr("Discount"), 104),
                    (tr("Amount"), 150),
                )
            ),
        ]
        self.items = Listing(tr("Positions"), headings, _cell, lines=2)
        self.form, self.sums, self.notices = ItemForm(self._filing), Sums(), label(role="warning", wrap=True)
        self.promised = QCheckBox(tr("Keep the promised prices"))
        self._make_actions()
        self._arrange()

        Notices(self._table, self.banner, BusyBar(office.session.runner))
        office.session.told.connect(lambda text, kind: self.banner.say(text * self.isVisible(), kind))
        self.runner.failed.connect(self.banner.error)
        self._filing.changed.connect(self._follow)
        self.items.picked.connect(self._pick)
        self.items.opened.connect(self._open_item)
        self.promised.clicked.connect(self._hold_prices)

    def _make_actions(self) -> None:
        keys, edit = QKeySequence.StandardKey, self._positions.edit
        self.file_actions = self._office.file_actions
        self._history = [
            action(self, tr("&Undo"), partial(edit, OfferDocument.undo), keys.Undo),
            action(self, tr("&Redo"), partial(edit, OfferDocument.redo), "Ctrl+Shift+Z", "Ctrl+Y"),
        ]
        remove = action(self, tr("Re&move"), self._remove, keys.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # never while a field has the focus
        self.items.addAction(remove)
        self.edit_actions = [
            *self._history,
            action(self, tr("Add a &free line"), self._add_line, "Ctrl+Shift+L"),
            action(self, tr("&Configure"), self._open_item),
            action(self, tr("&Duplicate"), self._duplicate, "Ctrl+D"),
            action(self, tr("Move u&p"), partial(self._move, -1), "Alt+Up"),
            action(self, tr("Move do&wn"), partial(self._move, 1), "Alt+Down"),
            remove,
        ]

    def _arrange(self) -> None:
        office = self._office
        self.undo = Button(
            "", self._history[0].trigger, icon="undo", role="flat", hint=tr("Undo"), keys="Ctrl+Z"
        )
        self.redo = Button(
            "", self._history[1].trigger, icon="redo", role="flat", hint=tr("Redo"), keys="Ctrl+Shift+Z"
        )
        self.details = Button(tr("Customer and terms…"), office.edit_terms, keys="Ctrl+I")
        self.save = Button(tr("Save"), self._once_typed(self._filing.save), icon="save", keys="Ctrl+S")
        self.export = Button(
            tr("Export quote…"), self._once_typed(office.sending.export), role="primary", keys="Ctrl+E"
        )
        buttons = (
            self.undo,
            self.redo,
            self.details,
            menu_button(tr("Mark as"), office.statuses),
            menu_button(tr("More"), office.menu),
            self.save,
            self.export,
        )
        header = row(self._title, self.status, *buttons)
        header.setStretch(1, 1)

        self.products = QMenu(self)
        self.products.aboutToShow.connect(self._list_products)
        self.add_line = Button(
            tr("Add a free line"), self._add_line, hint=tr("Such as freight or installation")
        )
        self.configure = Button(tr("Configure"), self._open_item, hint=tr("Change its options (Enter)"))
        self.duplicate = Button(
            "", self._duplicate, icon="copy", role="flat", hint=tr("Duplicate"), keys="Ctrl+D"
        )
        self.up = Button(
            "", partial(self._move, -1), icon="up", role="flat", hint=tr("Move up"), keys="Alt+Up"
        )
        self.down = Button(
            "", partial(self._move, 1), icon="down", role="flat", hint=tr("Move down"), keys="Alt+Down"
        )
        self.remove = Button("", self._remove, icon="trash", role="flat", hint=tr("Remove"), keys="Del")
        adding = menu_button(tr("Add a position"), self.products)
        tools = row(
            adding, self.add_line, STRETCH, self.configure, self.duplicate, self.up, self.down, self.remove
        )
        foot = row(column(self.promised, self.notices, STRETCH), self.sums, margin=14, spacing=24)
        foot.setStretch(0, 1)
        self._table = panel(column(self.items), "")  # notices float over it, and leave the total in sight
        left = column(tools, self._table, panel(foot), spacing=10)
        left.setStretch(1, 1)
        side = panel(column(self.form, margin=1))
        side.setFixedWidth(340)
        self.setLayout(column(header, row(left, side, spacing=10), spacing=10, margin=12))

    def _once_typed(self, act: Callable[[], object]) -> Callable[[], object]:
        """Nothing is saved or sent while a field holds a number that was refused."""
        return lambda: commit_all(self.form) and act()

    def _list_products(self) -> None:
        self.products.clear()
        for each in self._positions.products:
            self.products.addAction(
                action(self.products, caption(each.kb.title), partial(self._positions.add, each))
            )
        self.products.addSeparator()
        self.products.addAction(
            action(self.products, tr("Of another product…"), self._positions.ask_for_product)
        )
        self.products.addAction(self._office.import_request)

    def pick(self, key: int) -> None:
        self._key = key
        self._follow()
        self.items.setFocus()

    def _open_item(self) -> None:
        if isinstance(self._filing.offer.item(self._key), Position):
            self._positions.configure(self._key)
        else:
            self.form.title.setFocus()

    def _add_line(self) -> None:
        document = self._filing.document
        self._key = document.add([FreeLine(title=tr("Free line"))])[0]
        self._filing.refresh()
        self.form.show_item(self._key, {})
        self.form.title.setFocus()
        self.form.title.selectAll()

    def _duplicate(self) -> None:
        def duplicate(document: OfferDocument) -> None:
            self._key = next(iter(document.duplicate(key)), key)

        key = self._key
        self.items.setFocus()
        self._positions.edit(duplicate)

    def _move(self, steps: int) -> None:
        self._filing.edit(lambda document: document.move(self._key, steps))

    def _remove(self) -> None:
        key = self._key
        self._positions.edit(lambda document: document.edit(document.offer.without(key)))

    def _hold_prices(self, holds: bool) -> None:
        self._filing.edit(lambda document: document.edit(replace(document.offer, holds_prices=holds)))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.banner.clear()
            self._key = self._filing.document.current or self._key
            self.items.setFocus()
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        document, offer = self._filing.document, self._filing.offer
        self._title.setText(shortened(offer_title(document), 34))
        words = (
            capitalised(tr(offer.status)),
            QUOTE_LANGUAGES[offer.language],
            tr("unsaved") * document.is_unsaved,
        )
        self.status.setText(" · ".join(filter(None, words)))
        self.undo.setEnabled(document.can_undo)
        self.redo.setEnabled(document.can_redo)
        for button in (self.save, self.export):
            button.setEnabled(bool(offer.items))
        self.promised.setVisible(any(each.promise for each in offer.positions))
        self.promised.setChecked(offer.holds_prices)
        self.runner.run(lambda _: worksheet(offer), self._show, key="worksheet")

    def _show(self, sheet: Worksheet) -> None:
        keys = [each.key for each in sheet.rows]
        self.items.fill(
            sheet.rows, keys.index(self._key) if self._key in keys else self.items.currentIndex().row()
        )
        self.sums.show_sums(sheet.sums)
        self.notices.setText("\n".join(sheet.notices) if keys else tr("This offer is empty. Add a position."))

    def _pick(self) -> None:
        item, place = self.items.current, self.items.currentIndex().row()
        self._key = item.key if item else 0
        self.form.show_item(self._key, item.on_request if item else {})
        self.configure.setEnabled(isinstance(self._filing.offer.item(self._key), Position))
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(self.items.cells.rows) - 1)
        for button in (self.duplicate, self.remove):
            button.setEnabled(item is not None)
