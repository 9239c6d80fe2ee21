from PySide6.QtCore import QObject, QTimer

from gui.slices import Slices


def test_other_events_have_their_turn_between_the_steps(qtbot):
    owner, happened = QObject(), []

    def steps():
        for number in range(2):
            QTimer.singleShot(0, lambda: happened.append("event"))
            yield happened.append(number)

    Slices(owner, steps())
    qtbot.waitUntil(lambda: not owner.findChildren(Slices))
    assert happened == [0, "event", 1, "event"]
