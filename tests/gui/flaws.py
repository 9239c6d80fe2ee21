"""Finds what is wrong with a screen: controls without a name or out of reach, and texts that are cut."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from gui.controls import ShortLabel

WIDTH, HEIGHT = 1280, 720
_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)
_COMPOUND = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)  # whose inner widgets are Qt's own
_MOST_TABS = 200


def _shown(screen):
    return [
        widget
        for widget in screen.findChildren(QWidget)
        if widget.isVisible() and widget.window() is screen and not isinstance(widget.parent(), _COMPOUND)
    ]


def _name(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton | QLabel) else "")


def _described(widget):
    return f"{type(widget).__name__} “{_name(widget)[:60]}” in {type(widget.parent()).__name__}"


def unnamed(screen):
    """The controls that take the focus, and that a screen reader could not announce."""
    focusable = (
        w for w in _shown(screen) if w.focusPolicy() & Qt.FocusPolicy.TabFocus and not w.focusProxy()
    )
    return [_described(widget) for widget in focusable if not _name(widget)]


def tab_stops(screen, key=Qt.Key.Key_Tab):
    """Where the key leads, once round."""
    stops = []
    for _ in range(_MOST_TABS):
        QTest.keyClick(screen.focusWidget() or screen, key)
        if (stop := screen.focusWidget()) not in stops:
            stops.append(stop)
        elif stop is stops[0] and len(stops) > 1:  # the first may have several stops of its own
            break
    return stops


def unreachable(screen):
    """The controls that Tab or Shift+Tab never comes to. Arrow keys lead among radio buttons."""
    controls = [
        widget
        for widget in _shown(screen)
        if isinstance(widget, _CONTROLS) and widget.isEnabled() and not isinstance(widget, QHeaderView)
        if not (isinstance(widget, QAbstractButton) and widget.autoExclusive() and not widget.isChecked())
        if not widget.inherits("QTableCornerButton") and not widget.hasFocus()
    ]
    stops = set(tab_stops(screen)) & set(tab_stops(screen, Qt.Key.Key_Backtab))
    return [_described(widget) for widget in controls if widget not in stops]


def _actions(owner):
    for entry in owner.actions():
        if entry.isEnabled() and entry.isVisible():
            menu = QMenu.menuInAction(entry)
            yield from _actions(menu) if menu else [entry]


def ambiguous(screen):
    """The shortcuts that two actions have, so that neither acts."""
    actions = {entry for owner in (screen, *_shown(screen)) for entry in _actions(owner)}
    anywhere = (entry for entry in actions if entry.shortcutContext() == Qt.ShortcutContext.WindowShortcut)
    keys = Counter(keys.toString() for entry in anywhere for keys in entry.shortcuts())
    return [name for name, count in keys.items() if count > 1]


def _is_clipped(widget):
    metrics = widget.fontMetrics()
    if isinstance(widget, ShortLabel):
        return False
    if isinstance(widget, QLabel) and widget.wordWrap():
        return bool(widget.text()) and widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, QLabel | QAbstractButton):
        return bool(widget.text()) and widget.sizeHint().width() > widget.width()
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        room = widget.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
        )
        return (
            "…" not in widget.currentText() and metrics.horizontalAdvance(widget.currentText()) > room.width()
        )
    if isinstance(widget, QLineEdit):
        room = widget.width() - 20 - 22 * len(widget.actions())
        hint = widget.placeholderText()
        return not widget.text() and not Path(hint).is_absolute() and metrics.horizontalAdvance(hint) > room
    if isinstance(widget, QHeaderView) and widget.orientation() == Qt.Orientation.Horizontal:
        shown = (n for n in range(widget.count()) if not widget.isSectionHidden(n))
        is_elided = widget.textElideMode() != Qt.TextElideMode.ElideNone
        return not is_elided and any(widget.sectionSizeHint(n) - 12 > widget.sectionSize(n) for n in shown)
    if isinstance(widget, QScrollArea):
        return widget.widget() is not None and widget.widget().width() > widget.viewport().width()
    return isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width()


def clipped(screen):
    """The texts that do not fit their room, and the screen itself if it is larger than a small display."""
    for _ in range(4):  # each layout that is brought up to date may ask that of the one around it
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    too_large = screen.width() > WIDTH or screen.height() > HEIGHT
    found = [f"it is {screen.width()} by {screen.height()}"] * too_large
    return found + [_described(widget) for widget in _shown(screen) if _is_clipped(widget)]
