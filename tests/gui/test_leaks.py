import gc
import threading
import weakref

import pytest
from PySide6.QtWidgets import QApplication

from engine.formats.files import knowledge_base_path
from tests.window_user import User


@pytest.fixture
def no_collector():
    """As in the window, where what was set aside is not collected."""
    gc.disable()
    yield
    gc.enable()


def test_closed_products_leave_no_memory_widget_or_thread_behind(qtbot, no_collector):
    user, products, counts = User(qtbot, "switchgear"), [], []
    for _ in range(4):
        user.click("rated_voltage", "145")
        user.click("rated_voltage", "245")
        user.press(user.tab.finish)
        QApplication.activeModalWidget().reject()
        user.press(user.tab.reset)
        products += map(weakref.ref, (user.state.kb, user.tab.session.configurator.reasoner))
        user.window.open(knowledge_base_path("switchgear"))
        user.wait()
        counts.append((len(QApplication.allWidgets()), threading.active_count()))
    assert [product() for product in products] == [None] * 8
    assert counts[-1] == counts[1]
