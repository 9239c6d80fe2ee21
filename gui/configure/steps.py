"""The left column: the steps, each with its progress."""

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.messages import tr
from engine.configuring.outline import Step
from gui import theme
from gui.configure.chips import draw_box, draw_text
from gui.configure.session import Session
from gui.controls import ROOT, Index, tip


class _Steps(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.steps: list[Step] = []
        self.progress: list[tuple[int, int]] = []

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
        return text if role == Qt.ItemDataRole.DisplayRole else tip(text)


class _Painter(QStyledItemDelegate):
    def __init__(self, view: QListView, steps: _Steps) -> None:
        super().__init__(view)
        self._view, self._steps = view, steps

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 48)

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
        line = QRect(box.left() + 11, box.top() + 7, box.width() - 22, 20)
        bar = QRect(line.left(), line.bottom() + 6, line.width(), 4)
        if done == total:
            theme.icon("check", colours.good).paint(painter, line.right() - 14, line.top() + 3, 14, 14)
        taken = (
            14
            if done == total
            else draw_text(painter, line, f"{done}/{total}", colours.muted, font, right=True)
        )
        font.setWeight(QFont.Weight.DemiBold if is_current else QFont.Weight.Normal)
        draw_text(
            painter,
            line.adjusted(0, 0, -taken - 8, 0),
            self._steps.steps[index.row()].title,
            colours.text,
            font,
        )
        draw_box(painter, bar, colours.border, colours.border, 2)
        if done:
            bar.setWidth(max(4, bar.width() * done // total))
            colour = colours.good if done == total else colours.accent
            draw_box(painter, bar, colour, colour, 2)
        painter.restore()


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

    def _follow(self) -> None:
        outline, state = self._session.outline, self._session.state
        if outline and state:
            self._steps.progress = outline.progress(state.is_open, state.configuration.missing_texts)
            if self._steps.steps is not outline.steps:
                self._steps.beginResetModel()
                self._steps.steps = outline.steps
                self._steps.endResetModel()
            self.viewport().update()
