"""The working copy as the tab's views share it: edits go in, in order, and one signal comes out."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.base.errors import InputError
from engine.editing import working_copy
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.edits import Edit, ReplaceDraft
from engine.editing.working_copy import WorkingCopy
from engine.text.wording import capitalised
from gui.tasks import TaskRunner, message_for

_QUICK_SIZE = 20_000  # characters of an item that are patched between two keystrokes


@dataclass(frozen=True)
class _Wish:
    edit: Edit
    what: str
    item: Item | None
    run: Hashable
    then: Callable[[], object] | None


def indexed(draft: Draft) -> Draft:
    """For workers, so that the interface thread finds the draft's index made."""
    _ = draft.ids, draft.assembly
    return draft


class EditorSession(QObject):
    """A slow edit is made on a worker, and whatever is asked for meanwhile waits its turn."""

    replaced = Signal()  # another product
    changed = Signal()  # perhaps the draft or its file; never while edits wait
    visited = Signal(object)  # an Item, or the number of a line, that should be shown
    told = Signal(str, str)  # for the banner
    refused = Signal(str)
    component_wanted = Signal(object)  # the path of one that should be opened

    settled: Mapping[str, str] = MappingProxyType({})  # in the Configure tab, for trying formulas
    edited = Signal()  # an edit was not refused

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.copy = working_copy.empty()
        self.runner = TaskRunner(self)
        self.queries = TaskRunner(self)  # for searches, which must not hold up edits
        self.placeholders: set[Item] = set()  # ids that nobody chose, and that need not be remembered
        self._waiting: deque[_Wish | Callable[[], object]] = deque()
        self._is_working = False
        self.runner.cancelled.connect(self._give_up)
        self.queries.failed.connect(self.refused)

    @property
    def draft(self) -> Draft:
        return self.copy.draft

    @property
    def currency(self) -> str:
        return str(self.draft.field(PRODUCT, "currency") or "")

    def replace(self, copy: WorkingCopy) -> None:
        self.runner.drop("edit")
        self._waiting.clear()
        self.copy, self.placeholders, self._is_working = copy, set(), False
        self.replaced.emit()
        self.changed.emit()

    def edit(
        self,
        edit: Edit,
        what: str,
        item: Item | None = None,
        *,
        run: Hashable = None,
        slow: bool = False,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`what` follows the word Undo, which shows `item`. Of one `run`, each edit replaces the last."""
        wish = _Wish(edit, what, item, run, then)
        if slow or self._is_working or (item and self.draft.size(item) > _QUICK_SIZE):
            last = self._waiting[-1] if self._waiting else None
            if run is not None and isinstance(last, _Wish) and last.run == run:
                self._waiting.pop()
            self._waiting.append(wish)
            self._go_on()
            return
        try:
            self._take(wish, edit.applied(self.draft))
        except InputError as error:
            self.refuse(error)
        self.changed.emit()

    def refuse(self, error: Exception) -> None:
        text = message_for(error)
        is_placed = isinstance(error, InputError) and error.file
        self.refused.emit(text if is_placed else capitalised(text))

    def afterwards(self, call: Callable[[], object]) -> None:
        """Once the edits that were asked for so far are made."""
        if self._is_working:
            self._waiting.append(call)
        else:
            call()

    def settle(self) -> None:
        """Waits for those edits, for a question that needs an answer at once."""
        self.runner.wait(lambda: not self._is_working)

    def _go_on(self) -> None:
        while self._waiting and not self._is_working:
            if isinstance(wish := self._waiting.popleft(), _Wish):
                self._start(wish)
            else:
                wish()

    def _start(self, wish: _Wish) -> None:
        def finish(outcome: Callable[[], object]) -> None:
            outcome()
            self._is_working = False
            self._go_on()
            if not self._is_working:
                self.changed.emit()

        self._is_working, draft = True, self.draft
        self.runner.run(
            lambda _: indexed(wish.edit.applied(draft)),
            lambda made: finish(partial(self._take, wish, made)),
            failed=lambda error: finish(partial(self.refuse, error)),
            key="edit",
        )

    def _give_up(self) -> None:
        self.runner.drop("edit")
        self._waiting.clear()
        self._is_working = False
        self.changed.emit()

    def _take(self, wish: _Wish, draft: Draft) -> None:
        self.copy.apply(ReplaceDraft(draft), wish.what, wish.item, wish.run)
        self.edited.emit()
        if wish.then:
            wish.then()

    def undo(self) -> None:
        self.afterwards(lambda: self._stepped(self.copy.undo().item if self.copy.done else None))

    def redo(self) -> None:
        self.afterwards(lambda: self._stepped(self.copy.redo().item if self.copy.undone else None))

    def _stepped(self, item: Item | None) -> None:
        self.changed.emit()
        if item in self.draft.places:
            self.visited.emit(item)

    def own_undo(self, field: QWidget, *, once_finished: bool = False) -> None:
        """Ctrl+Z in the field is the draft's undo, unless it holds text that counts only `once_finished`."""
        field.setProperty("once_finished", once_finished)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.afterwards(self.copy.end_run)
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if watched.property("once_finished") and watched.property("modified"):
                return False
            for key, step in (
                (QKeySequence.StandardKey.Undo, self.undo),
                (QKeySequence.StandardKey.Redo, self.redo),
            ):
                if event.matches(key):
                    step()
                    return True
        return False
