"""The import preview: how a table was read, what is still unclear, and what importing it will change."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Generic

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from engine.base.errors import Ambiguous, InputError
from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.tables.importing import ImportEffects, Reading, T, TableKind, read_table
from engine.tables.options import AS_FOUND, ENCODINGS, IGNORED, NO_HEADER, TableOptions
from engine.tables.rows import WORKBOOKS, TableSource
from engine.text.wording import capitalised, shortened
from gui.controls import (
    STRETCH,
    Banner,
    BusyBar,
    Button,
    DropList,
    caption,
    column,
    label,
    panel,
    row,
    titled,
)
from gui.dialogs import Dialog, ResultTable
from gui.importing.rows import RowsView
from gui.tasks import TaskRunner

_MARKS = {"": later("As the cells show"), ".": later("Point: 1,250.50"), ",": later("Comma: 1.250,50")}
_MOST_ANSWERS = 5  # as buttons; any answer can be given in the drop-downs


class ImportDialog(Dialog, Generic[T]):
    """`take` gets the reading once the user has agreed to it. Until then, nothing changes.

    A kind of table that asks questions of its own extends `answer_title` and `answer`.
    """

    def __init__(
        self,
        parent: QWidget,
        kind: TableKind[T],
        source: TableSource,
        take: Callable[[Reading[T]], object],
        options: TableOptions = AS_FOUND,
        *,
        without_role: str = later("Not read"),
    ) -> None:
        name = source.name if isinstance(source, Path) else tr("Pasted cells")
        super().__init__(parent, name, 980, 660)
        self._kind, self._source, self._options = kind, source, options
        self._without_role = without_role
        self.reading: Reading[T] | None = None
        self.runner = TaskRunner(self)
        self.sheet, self.encoding = DropList(tr("Sheet"), []), DropList(tr("Encoding"), [])
        self.header, self.mark = DropList(tr("Header row"), []), DropList(tr("Decimal mark"), [])
        self.rows, self.changes, self.problem = RowsView(), ResultTable(tr("What will change")), Banner()
        self.summary, self.notes = label(tr("Reading…"), "heading"), label(role="muted", wrap=True)
        self.answers: list[Button] = []
        self._answer_row = row(STRETCH)
        self.ok = Button(tr("Import"), self.accept, role="primary")
        self._arrange(shortened(name, 60))
        self.sheet.activated.connect(self._use_sheet)
        self.encoding.activated.connect(lambda: self._use(encoding=self.encoding.currentData(), roles={}))
        self.header.activated.connect(lambda: self._use(header_row=self.header.currentData(), roles={}))
        self.mark.activated.connect(lambda: self._use(decimal_mark=self.mark.currentData()))
        self.rows.role_chosen.connect(self.give_role)
        self.runner.failed.connect(self.problem.error)
        self.runner.cancelled.connect(self.reject)
        self.finished.connect(self.runner.abandon)
        self.accepted.connect(lambda: self.reading and take(self.reading))
        self.read()

    def _arrange(self, name: str) -> None:
        self._settings = {
            box: titled(box.accessibleName(), box)
            for box in (self.sheet, self.encoding, self.header, self.mark)
        }
        for box, holder in self._settings.items():
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            holder.setFixedWidth(380 if box is self.header else 220)
        outcome = column(self.problem, self._answer_row, self.summary, self.notes, self.changes, spacing=6)
        outcome.setStretchFactor(self.changes, 1)
        outcome.addStretch()
        # The lower half keeps its size, so that the rows stay put whatever it has to say.
        halves = panel(column(self.rows), ""), panel(outcome, "")
        for half in halves:
            half.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        buttons = row(BusyBar(self.runner), STRETCH, Button(tr("Cancel"), self.reject), self.ok)
        self.arrange(
            tr("Import {name}", name=name),
            row(*self._settings.values(), STRETCH, spacing=12),
            *halves,
            buttons,
            default=self.ok,
        )
        self.ok.setFocus()

    def give_role(self, name: str, role: str) -> None:
        """A role that only one column can have is taken from the others."""
        shown = self.reading.roles if self.reading and self._kind.is_unique(role) else {}
        freed = {other: IGNORED for other, held in shown.items() if held == role}
        self._use(roles={**self._options.roles, **freed, name: role})

    def _use_sheet(self) -> None:
        self._use(sheet=self.sheet.currentData(), header_row=None, roles={})

    def _use(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self.read()

    def answer_title(self, question: Ambiguous, candidate: str) -> str:
        """The text of the button that gives this answer."""
        titles = {"decimal_mark": tr(_MARKS.get(candidate, "")), "on_request": tr("Yes, it means on request")}
        return titles.get(question.setting) or tr("Take “{candidate}”", candidate=shortened(candidate, 24))

    def answer(self, question: Ambiguous, candidate: str) -> None:
        self._options = self._options.answered(question, candidate)
        self.read()

    def read(self) -> None:
        """Reads the table with the settings and answers so far, and shows the outcome."""
        kind, source, options, earlier = self._kind, self._source, self._options, self.reading

        def work(progress: Progress) -> tuple[Reading[T], ImportEffects | None, Mapping[str, str]]:
            progress.report(tr("Reading"))
            reading = read_table(kind, source, options, earlier)
            effects = None if reading.problem else kind.effects(reading.taken())
            return reading, effects, {} if earlier else kind.role_titles()

        self.ok.setEnabled(False)
        self.runner.run(work, lambda found: self._show(*found), key="read")

    def _show(self, reading: Reading[T], effects: ImportEffects | None, roles: Mapping[str, str]) -> None:
        self.reading = reading
        if roles:
            self.rows.offer(roles, tr(self._without_role))
        self.rows.show_reading(reading)
        self._show_settings(reading)
        self._show_problem(reading.problem)
        for part in (self.summary, self.changes):
            part.setVisible(effects is not None)
        self.notes.setText(" ".join(effects.notes)[:700] if effects else "")
        self.notes.setVisible(bool(self.notes.text()))
        if effects:
            self.summary.setText(effects.summary)
            tones = ["warning" * (n in effects.doubtful) for n in range(len(effects.rows))]
            shares = [
                max((min(len(row[p]), 60) for row in effects.rows[:200]), default=0) + 12
                for p in range(len(effects.titles))
            ]
            self.changes.fill(list(zip(effects.titles, shares, strict=True)), effects.rows, tones)
        self.ok.setEnabled(effects is not None)

    def _show_settings(self, reading: Reading[T]) -> None:
        sheet, options = reading.sheet, reading.options
        is_text = isinstance(self._source, Path) and self._source.suffix.lower() not in WORKBOOKS
        lines = {
            line: tr("Line {line}: {names}", line=line, names=shortened(", ".join(filter(None, cells)), 40))
            for line, cells in reading.sample
        }
        choices: dict[DropList, tuple[Mapping[Any, str], object]] = {
            self.sheet: (
                {name: name for name in reading.sheets},
                sheet.name if sheet is not None else options.sheet,
            ),
            self.encoding: (
                {key: tr(title) for key, title in ENCODINGS.items() if is_text},
                options.encoding or (sheet is not None and sheet.encoding),
            ),
            self.header: (
                {NO_HEADER: tr("None"), **lines},
                options.header_row if sheet is None else sheet.header_row,
            ),
            self.mark: ({key: tr(title) for key, title in _MARKS.items()}, options.decimal_mark),
        }
        for box, (titles, current) in choices.items():
            box.clear()
            for key, title in titles.items():
                box.addItem(title, key)
            box.setCurrentIndex(list(titles).index(current) if current in titles else -1)
            self._settings[box].setVisible(bool(titles))

    def _show_problem(self, problem: InputError | None) -> None:
        for button in self.answers:
            button.hide()
            button.deleteLater()
        self.answers = []
        if problem is None:
            self.problem.clear()
            return
        text = str(InputError(problem.cause, line=problem.line, place=problem.place, mend=problem.mend))
        self.problem.say(capitalised(text), "warning" if isinstance(problem, Ambiguous) else "error")
        for candidate in problem.candidates[:_MOST_ANSWERS] if isinstance(problem, Ambiguous) else ():
            assert isinstance(problem, Ambiguous)
            title = caption(self.answer_title(problem, candidate))
            self.answers.append(Button(title, partial(self.answer, problem, candidate)))
            self._answer_row.insertWidget(len(self.answers) - 1, self.answers[-1])
