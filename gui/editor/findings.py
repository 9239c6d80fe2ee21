"""The errors and findings of the checks, and the reason for the chosen one."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.configuring.reasons import Reason
from engine.editing.checking import Checked, place_of
from engine.editing.diagnosing import Blame, Fault, Finding, lead_in
from engine.editing.draft import Item, Mistake, source_of
from engine.editing.edits import Set
from engine.text.wording import capitalised
from gui import theme
from gui.controls import Button, ShortLabel, column, label, panel, row
from gui.editor.checks import Checks
from gui.editor.lists import PaintedList, write
from gui.editor.notes import Notes, Paragraph, scrolling
from gui.editor.session import EditorSession
from gui.tasks import TaskRunner

_Entry = Mistake | Finding
_MOST_REASONS = 40
_ROWS = 4


def _tone(entry: _Entry) -> str:
    if isinstance(entry, Mistake) or entry.fault in (Fault.VOID, Fault.FAILING_TEST, Fault.UNSOUND):
        return "danger"
    return "muted" if entry.fault is Fault.REDUNDANT else "warning"


def _words(entry: _Entry) -> tuple[str, str]:
    if isinstance(entry, Finding):
        return tr(entry.fault), entry.sentence
    text = str(InputError(entry.error.cause, mend=entry.error.mend))
    if entry.item:
        return tr("Error in {item}", item=entry.item), capitalised(text)
    return tr("Error on line {line}", line=entry.error.line) if entry.error.line else tr(
        "Error"
    ), capitalised(text)


class _Entries(PaintedList):
    entries: tuple[_Entry, ...] = ()

    def text_of(self, row: int) -> str:
        return "\n".join(_words(self.entries[row]))

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        entry, colours = self.entries[row], theme.current.colours
        theme.icon("warning", getattr(colours, _tone(entry))).paint(
            painter, box.left() + 7, box.top() + 7, 14, 14
        )
        line = QRect(box.left() + 28, box.top() + 6, box.width() - 34, self.fontMetrics().height())
        title, text = _words(entry)
        write(painter, line, title, colours.text, bold=True)
        write(painter, line.translated(0, line.height()), text, colours.muted)


class FindingsCard(QFrame):
    marked = Signal(object)  # the tone of each item that has a finding

    def __init__(self, session: EditorSession, checks: Checks) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session, self._checks = session, checks
        self._checked = checks.latest
        self._blame: Blame | None = None
        self.runner = TaskRunner(self)
        self.heading, self.activity = label(role="heading"), ShortLabel("muted")
        self.activity.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.stop = Button("", checks.runner.cancel, icon="close", role="flat", hint=tr("Stop the checks"))
        self.again = Button("", checks.start, icon="reset", role="flat", hint=tr("Check again"))
        self.list, self.notes = _Entries(tr("Findings"), 2), Notes()
        top, reason = (
            row(self.heading, self.activity, self.stop, self.again, spacing=4),
            scrolling(self.notes),
        )
        top.setStretch(1, 1)
        self._rule = panel(column(), "rule")
        self.other_reading = Button(tr("Limit it only where it applies"), self._take_other_reading)
        layout = column(top, self.list, self._rule, reason, self.other_reading)
        layout.setStretchFactor(reason, 1)
        layout.setContentsMargins(12, 6, 8, 10)
        self.setLayout(layout)
        self.notes.followed.connect(session.visited)
        self.list.moved.connect(self._explain)
        self.list.clicked.connect(self._visit)
        self.list.entered_row.connect(self._visit)
        self.runner.failed.connect(lambda text: self.notes.say([("danger", [text])]))
        checks.updated.connect(self._follow)
        checks.told.connect(self._tell)
        session.replaced.connect(self._follow)
        self._follow()
        self._tell()

    @property
    def _entry(self) -> _Entry | None:
        return (
            self.list.entries[self.list.current] if 0 <= self.list.current < len(self.list.entries) else None
        )

    def _tell(self) -> None:
        activity = self._checks.activity
        self.activity.setText(tr("Checking…") * bool(activity))
        self.activity.setToolTip(activity)
        self.stop.setVisible(bool(activity))
        self.again.setVisible(not activity)

    def _follow(self) -> None:
        old, checked = self._checked, self._checks.latest
        entries: tuple[_Entry, ...] = checked.problems or checked.diagnosis.findings
        chosen, self._checked = self._entry, checked
        is_same = checked.kb is old.kb and checked.draft is old.draft and bool(entries)
        if is_same and entries == self.list.entries and not self._checks.trouble:
            return
        self.list.entries = entries
        self.list.show_rows(len(entries), entries.index(chosen) if chosen in entries else 0, reveal=True)
        self.list.setFixedHeight(min(len(entries), _ROWS) * self.list.verticalHeader().defaultSectionSize())
        for part in (self.list, self._rule):
            part.setVisible(bool(entries))
        number = len(entries)
        heading = (
            plural("{count:,} error", "{count:,} errors", number)
            if checked.problems
            else plural("{count:,} finding", "{count:,} findings", number)
        )
        self.heading.setText(heading if entries else tr("Checks"))
        self.marked.emit({self._place(entry): _tone(entry) for entry in reversed(entries)})
        self._explain()

    def _place(self, entry: _Entry) -> Item | int | None:
        if isinstance(entry, Mistake):
            return entry.item or entry.error.line or 1
        return place_of(entry, self._checked.kb) if self._checked.kb else None

    def _visit(self) -> None:
        if (entry := self._entry) and (place := self._place(entry)):
            self._session.visited.emit(place)

    def _take_other_reading(self) -> None:
        if isinstance(finding := self._entry, Finding):
            rule = Item("rules", finding.subject)
            self._session.edit(
                Set({rule: {"expression": finding.other_reading}}),
                tr("the change to {rule}", rule=rule),
                rule,
            )

    def _explain(self) -> None:
        entry, checked = self._entry, self._checked
        self.other_reading.setVisible(isinstance(entry, Finding) and bool(entry.other_reading))
        self.runner.drop("reason")
        trouble: list[Paragraph] = [("warning", [self._checks.trouble])] * bool(self._checks.trouble)
        if entry is None:
            self.notes.say(trouble or _verdict(checked))
            return
        first: list[Paragraph] = [*trouble, ("text", [(_words(entry)[1], self._place(entry))])]
        if isinstance(entry, Mistake) or (kb := checked.kb) is None:
            line = entry.error.line if isinstance(entry, Mistake) else None
            self.notes.say(
                [*first, ("muted", [(tr("Line {line} of the source", line=line), line)] * bool(line))]
            )
            return

        def show(found: list[Reason]) -> None:
            lines: list[Paragraph] = [*first, ("muted", [lead_in(entry, found)])]
            for reason in found[:_MOST_REASONS]:
                place = source_of(reason.rule, kb)
                lines.append(("text", [(place.id, place), f": {reason.sentence}"]))
                lines += [("muted", [text]) for text in reason.rows]
            more = [tr("and {count:,} more", count=len(found) - _MOST_REASONS)] * (len(found) > _MOST_REASONS)
            self.notes.say([*lines, ("muted", more)])

        blame = self._blame = self._blame if self._blame and self._blame.kb is kb else Blame(kb)
        self.notes.say([*first, ("muted", [tr("Working out the reason…")])])
        self.runner.run(
            lambda progress: blame.reasons(entry, checked.diagnosis, progress), show, key="reason"
        )


def _verdict(checked: Checked) -> list[Paragraph]:
    if not checked.is_complete:
        return [("muted", [tr("Nothing found so far.")])]
    if checked.kb is None:
        return [("muted", [tr("Add a variable to begin. Every edit is checked here as you make it.")])]
    tests = len(checked.kb.cases)
    passed = " " + plural("{count:,} test passes.", "{count:,} tests pass.", tests) if tests else ""
    return [
        ("good", [tr("No findings.")]),
        ("muted", [tr("Every value can be chosen, and every rule counts.{passed}", passed=passed)]),
    ]
