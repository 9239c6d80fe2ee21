"""The list of the choices so far, newest first."""

from PySide6.QtCore import QAbstractListModel, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QListView

from engine.base.messages import tr
from gui import theme
from gui.configure.session import Session
from gui.controls import ROOT, Index, tip


class _Choices(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.names: list[str] = []
        session.replaced.connect(self._follow)
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        self.beginResetModel()
        self.names = list(self._session.state.choices)[::-1] if self._session.state else []
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | QIcon | None:
        state, name, colours = self._session.state, self.names[index.row()], theme.current.colours
        if state is None or role > Qt.ItemDataRole.ToolTipRole or name not in state.choices:
            return None
        if name in state.unusual:
            icon, colour, remark = "flag", colours.warning, state.unusual[name]
        elif name in state.accepted:
            icon, colour, remark = "spark", colours.good, tr("An accepted suggestion.")
        else:
            icon, colour, remark = "check", colours.accent, tr("Your choice.")
        if role == Qt.ItemDataRole.DecorationRole:
            return theme.icon(icon, colour)
        phrase = state.kb.phrase(name, state.choices[name])
        return tip(f"{phrase}\n{remark}") if role == Qt.ItemDataRole.ToolTipRole else phrase


class ChoiceList(QListView):
    """A click or Enter goes to a choice; Delete retracts it."""

    visited = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self._session, self._choices = session, _Choices(session)
        self.setModel(self._choices)
        self.setAccessibleName(tr("Choices so far"))
        self.setIconSize(QSize(14, 14))
        self.setProperty("role", "bare")
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._visit)
        self.activated.connect(self._visit)

    def _visit(self, index: Index) -> None:
        self.visited.emit(self._choices.names[index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentIndex().isValid():
            name = self._choices.names[self.currentIndex().row()]
            self._session.change(lambda configurator: configurator.retract(name))
        else:
            super().keyPressEvent(event)
