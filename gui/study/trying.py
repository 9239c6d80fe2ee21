"""Trying the result: a user's top items in a chosen context."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QListView, QScrollArea, QWidget

from engine.base.messages import figure, later, tr
from engine.base.pages import TextTable
from engine.base.progress import Progress
from engine.study.results import Study
from engine.study.settings import Role, title
from engine.text.numbers import readings
from engine.text.wording import capitalised, shortened
from gui.controls import STRETCH, Banner, column, label, panel, row
from gui.study.tableview import TableView
from gui.tasks import TaskRunner, message_for

if TYPE_CHECKING:
    from engine.study.loading.dataset import Dataset

_SHOWN = 20
_HELP = later("Learnt from all the ratings, with the attributes that the folds agreed on most.")


def _header(study: Study) -> tuple[str, ...]:
    return (
        tr("Rank"),
        capitalised(tr(Role.ITEM)),
        tr("Chance") if study.implicit else tr("Predicted rating"),
        "",
    )


def _in_order(value: str) -> tuple[float, str]:
    """Numbers and bins by size, and then words by the alphabet."""
    number = readings(value.partition(" ")[0]).get(".")
    return float("inf" if number is None else number), value.casefold()


class TryView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.runner = TaskRunner(self)
        self._subject: tuple[Dataset, Study] | None = None
        self._has_form = False
        self.message, self.items = Banner(), TableView(tr("Top items"))
        self.contexts: dict[str, QComboBox] = {}
        self._heading = label(tr("Top items"), "heading")
        self._form = QScrollArea(widgetResizable=True)
        self._form.setFixedWidth(310)
        self._form.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        found = column(
            self._heading, label(tr(_HELP), "muted", wrap=True), self.message, self.items, margin=12
        )
        self.setLayout(row(self._form, panel(found)))

    def show_study(self, study: Study, data: "Dataset") -> None:
        """Its form is made once the page is looked at."""
        self._subject, self._has_form = (data, study), False
        self._ask()

    def _make_form(self, study: Study, data: "Dataset") -> None:
        from engine.study.recommending import usual_context

        self._has_form = True
        self._methods = [outcome.name for outcome in study.explained] or [study.verdict.method]
        self.method = self._box(tr("Method"), [title(name) for name in self._methods])
        self.user = self._box(tr("User"), list(data.user_names))
        self.user.setEditable(True)
        self.user.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if completer := self.user.completer():
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        if editor := self.user.lineEdit():
            editor.returnPressed.connect(self._ask)
        contexts = (attribute for attribute in data.ratings.attributes if attribute.role is Role.CONTEXT)
        self.contexts = {
            each.name: self._box(each.name, sorted(each.values, key=_in_order)) for each in contexts
        }
        for name, value in usual_context(data.ratings).items():
            self.contexts[name].setCurrentText(value)
        boxes = [self.method, self.user, *self.contexts.values()]
        fields = [
            column(label(shortened(box.accessibleName(), 36), "muted"), box, spacing=3) for box in boxes
        ]
        self._form.setWidget(panel(column(*fields, STRETCH, spacing=10, margin=12)))
        for box in boxes:
            box.currentIndexChanged.connect(self._ask)
        self.items.show_table(TextTable(_header(study), ()))

    def _box(self, name: str, values: list[str]) -> QComboBox:
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setView(QListView(uniformItemSizes=True))
        box.setModel(QStringListModel(values, box))
        box.setAccessibleName(name)
        return box

    def showEvent(self, event: object) -> None:
        self._ask()

    def _ask(self) -> None:
        if self._subject is None or not self.isVisible():
            return
        data, study = self._subject
        if not self._has_form:
            self._make_form(study, data)
        method, user = self._methods[self.method.currentIndex()], self.user.currentText()
        context = {name: box.currentText() for name, box in self.contexts.items()}

        def work(progress: Progress) -> TextTable:
            from engine.study.recommending import top_items

            top = top_items(data, study, method, user, context, _SHOWN, progress)
            return TextTable(
                _header(study),
                [
                    (str(n), t.label, figure(t.rating, ".1%" if study.implicit else ".2f"), t.remark)
                    for n, t in enumerate(top, 1)
                ],
            )

        def done(table: TextTable) -> None:
            self.message.clear()
            self._heading.setText(tr("Top items for user “{user}”", user=shortened(user, 40)))
            self.items.show_table(table)

        self.runner.run(work, done, failed=lambda error: self.message.error(message_for(error)), key="try")
