"""What can be done with instances, and the table that shows them side by side."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QSize, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QWidget

from engine.base.messages import tr
from engine.configuring.arranging import Arranger, Objection
from engine.configuring.inspecting import Refusal, refusal
from engine.configuring.questions import Question, Step
from engine.configuring.state import Standing
from engine.knowledge.knowledge_base import Instance
from engine.knowledge.languages import in_language
from engine.knowledge.variables import NOT_APPLICABLE
from engine.text.wording import shortened
from gui.configure.chips import standing_icon
from gui.configure.questions import QuestionModel
from gui.controls import ROOT, STRETCH, Button, Index, action, caption, row, tip, with_keys

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator


_FOR_ALL = "Ctrl+Shift+D"
_NARROWEST, _WIDEST = 136, 260  # a column of the table


class InstanceBar(QWidget):
    """Stands above the questions of a component or of one of its instances."""

    arrived = Signal(str)  # the instance that should now be shown
    refused = Signal(object)  # a Refusal

    def __init__(self, questions: QuestionModel) -> None:
        super().__init__()
        self._questions, self._session = questions, questions.session
        self._component = self._instance = ""
        self._focus: Question | None = None
        # While a change is under way: the presses that follow it, which mean the instance where it then is.
        self._later: list[Callable[[], object]] | None = None
        for given_up in (self._session.runner.cancelled, self._session.runner.failed, self._session.replaced):
            given_up.connect(self._forget_presses)
        self.menu = QMenu(tr("&Instances"), self)
        self.menu.menuAction().setVisible(False)
        self._entries: dict[Button, QAction] = {}
        duplicate = partial(self._with_instance, Arranger.duplicate)
        remove = partial(self._with_instance, Arranger.remove)
        self.add = self._button(tr("Add"), self._add, "Ins", "plus", has_caption=True)
        self.duplicate = self._button(tr("Duplicate"), duplicate, "Ctrl+D", "copy")
        self.up = self._button(tr("Move up"), partial(self._move, -1), "Alt+Up", "up")
        self.down = self._button(tr("Move down"), partial(self._move, 1), "Alt+Down", "down")
        self.remove = self._button(tr("Remove"), remove, "Ctrl+Del", "trash")
        self.for_all = self._button(tr("Apply to all"), self._apply_to_all, _FOR_ALL, has_caption=True)
        self._for_one = (self.duplicate, self.up, self.down, self.remove, self.for_all)
        self.setLayout(layout := row(self.add, *self._for_one[:-1], STRETCH, self.for_all, spacing=4))
        layout.setContentsMargins(14, 0, 14, 10)
        self.hide()

    def _button(
        self, title: str, pressed: Callable[[], object], keys: str, icon: str = "", has_caption: bool = False
    ) -> Button:
        """Makes its entry in the menu too."""

        def press() -> None:
            if self._later is not None:
                self._later.append(button.click)
            elif not (self.isHidden() or button.isHidden()):
                pressed()

        if has_caption:
            button = Button(title, press, icon=icon, keys=keys)
        else:
            button = Button("", press, icon=icon, role="flat", hint=title, keys=keys)
        entry = self._entries[button] = action(self, title, button.click, keys)
        entry.setEnabled(False)

        self.menu.addAction(entry)
        return button

    def show_step(self, step: Step | None) -> None:
        instance = self._questions.state.kb.instances.get(step.instance) if step else None
        self._instance = instance.id if instance else ""
        self._component = instance.component.id if instance else step.component if step else ""
        self._focus = None
        self.follow()

    def attend(self, question: Question, _answer: object) -> None:
        self._focus = question
        self.follow()

    def follow(self) -> None:
        self._follow_with_buttons()
        self.menu.menuAction().setVisible(bool(self._questions.state.kb.components))
        self._entries[self.add].setText(tr("Add") if self.isHidden() else self.add.text())
        for button, entry in self._entries.items():
            entry.setEnabled(not self.isHidden() and not button.isHidden() and button.isEnabled())

    def _follow_with_buttons(self) -> None:
        state = self._questions.state
        component, instance = state.kb.components.get(self._component), state.kb.instances.get(self._instance)
        self.setVisible(component is not None and component.most > 1)
        if component is None:
            return
        count = sum(each.id in state.instances for each in component.instances)
        self.add.setText(caption(tr("Add {label}", label=shortened(in_language(component.label), 24))))
        for button in self._for_one:
            button.setVisible(instance is not None)
        self.add.setEnabled(count < component.most)
        self.duplicate.setEnabled(bool(instance) and count < component.most)
        self.remove.setEnabled(bool(instance) and count > component.least)
        self.up.setEnabled(instance is not None and instance.number > 1)
        self.down.setEnabled(instance is not None and instance.number < count)
        self.for_all.setEnabled(count > 1 and bool(self._variable))
        title = self._focus.title if self._focus else ""
        hint = (
            tr("Give all the others this value of “{option}”", option=title)
            if self._variable
            else tr("Choose a value first")
        )
        self.for_all.setToolTip(tip(with_keys(hint, _FOR_ALL)))

    @property
    def _variable(self) -> str:
        """The one with the focus, if it has a value to hand on."""
        state, question = self._questions.state, self._focus
        if not (question and self._instance):
            return ""
        if question.text:
            return question.text if question.text in state.configuration.texts else ""
        lead = self._questions.leading(question)
        is_settled = lead and lead.variable in state.settled and lead.value != NOT_APPLICABLE
        return lead.variable if lead and is_settled else ""

    def _add(self) -> None:
        self._make(partial(Arranger.add, component=self._component))

    def _with_instance(self, method: Callable[[Arranger, str], str | None]) -> None:
        instance = self._instance
        self._make(lambda arranger: method(arranger, instance))

    def _move(self, step: int) -> None:
        to = self._questions.state.kb.instances[self._instance].number + step
        self._with_instance(lambda arranger, instance: arranger.move(instance, to))

    def _apply_to_all(self) -> None:
        self._make(partial(Arranger.apply_to_all, variable=self._variable))

    def _make(self, change: Callable[[Arranger], str | None]) -> None:
        def work(configurator: "Configurator") -> str | Refusal | None:
            try:
                return change(Arranger(configurator))
            except Objection as objection:
                return refusal(configurator, objection)

        def done(outcome: str | Refusal | None) -> None:
            if outcome:
                (self.arrived if isinstance(outcome, str) else self.refused).emit(outcome)
            later, self._later = self._later or [], None
            for press in () if isinstance(outcome, Refusal) else later:
                press()

        self._later = []
        self._session.change(work, done)

    def _forget_presses(self) -> None:
        self._later = None


class _Columns(QAbstractTableModel):
    """A column for each instance. The first row has the prices, if there are any."""

    def __init__(self, questions: QuestionModel) -> None:
        super().__init__(questions)
        self._questions = questions
        self.columns: list[tuple[Instance, list[Question | None]]] = []

    def show(self, component: str) -> None:
        state, steps = self._questions.state, self._questions.outline.steps
        found = (
            (state.kb.instances[step.instance], step) for step in steps if step.instance in state.instances
        )
        columns: list[tuple[Instance, list[Question | None]]] = [
            (each, [*[None] * each.component.kb.is_priced, *(q for q in step.questions if not q.is_heading)])
            for each, step in found
            if each.component.id == component
        ]
        if columns != self.columns:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns[0][1]) if self.columns and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if role != Qt.ItemDataRole.DisplayRole or not self.columns:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.columns[section][0].title
        return shortened(question.title, 28) if (question := self.columns[0][1][section]) else tr("Price")

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (
            Qt.ItemDataRole.DisplayRole,
            Qt.ItemDataRole.DecorationRole,
            Qt.ItemDataRole.ToolTipRole,
        ):
            return None
        instance, questions = self.columns[index.column()]
        text, standing = self._cell(instance, questions[index.row()])
        if role == Qt.ItemDataRole.DecorationRole:
            return standing_icon(standing) if standing else None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(f"{text}: {tr(standing.value)}" if standing else text)
        return text

    def _cell(self, instance: Instance, question: Question | None) -> tuple[str, Standing | None]:
        state = self._questions.state
        if instance.id not in state.instances:  # until the table follows a change
            return "", None
        if question is None:
            return state.instances[instance.id].price, None
        if not question.variables:
            return state.computed.get(question.computed) or state.configuration.texts.get(
                question.text, ""
            ), None
        lead = self._questions.leading(question)
        if lead is None or lead.value == NOT_APPLICABLE:
            return "–" if lead else "", None
        return self._questions.outline.answer_title(question, lead), state.standing(lead)


class InstanceTable(QTableView):
    """A click or Enter goes to a cell's question."""

    visited = Signal(str, object)  # an instance, and one of its questions or None

    def __init__(self, questions: QuestionModel) -> None:
        super().__init__(wordWrap=False)
        self._columns = _Columns(questions)
        self.setModel(self._columns)
        self.setAccessibleName(tr("All side by side"))
        self.setProperty("role", "bare")
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(13, 13))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(27)
        self.clicked.connect(self._visit)
        self.activated.connect(self._visit)
        self.hide()

    def show_component(self, component: str) -> None:
        self._columns.show(component)
        self.setVisible(bool(component))
        self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        share = self.viewport().width() // max(len(self._columns.columns), 1)
        self.horizontalHeader().setDefaultSectionSize(min(max(share, _NARROWEST), _WIDEST))

    def _visit(self, index: Index) -> None:
        instance, questions = self._columns.columns[index.column()]
        self.visited.emit(instance.id, questions[index.row()])
