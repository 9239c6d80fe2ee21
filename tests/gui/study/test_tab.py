import threading

import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from engine.study.protocol import _Folds
from engine.study.settings import Role, Search, Settings
from gui.study import files
from gui.study.tab import TRYING, StudyTab
from tests.engine.study.plain import planted, write_csv
from tests.window_user import confirm_import, preview_in

QUICK = Settings(("dcr",), Search.BPSO, folds=2, seed=5)


@pytest.fixture
def tab(qtbot):
    tab = StudyTab()
    qtbot.addWidget(tab, before_close_func=StudyTab.shut_down)
    tab.resize(1280, 660)
    tab.show()
    return tab


@pytest.fixture
def wait(qtbot, tab):
    return lambda until=lambda: not tab.runner.busy: qtbot.waitUntil(until, timeout=60_000)


@pytest.fixture
def click(qtbot, wait):
    def press(button):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        wait()

    return press


@pytest.fixture
def ratings(qtbot, tab, wait, tmp_path):
    tab.open(path := write_csv(planted(), tmp_path / "ratings.csv"))
    confirm_import(qtbot, tab)
    wait()
    tab.form.show_settings(QUICK)
    return path


def test_the_example_opens_with_its_roles_guessed(tab, click):
    click(tab.welcome.example)
    assert tab.columns.boxes["gender"].currentText() == "User feature"
    assert tab.run_button.isEnabled()
    assert not tab.save_button.isEnabled()


def test_a_run_shows_its_verdict_grid_and_charts_and_can_be_tried(tab, ratings, click, wait, qtbot):
    click(tab.run_button)
    assert tab.results.headline.text() == "Context helps here: “mood” matters."
    assert (tab.results.grid.cell(0, 0).text(), tab.results.grid.cell(0, 4).text()[:7]) == ("mood", "matters")
    wait(lambda: tab.results.errors.image is not None and tab.results.curves.image is not None)
    tab.pages.setCurrentIndex(TRYING)
    tab.trying.contexts["mood"].setCurrentText("a")
    wait(lambda: not tab.trying.runner.busy)
    low = float(tab.trying.items.cell(0, 2).text())
    qtbot.keyClick(tab.trying.contexts["mood"], "c")
    wait(lambda: not tab.trying.runner.busy)
    assert float(tab.trying.items.cell(0, 2).text()) > low + 1


def test_a_corrected_role_is_used_and_a_missing_one_is_explained(tab, ratings, click, wait, qtbot):
    qtbot.keyClick(tab.columns.boxes["rating"], Qt.Key.Key_End)
    wait()
    assert "no column holds the rating" in tab.columns.notes.text()
    assert not tab.run_button.isEnabled()
    qtbot.keyClick(tab.columns.boxes["rating"], "r")
    qtbot.keyClick(tab.columns.boxes["mood"], Qt.Key.Key_End)
    click(tab.run_button)
    assert tab.study.roles[3].role is Role.IGNORED
    assert tab.results.headline.text() == "No context helps here."


def test_curves_are_live_and_cancel_keeps_the_best_so_far(tab, ratings, wait, monkeypatch):
    watch, resume = _Folds._watch, threading.Event()

    def pausing(self, run, fold, curves, optimum):
        watch(self, run, fold, curves, optimum)
        if len(curves[0].rmse) == 10:
            resume.wait(60)

    monkeypatch.setattr(_Folds, "_watch", pausing)
    tab.run()
    wait(lambda: tab.results.curves.chart is not None)
    tab.busy.cancel.click()
    resume.set()
    wait()
    assert tab.results.headline.text().startswith("Stopped early")
    assert tab.study.outcome("dcr").rmse < tab.study.outcome("cf").rmse


def test_a_study_saves_and_reopens_even_without_its_ratings(tab, ratings, click, wait, monkeypatch, tmp_path):
    click(tab.run_button)
    study = tab.study
    monkeypatch.setattr(files, "ask_to_save", lambda *_: tmp_path / "mine.json")
    click(tab.save_button)
    tab.form.show_settings(Settings())
    tab.open(tmp_path / "mine.study.json")
    wait()
    assert (tab.study, tab.form.settings(), tab.run_button.isEnabled()) == (study, QUICK, True)
    ratings.unlink()
    tab.open(tmp_path / "mine.study.json")
    wait()
    assert (tab.study, tab.run_button.isEnabled()) == (study, False)
    assert "no longer here" in tab.banner.text()


def test_unsaved_results_are_not_lost_without_a_question(tab, ratings, click, wait, monkeypatch):
    click(tab.run_button)
    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.escapeButton().click())
    tab.open_example()
    wait()
    assert tab.study is not None
    assert not tab.may_close()
    monkeypatch.setattr(
        QMessageBox, "exec", lambda box: next(b for b in box.buttons() if b.text() == "Discard").click()
    )
    assert tab.may_close()


def test_errors_appear_in_the_tab_and_leave_it_usable(tab, ratings, click, wait, qtbot, tmp_path):
    qtbot.keyClicks(tab.form.relaxation, "wether;;")
    click(tab.run_button)
    assert 'Did you mean "weather"?' in tab.banner.text()
    tab.open(tmp_path / "absent.csv")
    assert "Cannot be read" in preview_in(qtbot, tab).problem.text()
    assert tab.run_button.isEnabled()


def test_the_sheet_of_a_workbook_that_holds_ratings_is_found(qtbot, tab, wait, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "survey.xlsx") as book:
        book.add_worksheet("Notes").write_column(0, 0, ["About", "A survey"])
        sheet = book.add_worksheet("Ratings")
        rows = ([f"u{i % 9}", f"i{i % 7}", 1 + i % 5] for i in range(60))
        for line, row in enumerate([["user", "item", "rating"], *rows]):
            sheet.write_row(line, 0, row)
    tab.open(path)
    confirm_import(qtbot, tab)
    wait()
    assert (tab.loaded.tables.source.sheet, len(tab.loaded.data.ratings)) == ("Ratings", 60)


@pytest.mark.parametrize(
    ("header", "answer", "rows", "implicit"),
    [
        ("rating", "It means missing", 48, False),
        ("rating", "It is a rating", 60, False),
        ("y", "Each row is an event", 60, True),
    ],
)
def test_the_preview_asks_what_it_cannot_know(qtbot, tab, wait, tmp_path, header, answer, rows, implicit):
    lines = (f"u{n % 9},i{n % 7},{n % 5 or -1}" for n in range(60))
    (path := tmp_path / "r.csv").write_text("\n".join((f"user,item,{header}", *lines)))
    tab.open(path)
    preview = preview_in(qtbot, tab)
    assert not preview.ok.isEnabled()
    next(button for button in preview.answers if button.text() == answer).click()
    confirm_import(qtbot, tab)
    wait()
    ratings = tab.loaded.checked().data.ratings
    assert (len(ratings), ratings.implicit, tab.form.implicit.isChecked()) == (rows, implicit, implicit)


def test_a_file_of_items_gives_titles_and_predictions_are_exported(
    tab, ratings, click, wait, monkeypatch, tmp_path
):
    (items := tmp_path / "items.csv").write_text(
        "item,title\n" + "".join(f"i{n},Dish {n}\n" for n in range(10))
    )
    monkeypatch.setattr(files, "ask_to_open", lambda *_: items)
    monkeypatch.setattr(files, "ask_to_save", lambda *_: tmp_path / "p.csv")
    click(tab.form.files["item_file"])
    click(tab.run_button)
    assert tab.values.table.cell(0, 0).text() == "c"
    click(tab.details.predictions)
    assert len((tmp_path / "p.csv").read_text("utf-8").splitlines()) == 601
    tab.pages.setCurrentIndex(TRYING)
    wait(lambda: not tab.trying.runner.busy)
    assert tab.trying.items.cell(0, 1).text().startswith("Dish")
