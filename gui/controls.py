"""The small widgets that all tabs are made of. Users' text is always plain text in them."""

import re
from collections.abc import Callable
from functools import cache
from html import escape

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from engine.base.messages import tr
from engine.base.progress import Report
from gui import theme
from gui.tasks import TaskRunner

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
"""The parent of every row in a flat model."""

STRETCH = None
"""In a `row` or `column`, the place that takes up the spare room."""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` is `title`, `heading`, `muted` or another that `resources/style.qss` knows."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class ShortLabel(QLabel):
    """One line in whatever room is left. A text that needs more ends in an ellipsis."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def breakable(text: str) -> str:
    """Lets a wrapped label break within a very long name, which Qt would clip."""
    return re.sub(r"\S{26,}", lambda word: "\u200b".join(re.findall(r".{1,13}(?:_|$)|.{13}", word[0])), text)


def tip(text: str) -> str:
    """Plain text as a tool tip, which Qt would otherwise read as markup."""
    return f"<p>{escape(text)}</p>".replace("\n", "<br>") if text else ""


def caption(text: str) -> str:
    """Plain text as the caption of a button or menu entry, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def with_keys(hint: str, keys: str) -> str:
    """A hint followed by its shortcut, as this system and language write it."""
    written = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
    return f"{hint} ({written})" if hint and written else hint or written


def action(
    owner: QObject, text: str, triggered: Callable[[], object], *keys: str | QKeySequence.StandardKey
) -> QAction:
    entry = QAction(text, owner)
    entry.setShortcuts([QKeySequence(key) for key in keys])
    entry.triggered.connect(lambda: triggered())
    return entry


class Button(QPushButton):
    """`role` is `primary`, `flat` or nothing. The icon follows the theme. Its tool tip names the `keys`."""

    def __init__(
        self,
        text: str,
        pressed: Callable[[], object],
        *,
        icon: str = "",
        role: str = "",
        hint: str = "",
        keys: str = "",
    ) -> None:
        super().__init__(text)
        self._icon = icon
        self.setProperty("role", role)
        self.setToolTip(tip(with_keys(hint, keys)))
        self.setAutoDefault(False)
        if not text:
            self.setAccessibleName(hint)
        self.clicked.connect(lambda: pressed())
        if icon:
            theme.current.changed.connect(self._tint)
            self._tint()

    def _tint(self) -> None:
        primary = self.property("role") == "primary"
        colours = theme.current.colours
        # Qt sets the caption hard against the icon, so the icon brings its own gap.
        width = 20 if self.text() else 16
        self.setIconSize(QSize(width, 16))
        self.setIcon(
            _button_icon(self._icon, width, colours.on_accent if primary else colours.text, colours.faint)
        )


@cache
def _button_icon(name: str, width: int, usual: str, disabled: str) -> QIcon:
    drawn = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, usual), (QIcon.Mode.Disabled, disabled)):
        for scale in (1, 2):
            drawn.addPixmap(theme.drawing(name, colour, 16 * scale, width * scale), mode)
    return drawn


def row(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(
    layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int
) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def panel(layout: QLayout, role: str = "card") -> QFrame:
    """A frame around a layout: a bordered `card`, or with no role an invisible one."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


class DropList(QComboBox):
    def __init__(self, name: str, titles: list[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.addItems(titles)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change it."""
        event.ignore()


def titled(title: str, field: QWidget) -> QWidget:
    heading = label(title, "muted")
    heading.setBuddy(field)
    field.setAccessibleName(title)
    both = QWidget()
    both.setLayout(column(heading, field, spacing=3))
    return both


class Banner(QFrame):
    """A message where it arose, with at most one action. Hidden until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._act: Callable[[], object] = self.clear
        self.action = Button("", lambda: self._act())
        dismiss = Button("", self.clear, icon="close", role="flat", hint=tr("Dismiss"))
        layout = row(self._text, self.action, dismiss)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 5, 5)
        self.setLayout(layout)
        self._read = QTimer(self, singleShot=True, interval=10_000)
        self._read.timeout.connect(self.hide)
        self.hide()

    def text(self) -> str:
        return self._text.text()

    def say(
        self, text: str, kind: str = "info", action: tuple[str, Callable[[], object]] | None = None
    ) -> None:
        """`kind` is `info`, `good`, `warning` or `error`. Saying nothing hides the banner."""
        self._text.setText(text)
        self.action.setVisible(action is not None)
        if action:
            self.action.setText(action[0])
            self._act = action[1]
        self.setProperty("banner", kind)
        self.style().polish(self)
        self.setVisible(bool(text))
        # Good news that floats over a page gets out of the way by itself.
        self._read.start() if kind == "good" and self.property("floating") else self._read.stop()

    def error(self, text: str) -> None:
        self.say(text, "error")

    def clear(self) -> None:
        self._text.clear()
        self.hide()


class BusyBar(QFrame):
    """A runner's progress with a Cancel button. It appears only once the work is slow enough to notice."""

    def __init__(self, runner: TaskRunner) -> None:
        super().__init__()
        self._what = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self.cancel = Button(tr("Cancel"), runner.cancel)
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(row(self._what, self._bar, self.cancel))
        self._delay = QTimer(self, singleShot=True, interval=300)
        self._delay.timeout.connect(self.show)
        runner.busy_changed.connect(self._follow)
        runner.reported.connect(self._report)
        self.hide()

    def _follow(self, busy: bool) -> None:
        if busy:
            self._report(Report(tr("Working")))
            self._delay.start()
        else:
            self._delay.stop()
            self.hide()

    def _report(self, report: Report) -> None:
        self._what.setText(f"{report.what}…")
        self._bar.setRange(0, report.total)
        self._bar.setValue(report.done)
