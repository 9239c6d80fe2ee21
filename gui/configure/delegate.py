"""Lays out and paints one question: its title, and its answers as chips or as a field."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from engine.base.messages import tr
from engine.configuring.questions import Answer, Question
from engine.configuring.state import Standing
from engine.knowledge.variables import Kind
from gui import theme
from gui.configure import chips
from gui.configure.questions import QuestionModel
from gui.controls import Index

_MOST_CHIPS, _MARGIN, _INDENT, _TITLE, _SPACING = 14, 14, 16, 33, 8
_SCROLL_BAR = 11  # its room is always kept, so that its coming and going moves no chip
_CARD, _PICTURE = 156, 92  # a card's least width, and the height of its picture
ROW_HEIGHT = _TITLE + chips.HEIGHT + 11


class Chip(NamedTuple):
    answer: Answer
    box: QRect
    text: str
    note: str


@dataclass(frozen=True)
class Geometry:
    """Relative to the row's corner. A long list or a range has a `field` and no chips."""

    height: int
    title: QRect
    clear: QRect
    chips: list[Chip]
    field: QRect | None = None


class QuestionDelegate(QStyledItemDelegate):
    def __init__(self, view: QAbstractItemView, model: QuestionModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self._geometries: dict[Question, Geometry] = {}
        self.focused: Answer | None = None  # the answer that has the keyboard
        self.hovered: Answer | None = None
        self.typed_into = ""  # the variable whose field lies open, and would cover half of a badge

    def forget_geometry(self) -> None:
        self._geometries.clear()

    def geometry(self, question: Question) -> Geometry:
        if question not in self._geometries:
            self._geometries[question] = self._laid_out(question)
        return self._geometries[question]

    def is_range(self, question: Question) -> bool:
        """A range of a few steps is quicker to pick from as chips."""
        variable = self._model.state.kb.variables[question.variables[0]]
        return variable.kind is Kind.RANGE and len(variable.values) > (
            12 if variable.id in self._model.state.kb.components else 6
        )

    def _laid_out(self, question: Question) -> Geometry:
        left = _MARGIN + (0 if self._model.is_flat else _INDENT * min(question.depth, 8))
        right = self._view.width() - _MARGIN - _SCROLL_BAR
        title, clear = QRect(left, 7, right - left - 24, 20), QRect(right - 20, 7, 20, 20)
        if question.text:
            return Geometry(
                ROW_HEIGHT, title, clear, [], QRect(left, _TITLE, min(right - left, 380), chips.HEIGHT)
            )
        if not question.answers:
            return Geometry(36, title.translated(0, 3), QRect(), [])
        has_cards = len(question.answers) <= 4 * _MOST_CHIPS and any(
            map(self._model.picture, question.answers)
        )
        if not has_cards and (len(question.answers) > _MOST_CHIPS or self.is_range(question)):
            field = QRect(
                left, _TITLE, min(right - left, 230 if self.is_range(question) else 380), chips.HEIGHT
            )
            return Geometry(ROW_HEIGHT, title, clear, [], field)
        x, y, placed, height = left, _TITLE, [], chips.HEIGHT + _PICTURE * has_cards
        for answer in question.answers:
            text, note = self._model.caption(question, answer)
            width = min(
                max(chips.width(self._view.fontMetrics(), text, note), _CARD * has_cards), right - left
            )
            if x + width > right:
                x, y = left, y + height + _SPACING
            placed.append(Chip(answer, QRect(x, y, width, height), text, note))
            x += width + _SPACING
        return Geometry(y - _TITLE + ROW_HEIGHT + height - chips.HEIGHT, title, clear, placed)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        question, colours, row = self._model.questions[index.row()], theme.current.colours, option.rect
        geometry, is_current = self.geometry(question), index.row() == self._view.currentIndex().row()
        painter.save()
        painter.setClipRect(row)
        painter.translate(row.topLeft())
        painter.fillRect(0, row.height() - 1, row.width(), 1, colours.raised)
        if question.is_heading:
            painter.fillRect(0, 0, row.width(), row.height(), colours.window)
        if is_current:
            painter.fillRect(0, 0, 3, row.height() - 1, colours.accent)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_title(painter, question, geometry)
        has_keyboard = is_current and self._view.hasFocus()
        for chip in geometry.chips:
            self._paint_answer(painter, question, chip, 14)
            if chip.answer == self.hovered or (has_keyboard and chip.answer == self.focused):
                ring = colours.accent if has_keyboard and chip.answer == self.focused else colours.border
                chips.draw_box(
                    painter,
                    chip.box.adjusted(-2, -2, 2, 2),
                    "",
                    ring,
                    16 if chip.box.height() == chips.HEIGHT else 8,
                )
            self._paint_badge(painter, chip)
        if geometry.field and question.text:
            self._paint_text(painter, question, geometry.field, has_keyboard)
        elif geometry.field:
            self._paint_field(painter, question, geometry.field, has_keyboard)
        painter.restore()

    def _paint_title(self, painter: QPainter, question: Question, geometry: Geometry) -> None:
        model, colours, font = self._model, theme.current.colours, self._view.font()
        box, bold = QRect(geometry.title), QFont(font)
        bold.setWeight(QFont.Weight.DemiBold)
        if model.is_answered(question):
            theme.icon("close", colours.muted).paint(painter, geometry.clear.adjusted(3, 3, -3, -3))
        if not model.state.unusual.keys().isdisjoint(question.variables):
            taken = chips.draw_text(painter, box, tr("Unusual choice"), colours.warning, font, right=True)
            theme.icon("flag", colours.warning).paint(
                painter, box.right() - taken - 18, box.top() + 3, 14, 14
            )
            box.setRight(box.right() - taken - 28)
        box.setLeft(box.left() + chips.draw_text(painter, box, question.title, colours.text, bold) + 10)
        if question.computed:
            shown = model.state.computed.get(question.computed, "")
            box.setLeft(box.left() + chips.draw_text(painter, box, shown, colours.accent, bold) + 10)
        if box.width() > 60:
            chips.draw_text(painter, box, question.help[:300], colours.muted, font)

    def _paint_answer(self, painter: QPainter, question: Question, chip: Chip, radius: int) -> None:
        standing = self._model.standing(question, chip.answer)
        box = QRect(chip.box)
        if box.height() == chips.HEIGHT and radius == chips.HEIGHT // 2:
            chips.stamp_chip(painter, box, standing, chip.text, chip.note, self._view.font())
            return
        if box.height() > chips.HEIGHT:
            chips.draw_box(
                painter, box, theme.current.colours.surface, theme.current.colours.border, radius := 6
            )
            if path := self._model.picture(chip.answer):
                picture = chips.thumbnail(path, box.width() - 8, _PICTURE - 8)
                painter.setOpacity(0.35 if standing is Standing.RULED_OUT else 1)
                painter.drawPixmap(box.center().x() - picture.width() // 4 + 1, box.top() + 4, picture)
                painter.setOpacity(1)
            box.setTop(box.top() + _PICTURE)
        chips.draw_chip(painter, box, standing, chip.text, chip.note, self._view.font(), radius)

    def _paint_text(self, painter: QPainter, question: Question, field: QRect, has_keyboard: bool) -> None:
        colours, configuration = theme.current.colours, self._model.state.configuration
        is_asked, typed = question.text in configuration.asked_texts, configuration.texts.get(question.text)
        fill, border = (
            colours.surface if is_asked else colours.raised,
            colours.accent if has_keyboard else colours.border,
        )
        chips.draw_box(painter, field, fill, border, 6)
        prompt = tr("Required") if configuration.kb.texts[question.text].required else tr("Optional")
        text, colour = typed or prompt, colours.text if typed and is_asked else colours.muted
        chips.draw_text(
            painter,
            field.adjusted(10, 0, -6, 0),
            text if is_asked else tr("does not apply"),
            colour,
            self._view.font(),
        )

    def _paint_badge(self, painter: QPainter, chip: Chip) -> None:
        if badge := self._model.badge(chip.answer):
            chips.draw_badge(painter, chip.box, badge, self._view.font())

    def _paint_field(self, painter: QPainter, question: Question, field: QRect, has_keyboard: bool) -> None:
        colours, font, lead = theme.current.colours, self._view.font(), self._model.leading(question)
        chips.draw_box(painter, field, colours.surface, colours.accent if has_keyboard else colours.border, 6)
        box, is_range = field.adjusted(0, 0, -24, 0), self.is_range(question)
        if is_range:
            box = field
        else:
            theme.icon("drop").paint(painter, field.right() - 17, field.center().y() - 5, 12, 12)
        if lead is None:
            prompt = tr("Enter a value") if is_range else tr("Choose a value")
            chips.draw_text(painter, box.adjusted(10, 0, 0, 0), prompt, colours.muted, font)
        else:
            chip = Chip(lead, box, *self._model.caption(question, lead))
            self._paint_answer(painter, question, chip, 6)
            if self.typed_into != lead.variable:
                self._paint_badge(painter, chip)
        beside = QRect(
            field.right() + 12, field.top(), self._view.width() - field.right() - 40, field.height()
        )
        chips.draw_text(painter, beside, self._model.summary(question), colours.muted, font)
