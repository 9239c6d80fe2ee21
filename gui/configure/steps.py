"""The left column: the steps with their progress, and the instances with their summaries and prices."""

from collections.abc import Mapping

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.messages import tr
from engine.configuring.questions import Step
from engine.configuring.wording import InstanceLine
from gui import theme
from gui.configure.chips import draw_box, draw_text
from gui.configure.session import Session
from gui.controls import ROOT, Index, tip


class _Steps(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.steps: list[Step] = []
        self.progress: list[tuple[int, int]] = []
        self.lines: Mapping[str, InstanceLine] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.steps)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        done, total = self.progress[index.row()]
        text = tr(
            "{title}: {done:,} of {total:,} settled",
            title=self.steps[index.row()].title,
            done=done,
            total=total,
        )
        text = "\n".join(filter(None, (text, *self.lines.get(self.steps[index.row()].instance, ()))))
        return text if role == Qt.ItemDataRole.DisplayRole else tip(text)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: QListView, steps: _Steps) -> None:
        super().__init__(view)
        self._view, self._steps = view, steps

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 44 if self._steps.lines else 48)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, font, box = (
            theme.current.colours,
            QFont(self._view.font()),
            option.rect.adjusted(0, 1, 0, -1),
        )
        done, total = self._steps.progress[index.row()]
        is_current = index.row() == self._view.currentIndex().row()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_current:
            draw_box(
                painter, box, colours.surface, colours.accent if self._view.hasFocus() else colours.border, 7
            )
        step = self._steps.steps[index.row()]
        indent = 11 + 8 * min(step.depth, 7)
        line = QRect(box.left() + indent, box.top() + (box.height() - 32) // 2, box.width() - 11 - indent, 20)
        font.setWeight(QFont.Weight.DemiBold if is_current else QFont.Weight.Normal)
        if about := self._steps.lines.get(step.instance):
            self._paint_instance(painter, line.translated(0, -3), step.title, about, total - done, font)
        else:
            self._paint_step(painter, line, step.title, done, total, font)
        painter.restore()

    def _paint_instance(
        self, painter: QPainter, line: QRect, title: str, about: InstanceLine, still_open: int, font: QFont
    ) -> None:
        colours, plain = theme.current.colours, self._view.font()
        taken = draw_text(
            painter, line.adjusted(line.width() // 3, 0, 0, 0), about.price, colours.muted, plain, right=True
        )
        draw_text(painter, line.adjusted(0, 0, -taken - 6, 0), title, colours.text, font)
        below = line.translated(0, 18)
        if not still_open:
            theme.icon("check", colours.good).paint(painter, below.right() - 14, below.top() + 3, 14, 14)
        left = tr("{count:,} open", count=still_open)
        taken = draw_text(painter, below, left, colours.accent, plain, right=True) if still_open else 14
        draw_text(painter, below.adjusted(0, 0, -taken - 6, 0), about.summary, colours.muted, plain)

    def _paint_step(
        self, painter: QPainter, line: QRect, title: str, done: int, total: int, font: QFont
    ) -> None:
        colours, bar = theme.current.colours, QRect(line.left(), line.bottom() + 6, line.width(), 4)
        if done == total:
            theme.icon("check", colours.good).paint(painter, line.right() - 14, line.top() + 3, 14, 14)
        taken = (
            14
            if done == total
            else draw_text(painter, line, f"{done}/{total}", colours.muted, self._view.font(), right=True)
        )
        draw_text(painter, line.adjusted(0, 0, -taken - 8, 0), title, colours.text, font)
        draw_box(painter, bar, colours.border, colours.border, 2)
        if done:
            bar.setWidth(max(4, bar.width() * done // total))
            colour = colours.good if done == total else colours.accent
            draw_box(painter, bar, colour, colour, 2)


class StepList(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self._session, self._steps = session, _Steps(session)
        self.setModel(self._steps)
        self.setItemDelegate(_Painter(self, self._steps))
        self.setAccessibleName(tr("Steps"))
        self.setProperty("role", "bare")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.replaced.connect(self._follow)
        session.changed.connect(self._follow)

    @property
    def number(self) -> int:
        return self.currentIndex().row()

    def go_to(self, number: int) -> None:
        if 0 <= number < self._steps.rowCount():
            self.setCurrentIndex(self._steps.index(number))

    def neighbour(self, direction: int) -> int | None:
        """The number of the next step that is shown, downwards or upwards."""
        numbers = range(self.number + direction, self._steps.rowCount() if direction > 0 else -1, direction)
        return next((number for number in numbers if not self.isRowHidden(number)), None)

    def _follow(self) -> None:
        outline, state = self._session.outline, self._session.state
        if outline and state:
            self._steps.progress = outline.progress(state.is_open, state.configuration.missing_texts)
            is_new = self._steps.steps is not outline.steps
            has_others, self._steps.lines = (
                self._steps.lines.keys() != state.instances.keys(),
                state.instances,
            )
            if is_new:
                self._steps.beginResetModel()
                self._steps.steps = outline.steps
                self._steps.endResetModel()
            if is_new or has_others:
                for number, step in enumerate(outline.steps):
                    self.setRowHidden(number, bool(step.within) and step.within not in state.instances)
                if self.number >= 0 and self.isRowHidden(self.number):
                    self.go_to(self.neighbour(-1) or 0)
            self.viewport().update()
