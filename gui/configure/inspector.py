"""The right column's account of whatever has the focus: reasons, repairs, evidence and prices."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QLayout, QScrollArea, QSizePolicy, QWidget

from engine.base.messages import later, plural, tr
from engine.configuring import wording
from engine.configuring.questions import Answer, Question
from engine.configuring.state import Standing
from gui.configure.chips import standing_icon, thumbnail
from gui.configure.questions import QuestionModel
from gui.controls import STRETCH, Button, breakable, column, label, panel, row

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.configuring.inspecting import CheapestTotal, Refusal, Support, Why
    from engine.reasoning.repairing import Repair

_MOST_LINES = 15
_KEYS = ("why", "repairs", "totals")
_LEGEND = {
    Standing.CHOSEN: later("Chosen by you. Click again to retract."),
    Standing.FORCED: later("Forced by the rules."),
    Standing.SUGGESTED: later("Suggested from past orders."),
    Standing.POSSIBLE: later("Possible: some valid product has it."),
    Standing.RULED_OUT: later("Ruled out. Click it to see why, and how to have it anyway."),
}


def _text(text: str, role: str = "") -> QLabel:
    widget = label(breakable(text), role, wrap=True)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    widget.setMinimumWidth(40)
    return widget


def _pictures(path: Path | None) -> list[QLabel]:
    if not path or (picture := thumbnail(path, 200, 120)).isNull():
        return []
    (widget := QLabel()).setPixmap(picture)
    return [widget]


def _beside(first: QWidget, second: QWidget, stretch: int) -> QLayout:
    line = row(first, second)
    line.setStretch(stretch, 1)
    line.setAlignment(second if stretch == 0 else first, Qt.AlignmentFlag.AlignTop)
    return line


def _marked(standing: Standing, text: str, role: str = "") -> QLayout:
    mark = QLabel()
    mark.setPixmap(standing_icon(standing).pixmap(16))
    return _beside(mark, _text(text, role), 1)


def _capped(lines: list[QWidget | QLayout]) -> list[QWidget | QLayout]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], _text(tr("and {more:,} more", more=more), "muted")] if more > 0 else lines


class Inspector(QScrollArea):
    """The cheap answers come first; a slow one never holds up the next click, which cancels it."""

    def __init__(self, questions: QuestionModel) -> None:
        super().__init__(widgetResizable=True)
        self._questions, self._session = questions, questions.session
        self._focus: tuple[Question, Answer | None] | None = None
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._ask)
        self.setAccessibleName(tr("Reasons and evidence"))
        self.setProperty("role", "reading")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session.changed.connect(self._soon.start)
        self._session.changed.connect(lambda: self.show_legend() if self._shows_refusal else None)
        self._session.replaced.connect(self.show_legend)
        # The first explanation builds a solver of its own, which is best done while the user reads.
        self._session.replaced.connect(
            lambda: self._session.ask(lambda c: c.prepare_reasons(), bool, key="warm")
        )
        self.show_legend()

    def text(self) -> str:
        return "\n".join(each.text() for each in self._page.findChildren(QLabel) if each.text())

    def show_legend(self) -> None:
        self._focus = None
        state = self._session.state
        self._begin(
            *_pictures(state.kb.picture(state.kb.product.image) if state else None),
            _text(tr("Start with any value"), "heading"),
            _text(tr("Whatever you choose, a valid product remains."), "muted"),
            *(_marked(standing, tr(text)) for standing, text in _LEGEND.items()),
        )

    def attend(self, question: Question, answer: Answer | None) -> None:
        self._focus = question, answer
        self._soon.start()

    def tell_refusal(self, refusal: "Refusal") -> None:
        self._focus = None
        for key in _KEYS:
            self._session.runner.drop(key)
        self._begin(_text(tr("The rules do not allow that"), "title"))
        self._tell_repairs(self._tell_reasons(refusal.why, tr("It would mean")), refusal.repairs)
        self._shows_refusal = True

    def _begin(self, *items: QWidget | QLayout) -> None:
        self._shows_refusal = False  # whose repairs hold only until the next change
        self._lines = column(*items, spacing=6)
        self._page = panel(column(self._lines, STRETCH, margin=12), "")
        self.setWidget(self._page)

    def _section(self, heading: str, lines: list[QWidget | QLayout], place: int = -1) -> None:
        section = column(_text(heading, "heading"), *_capped(lines), spacing=5)
        section.setContentsMargins(0, 6, 0, 0)
        self._lines.insertLayout(place, section)

    def _ask(self) -> None:
        from engine.configuring import inspecting

        if self._focus is None:
            return
        question, answer = self._focus
        answer = self._questions.leading(question) if answer is None else answer
        for key in _KEYS:
            self._session.runner.drop(key)

        def find(c: "Configurator") -> "tuple[Why | None, Support | None]":
            if answer is None:
                return None, None
            why = inspecting.why(c, question, answer)
            return why, None if why else inspecting.support(c, question, answer)

        self._session.ask(find, lambda found: self._tell(question, answer, *found), key="why")

    def _tell(
        self, question: Question, answer: Answer | None, why: "Why | None", support: "Support | None"
    ) -> None:
        from engine.configuring import inspecting

        state = self._questions.state
        self._begin(_text(question.title, "title"))
        if answer is not None:
            standing = state.standing(answer)
            standing = Standing.POSSIBLE if standing is Standing.RULED_OUT and not why else standing
            title = self._questions.outline.answer_title(question, answer)
            self._lines.addLayout(
                _marked(standing, tr("“{title}” is {standing}.", title=title, standing=tr(standing.value)))
            )
            name, value = answer
            if standing is Standing.CHOSEN and name in state.unusual:
                self._lines.addWidget(
                    _text(tr("An unusual choice. {unusual}", unusual=state.unusual[name]), "warning")
                )
            elif support:
                self._lines.addWidget(_text(support.sentence))
            if standing is Standing.SUGGESTED:
                accept = Button(tr("Accept"), partial(self._questions.pick, question, answer), icon="check")
                self._lines.addLayout(row(accept, STRETCH))
            if why:
                self._tell_why(why, name, value)
        for name in question.variables[:1] if not why else ():
            group = state.kb.groups.get(state.kb.variables[name].group)
            for picture in _pictures(state.kb.picture(group.image) if group else None):
                self._lines.addWidget(picture)
        if question.help and not why:
            self._lines.addWidget(_text(question.help, "muted"))
        if support and len(support.likeliest) > 1:
            shares = [(p, wording.percent(share)) for p, share in support.likeliest]
            self._section(tr("Likeliest values"), self._figures(question, shares))
        if state.kb.is_priced and question.answers and not why:
            totals = partial(inspecting.cheapest_totals, question=question)
            self._session.ask(totals, partial(self._tell_totals, question), key="totals")

    def _figures(self, question: Question, figures: list[tuple[Answer, str]]) -> list[QWidget | QLayout]:
        title = self._questions.outline.answer_title
        return [_beside(_text(title(question, p)), label(figure, "muted"), 0) for p, figure in figures]

    def _tell_why(self, why: "Why", name: str, value: str) -> None:
        tell = partial(self._tell_repairs, self._tell_reasons(why, tr("Because you chose")))
        if not why.is_forced:
            self._session.ask(lambda configurator: configurator.repairs(name, value), tell, key="repairs")

    def _tell_reasons(self, why: "Why", heading: str) -> int:
        """Returns the place for the repairs."""
        if why.choices:
            self._section(heading, [_marked(Standing.CHOSEN, phrase) for phrase in why.choices])
        lines: list[QWidget | QLayout] = [
            column(_text(reason.sentence), *(_text(text, "muted") for text in reason.rows), spacing=2)
            for reason in why.reasons
        ]
        place = self._lines.count()
        if lines:
            self._section(
                tr("The rules say") if why.choices else tr("Whatever you choose, the rules say"), lines
            )
        # A long chain of rules would push the repairs out of sight.
        return place if sum(1 + len(reason.rows) for reason in why.reasons) > 2 else -1

    def _tell_repairs(self, place: int, repairs: "list[Repair]") -> None:
        state = self._questions.state
        cards: list[QWidget | QLayout] = []
        for repair in repairs:
            changes = wording.repair_lines(state.kb, state.choices, repair)
            price = f", {wording.price_change(state.kb, repair.price_difference)}" * state.kb.is_priced
            apply = Button(tr("Apply"), partial(self._apply, repair), hint="\n".join(changes[:_MOST_LINES]))
            summary = _text(plural("{count:,} change", "{count:,} changes", len(changes)) + price, "muted")
            footer = row(summary, apply)
            footer.setStretch(0, 1)
            cards.append(panel(column(*_capped([*map(_text, changes)]), footer, spacing=3, margin=8)))
        if cards:
            self._section(tr("I want it anyway"), cards, place)

    def _apply(self, repair: "Repair") -> None:
        state = self._questions.state
        changes = "; ".join(wording.repair_lines(state.kb, state.choices, repair)[:_MOST_LINES])
        told = partial(
            self._session.told.emit, tr("Changed {changes}. Undo takes it back.", changes=changes), "good"
        )

        self._session.change(lambda configurator: configurator.repair(repair), lambda _: told())

    def _tell_totals(self, question: Question, totals: "list[CheapestTotal]") -> None:
        kb = self._questions.state.kb
        figures = [(each.answer, wording.total(kb, each.price)) for each in totals]
        if len(figures) > 1:
            self._section(tr("Cheapest total with each value"), self._figures(question, figures))
