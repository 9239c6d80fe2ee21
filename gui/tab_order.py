"""Makes the Tab key follow what is on the screen, whenever and in whatever order its controls were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLayout, QLineEdit, QRadioButton, QTabBar, QWidget

_COMPOUND = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)  # one stop each, whatever they are made of


def move_focus(window: QWidget, forwards: bool) -> bool:
    """Gives the focus to the next or the previous control. False if it is on none that Tab visits."""
    current = window.focusWidget()
    if current is None or not current.isVisible() or current not in (stops := list(_stops(window))):
        return False
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(current) + (1 if forwards else -1)) % len(stops)].setFocus(reason)
    return True


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not (widget.focusProxy() or _is_passed(widget)):
        yield widget
    if not isinstance(widget, _COMPOUND):
        for part in _parts(widget):
            yield from _stops(part)


def _is_passed(widget: QWidget) -> bool:
    """Of radio buttons, Tab visits the checked one. The arrow keys lead to the others."""
    if not isinstance(widget, QRadioButton) or widget.isChecked() or not (parent := widget.parentWidget()):
        return False
    return any(other.isChecked() and other.isEnabled() for other in parent.findChildren(QRadioButton))


def _parts(widget: QWidget) -> list[QWidget]:
    """Those in its layout come first, and then the others as they are read."""

    def rank(part: QWidget) -> tuple[bool, tuple[int, ...], int, int]:
        place = _place(part, layout) if layout is not None else ()
        return not place, place, part.y(), part.x()

    layout = widget.layout()
    parts = (child for child in widget.children() if isinstance(child, QWidget))
    return sorted((p for p in parts if p.isVisible() and p.isEnabled() and not p.isWindow()), key=rank)


def _place(widget: QWidget, layout: QLayout) -> tuple[int, ...]:
    """Its number in the layout and in each inner one. Empty if it is in none."""
    if (number := layout.indexOf(widget)) >= 0:
        return (number,)
    for inner in layout.children():
        if isinstance(inner, QLayout) and (place := _place(widget, inner)):
            return layout.indexOf(inner), *place
    return ()
