"""The configuration behind the Configure tab. The configurator works on the runner; views read the state."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.base.messages import tr
from engine.base.progress import Progress
from engine.configuring.outline import Outline
from engine.configuring.state import State
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

T = TypeVar("T")

Failed = Callable[[Exception], object]


class Session(QObject):
    changed = Signal()
    replaced = Signal()
    begun = Signal()  # before `replaced`, if the new configuration does not go on from the old
    told = Signal(str, str)  # a text, and its kind for the banner

    offered = Signal(str, object)  # a warning, and the title and function of what to do about it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.runner.failed.connect(lambda text: self.told.emit(text, "error"))
        self.configurator: Configurator | None = None
        self.outline: Outline | None = None
        self.state: State | None = None
        self._questions: set[str] = set()
        # What is asked for while another configurator is being made is meant for that one.
        self._held: list[Callable[[], object]] | None = None
        self.runner.busy_changed.connect(self._release, Qt.ConnectionType.QueuedConnection)

    def replace(
        self,
        make: "Callable[[Progress], Configurator]",
        done: Callable[[], object] | None = None,
        failed: Failed | None = None,
        *,
        goes_on: bool = False,
        first: Callable[[], object] | None = None,
    ) -> None:
        """`first` is called when the new configurator takes over, before any view hears of it."""
        old = self.configurator

        def work(progress: Progress) -> "tuple[Configurator, Outline, State]":
            with old.undone_if_cancelled() if old else nullcontext():  # `make` may reuse it
                configurator = make(progress)
                configurator.watch(progress)
                progress.report(tr("Finding what is possible"))
                _ = (
                    configurator.kb.is_priced
                )  # cached here, or the interface thread would visit every variable
                return configurator, Outline(configurator.kb), State.of(configurator)

        def take_over(made: "tuple[Configurator, Outline, State]") -> None:
            self._drop_questions()
            self.configurator, self.outline, self.state = made
            held, self._held = self._held or [], None
            if first:
                first()
            elif not goes_on:
                self.begun.emit()
            self.replaced.emit()
            self.changed.emit()
            if done:
                done()
            for wish in held:
                wish()

        self._drop_questions()
        self._held = self._held or []
        self.runner.run(work, take_over, failed=failed, key="replace")

    def _release(self) -> None:
        """After a replacement that failed or was cancelled, the old configurator takes what was held."""
        if not self.runner.busy:
            held, self._held = self._held or [], None
            for wish in held:
                wish()

    def change(
        self,
        act: "Callable[[Configurator], T]",
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Cancelling takes the change back, so that the state shown is always the configurator's."""
        if self._held is not None:
            self._held.append(partial(self.change, act, done, failed))
            return
        if (configurator := self.configurator) is None:
            return

        def work(progress: Progress) -> tuple[T, State]:
            configurator.watch(progress)
            with configurator.undone_if_cancelled():
                return act(configurator), State.of(configurator)

        def show(outcome: tuple[T, State]) -> None:
            if configurator is self.configurator:
                self.state = outcome[1]
                self.changed.emit()
                if done:
                    done(outcome[0])

        self._drop_questions()
        self.runner.run(work, show, failed=failed)

    def ask(
        self,
        question: "Callable[[Configurator], T]",
        done: Callable[[T], object],
        key: str = "",
        failed: Failed | None = None,
    ) -> None:
        """A question with a `key` gives way to a newer one with that key, and to any change."""
        if self._held is not None and not key:
            self._held.append(partial(self.ask, question, done, key, failed))
            return
        if (configurator := self.configurator) is None:
            return

        def work(progress: Progress) -> T:
            configurator.watch(progress)
            return question(configurator)

        self._questions |= {key} - {""}
        self.runner.run(work, done, failed=failed, key=key)

    def after_changes(self, then: Callable[[], object]) -> None:
        """Calls it once the changes that were asked for so far are made."""
        if self.configurator is None and self._held is None:
            then()
        else:
            self.ask(bool, lambda _: then())

    def settle(self) -> None:
        """Waits for changes and saves, for a question that needs an answer at once. Not for an opening."""
        self._drop_questions()
        self.runner.wait(lambda: self._held is not None or self.runner.is_running("replace"))

    def _drop_questions(self) -> None:
        for key in self._questions:
            self.runner.drop(key)
