import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QObject, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from engine.base.files import shipped
from engine.formats.toml.reading import parse_toml
from gui import display
from gui.tasks import TaskRunner
from tests.window_user import User

CAR = shipped("knowledge_bases", "car.toml").read_text("utf-8")
LINE = CAR[: CAR.index("skibag -> ")].count("\n") + 1


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    user.wait()


def test_a_dropped_product_and_model_are_used_and_remembered(qtbot, tmp_path):
    product, model = tmp_path / "Größe 1.toml", tmp_path / "m.onnx"
    product.write_text(CAR.replace("model = ", "# model = "), "utf-8")
    shutil.copy(shipped("trained_models", "car.onnx"), model)
    user = User(qtbot)
    drop(user, product)
    assert (user.state.kb.title, user.state.suggestions) == ("Car", {})
    drop(user, model)
    assert user.state.suggestions
    assert user.window.settings.recent()[0] == product
    user.window.close()
    again = User(qtbot)
    assert again.state.kb.path == product
    assert again.state.suggestions


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("typo.toml", CAR.replace("skibag -> ", "skibagg -> "), f'line {LINE}, rule "c2"'),
        ("void.toml", CAR + '\n[rules.x]\nexpression = "type = combi and not skibag"', "no valid product"),
        ("broken.onnx", "not a model", "broken.onnx"),
    ],
    ids=["misspelt name", "no valid product", "corrupt model"],
)
def test_a_bad_file_gets_a_message_and_leaves_the_product_as_it_was(qtbot, tmp_path, name, content, message):
    (tmp_path / name).write_text(content, "utf-8")
    user = User(qtbot, "car")
    before = user.state
    drop(user, tmp_path / name)
    assert message in user.tab.banner.text()
    assert user.state is before


def test_the_configure_tab_follows_an_edit_and_names_the_choices_it_loses(qtbot):
    user = User(qtbot, "car")
    user.click("type", "combi")
    user.click("color", "black")
    user.click("pdc", "no")
    edited = CAR.replace('id = "black"', 'id = "onyx", former = ["black"]')
    user.tab.follow(
        parse_toml(edited + '\n[rules.x]\nexpression = "type = combi -> pdc"', user.state.kb.path)
    )
    user.wait()
    assert user.state.choices == {"type": "combi", "color": "onyx"}
    assert '"Park distance control: no"' in user.tab.banner.text()
    assert user.state.suggestions


def test_cancelling_a_slow_change_takes_it_back(qtbot):
    user, started = User(qtbot, "car"), threading.Event()

    def slow(configurator):
        configurator.choose("type", "limo")
        started.set()
        while True:
            configurator.reasoner.progress.check()

    user.tab.session.change(slow)
    assert started.wait(30)
    user.tab.session.runner.cancel()
    user.wait()
    assert user.tab.session.configurator.choices == user.state.choices == {}


def test_a_replaced_task_is_cancelled_and_its_result_dropped(qtbot):
    owner, results = QObject(), []
    runner = TaskRunner(owner)

    def until_cancelled(progress):
        while not progress.cancelled:
            pass
        return "stale"

    runner.run(until_cancelled, results.append, key="same")
    runner.run(lambda _: "fresh", results.append, key="same")
    qtbot.waitUntil(lambda: not runner.busy)
    runner.close()
    assert results == ["fresh"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("environment", "message"),
    [({}, "there is no display"), ({"QT_QPA_PLATFORM": "none-such"}, "kitwright: ")],
)
def test_without_a_usable_display_the_app_says_so_and_does_not_abort(home, environment, message):
    environment |= {"KITWRIGHT_HOME": str(home), "PATH": "/usr/bin:/bin"}
    run = subprocess.run([sys.executable, "-m", "kitwright"], env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("kitwright: ")) == (2, 1)
    assert message in run.stderr


def test_missing_libraries_are_named_with_their_packages(monkeypatch):
    missing = ["libEGL.so.1", "libxcb-icccm.so.4", "libxkbcommon-x11.so.0"]
    monkeypatch.setattr(display, "missing_libraries", lambda: missing)
    assert "apt install libegl1 libxcb-icccm4 libxkbcommon-x11-0" in display.why_qt_failed(
        "xcb-cursor0 is needed"
    )
