import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from engine.base.files import shipped
from engine.formats.files import load_knowledge_base
from engine.recommending.model import load_recommender
from gui.editor.recommender.panel import RecommenderPanel
from gui.tasks import TaskRunner


@pytest.fixture
def car(tmp_path):
    """The example, with its history and its model, as a product of the user's own."""
    text = shipped("knowledge_bases", "car.toml").read_text("utf-8")
    (tmp_path / "car.toml").write_text(text.replace("../trained_models/", ""), "utf-8")
    shutil.copyfile(shipped("trained_models", "car.onnx"), tmp_path / "car.onnx")
    name = "car-synthetic-orders.csv"
    shutil.copyfile(shipped("knowledge_bases", name), tmp_path / name)
    return tmp_path / "car.toml"


@pytest.fixture
def panel(qtbot):
    panel = RecommenderPanel()
    qtbot.addWidget(panel)
    panel.show()
    yield panel
    for runner in panel.findChildren(TaskRunner):
        runner.close()


def shown(qtbot, panel, path, saved=True):
    with qtbot.waitSignal(panel.history.checked, timeout=30_000):
        panel.show_product(load_knowledge_base(path), path if saved else None)


def press(qtbot, button):
    assert button.isVisible()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_new_model_is_compared_and_replaces_the_old_one_only_when_adopted(qtbot, panel, car):
    history, model = car.with_name("car-synthetic-orders.csv"), car.with_suffix(".onnx")
    history.write_text("".join(history.read_text("utf-8").splitlines(keepends=True)[:301]), "utf-8")
    before = model.read_bytes()
    shown(qtbot, panel, car, saved=False)
    assert "Used 300 of 300 rows" in panel.history.fit.text()
    assert "400 orders" in panel.history.model.text()

    press(qtbot, panel.train)
    qtbot.waitUntil(panel.adopt.isVisible, timeout=180_000)
    new, _, popular = (figure.text() for figure in panel.outcome.figures.values())
    assert float(new.rstrip(" %")) < float(popular.rstrip(" %"))
    assert panel.outcome.titles.tabText(2) == "Consistency"
    with qtbot.waitSignal(panel.save_wanted):
        press(qtbot, panel.adopt)
    assert model.read_bytes() == before

    shown(qtbot, panel, car)
    with qtbot.waitSignal(panel.model_adopted) as adopted:
        press(qtbot, panel.adopt)
    assert adopted.args == [model]
    assert load_recommender(model).orders.total == 300


def test_cancelling_leaves_the_model_as_it_was(qtbot, panel, car):
    before = car.with_suffix(".onnx").read_bytes()
    shown(qtbot, panel, car)
    with qtbot.waitSignal(panel.runner.reported, timeout=60_000):
        press(qtbot, panel.train)
    qtbot.waitUntil(panel.busy.isVisible)
    press(qtbot, panel.busy.cancel)
    qtbot.waitUntil(panel.train.isEnabled)
    assert "Cancelled" in panel.banner.text()
    assert car.with_suffix(".onnx").read_bytes() == before


def test_without_tensorflow_it_shows_the_command_that_installs_it(qtbot, panel, car, monkeypatch):
    monkeypatch.setattr("gui.editor.recommender.panel.training_is_installed", lambda: False)
    shown(qtbot, panel, car)
    press(qtbot, panel.train)
    press(qtbot, panel.banner.action)
    assert not panel.is_training
    assert "tf2onnx" in QGuiApplication.clipboard().text()


def test_a_column_of_dates_is_used_until_it_is_turned_off(qtbot, panel, car):
    history = car.with_name("car-synthetic-orders.csv")
    header, *rows = history.read_text("utf-8").splitlines()
    dated = [f"{header},sold", *(f"{row},20{10 + i % 15}-03-01" for i, row in enumerate(rows))]
    history.write_text("\n".join(dated), "utf-8")
    shown(qtbot, panel, car)
    assert 'dated by the column "sold"' in panel.history.fit.text()
    with qtbot.waitSignal(panel.history.checked):
        qtbot.keyClick(panel.history.recency, Qt.Key.Key_Up)
    assert "dated by" not in panel.history.fit.text()
    assert not panel.history.source.with_dates


def test_any_column_can_be_chosen_as_that_of_the_customers(qtbot, panel, car):
    history = car.with_name("car-synthetic-orders.csv")
    header, *rows = history.read_text("utf-8").splitlines()
    history.write_text(
        "\n".join([f"{header},fleet", *(f"{r},F{i % 7}" for i, r in enumerate(rows))]), "utf-8"
    )
    shown(qtbot, panel, car)
    with qtbot.waitSignal(panel.history.checked):
        qtbot.keyClick(panel.history.customers, Qt.Key.Key_Down)
    assert 'The column "fleet" names 7 customers.' in panel.history.fit.text()


def test_a_history_of_something_else_is_explained_and_cannot_be_trained_on(qtbot, panel, car):
    car.with_name("car-synthetic-orders.csv").write_text("fruit,taste\napple,sour\n")
    shown(qtbot, panel, car)
    assert "no column is a variable" in panel.history.fault.text()
    assert not panel.train.isEnabled()
