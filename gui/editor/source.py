"""The file as text, for those who prefer it and for faults that no form can show."""

import re
from dataclasses import replace

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from engine.base.messages import tr
from engine.editing.draft import Draft
from engine.editing.excerpts import Excerpt
from gui import theme
from gui.controls import STRETCH, Button, column, label, panel, row
from gui.editor.checks import Checks
from gui.editor.session import EditorSession

_GUTTER = 58
_SYNTAX = re.compile(r"""(?P<accent>^\s*\[.*\]\s*$)|(?P<good>"(?:[^"\\]|\\.)*"|'[^']*')|(?P<muted>#.*)""")


def units(text: str, offset: int) -> int:
    """An offset as Qt counts it, which is twice for an emoji."""
    return offset if text.isascii() else len(text[:offset].encode("utf-16-le", "replace")) // 2


class CodeEdit(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.setFont(font)

    def text(self) -> str:
        """Unlike `toPlainText`, this keeps no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n")


class _Colouring(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for match in _SYNTAX.finditer(text[:1000]):
            start, end = units(text, match.start()), units(text, match.end())
            self.setFormat(start, end - start, QColor(getattr(theme.current.colours, match.lastgroup or "")))


class _Gutter(QWidget):
    def __init__(self, view: "_Text") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view, block = self._view, self._view.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(view.font())
            painter.setPen(QColor(theme.current.colours.muted))
            while block.isValid():
                box = view.blockBoundingGeometry(block).translated(view.contentOffset()).toRect()
                if box.top() > self.height():
                    break
                place = QRect(0, box.top(), _GUTTER - 8, box.height())
                painter.drawText(
                    place, Qt.AlignmentFlag.AlignRight, str(view.first_line + block.blockNumber())
                )
                block = block.next()


class _Text(CodeEdit):
    def __init__(self) -> None:
        super().__init__(tr("Source"))
        self.first_line = 1
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setViewportMargins(_GUTTER, 0, 0, 0)
        self._gutter = _Gutter(self)
        self.updateRequest.connect(lambda: self._gutter.update())
        self.colouring = _Colouring(self.document())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.viewport().geometry()
        self._gutter.setGeometry(inside.left() - _GUTTER, inside.top(), _GUTTER, inside.height())

    def cursor_at(self, line: int) -> QTextCursor | None:
        block = self.document().findBlockByNumber(line - self.first_line)
        return QTextCursor(block) if line >= self.first_line and block.isValid() else None


class SourcePage(QWidget):
    def __init__(self, session: EditorSession, checks: Checks) -> None:
        super().__init__()
        self._session, self._checks = session, checks
        self._excerpt, self._is_filling = Excerpt(""), False
        self._draft: Draft | None = None  # the one on show
        self.view = view = _Text()
        self._span = label(role="muted")
        self.earlier = Button(tr("Earlier"), lambda: self.go_to(view.first_line - 1), icon="up")
        self.later = Button(tr("Later"), lambda: self.go_to(view.first_line + view.blockCount()), icon="down")
        self._paging = panel(row(self._span, STRETCH, self.earlier, self.later), "")
        self.setLayout(column(view, self._paging))
        self.setFocusProxy(view)
        session.own_undo(view)
        view.textChanged.connect(self._typed)
        session.changed.connect(self._follow)
        checks.compiled.connect(self._mark_errors)
        theme.current.changed.connect(self._recolour)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _recolour(self) -> None:
        self.view.colouring.rehighlight()
        self._mark_errors()

    def _follow(self) -> None:
        if self.isVisible() and self._draft is not self._session.draft:
            cursor, bar = self.view.textCursor(), self.view.verticalScrollBar()
            line, top, first = self.view.first_line + cursor.blockNumber(), bar.value(), self.view.first_line
            self.go_to(line, cursor.positionInBlock())
            bar.setValue(top + first - self.view.first_line)

    def go_to(self, line: int, place: int = 0) -> None:
        self._session.afterwards(lambda: self._fill(line, place))

    def _fill(self, line: int, place: int) -> None:
        view, self._draft = self.view, self._session.draft
        excerpt = self._excerpt = Excerpt.around(self._draft, line)
        view.first_line = excerpt.line
        if view.text() != excerpt.text:
            self._is_filling = True
            view.setPlainText(excerpt.text)
            self._is_filling = False
        cursor = view.cursor_at(line) or QTextCursor(view.document().lastBlock())
        cursor.setPosition(cursor.position() + min(place, cursor.block().length() - 1))
        view.setTextCursor(cursor)
        view.centerCursor()
        self._span.setText(
            tr(
                "Lines {line:,} to {other_line:,} of a long file",
                line=excerpt.line,
                other_line=excerpt.line + view.blockCount() - 1,
            )
        )
        self.earlier.setEnabled(excerpt.before > 0)
        self.later.setEnabled(excerpt.after > 0)
        self._paging.setVisible(excerpt.before + excerpt.after > 0)
        self._mark_errors()

    def _typed(self) -> None:
        def made() -> None:
            self._draft = self._session.draft

        if not self._is_filling and (text := self.view.text()) != self._excerpt.text:
            excerpt = self._excerpt = replace(self._excerpt, text=text)
            run = (self, excerpt.before, self.view.textCursor().blockNumber())
            self._session.edit(excerpt, "typing", run=run, slow=excerpt.before + excerpt.after > 0, then=made)

    def _mark_errors(self) -> None:
        marks = []
        for problem in self._checks.latest.problems[:200]:
            if cursor := self.view.cursor_at(problem.error.line or 0):
                mark = QTextEdit.ExtraSelection()
                mark.cursor = cursor
                mark.format.setBackground(QColor(theme.current.colours.danger_soft))
                mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                marks.append(mark)
        self.view.setExtraSelections(marks)
