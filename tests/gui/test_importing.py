import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.editing.draft import Draft
from engine.editing.price_lists import PriceTable
from engine.editing.working_copy import from_starter
from engine.formats.starter.building import StarterTable
from engine.orders.history import HistorySource, read_history
from gui.importing.dialog import ImportDialog
from tests.engine.editing.drafts import CAR
from tests.window_user import confirm_import, preview_in


@pytest.fixture
def preview(qtbot, tmp_path):
    """Opens the preview on these bytes. Whatever is imported goes to `preview.taken`."""
    qtbot.addWidget(parent := QWidget())
    parent.show()

    def open_on(kind, data):
        (tmp_path / "table.csv").write_bytes(data)
        ImportDialog(parent, kind, tmp_path / "table.csv", open_on.taken.append).open()
        return preview_in(qtbot, parent)

    open_on.taken, open_on.parent = [], parent
    return open_on


def pick(qtbot, dialog, box, title):
    box.setCurrentIndex(box.findText(title, Qt.MatchFlag.MatchStartsWith))
    box.activated.emit(box.currentIndex())
    qtbot.waitUntil(lambda: not dialog.runner.busy)


def test_two_price_columns_are_asked_about_before_anything_can_be_imported(qtbot, preview):
    dialog = preview(PriceTable(Draft.of(CAR)), b"a,b,Was,Now\ntype,limo,100,110\n")
    assert (dialog.ok.isEnabled(), [button.text() for button in dialog.answers]) == (
        False,
        ["Take “Was”", "Take “Now”"],
    )
    qtbot.mouseClick(dialog.answers[1], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(dialog.ok.isEnabled)
    assert dialog.changes.cells.rows[0][2] == "110.00 EUR"
    pick(qtbot, dialog, dialog.rows.boxes["Was"], "Price")
    assert dialog.rows.boxes["Now"].currentText() == "Not read"
    confirm_import(qtbot, preview.parent)
    assert preview.taken[0].taken().changes[0].new == 100


def test_the_encoding_and_the_header_row_can_be_changed_and_stay_with_the_product(qtbot, preview):
    dialog = preview(StarterTable(), "a;b\nwood;edge\nświerk;x1\nbuk;x2\n".encode("cp1250"))
    pick(qtbot, dialog, dialog.encoding, "Windows-1250")
    pick(qtbot, dialog, dialog.header, "Line 2")
    assert dialog.rows.cells.rows[0] == (3, ("świerk", "x1"))
    confirm_import(qtbot, preview.parent)
    kb = from_starter(preview.taken[0].taken().kb).draft.compiled(None)[0]
    assert kb.variables["wood"].values == ("buk", "świerk")
    assert read_history(kb, HistorySource()).orders.popularity.tolist() == [1, 1, 1, 1]


def test_a_table_that_cannot_be_read_is_still_shown_with_its_fault(preview):
    dialog = preview(PriceTable(Draft.of(CAR)), b"a,b,c\ntype,limo,1,250\n")
    assert "too many cells" in dialog.problem.text()
    assert (len(dialog.rows.cells.rows), dialog.ok.isEnabled()) == (2, False)
