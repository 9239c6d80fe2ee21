from decimal import Decimal

import pytest
from PySide6.QtGui import QGuiApplication

from engine.editing.draft import Draft, Item
from tests.engine.editing.drafts import CAR, diff
from tests.gui.editor.modeller import Modeller, own_car
from tests.window_user import confirm_import, preview_in


@pytest.fixture
def modeller(qtbot):
    return Modeller(qtbot)


def changes(modeller):
    return diff(Draft.of(CAR), modeller.tab.session.draft)


def test_looking_at_every_item_changes_nothing(qtbot):
    modeller = Modeller(qtbot, "switchgear")
    modeller.outline.setFocus()
    seen = set()
    for _ in range(modeller.outline.count):
        seen.add(modeller.page.item)
        modeller.keys("Down")
    assert seen == set(modeller.tab.session.draft.places)
    assert modeller.tab.session.copy.done == []


def test_a_misspelt_name_is_marked_as_it_is_typed_and_links_to_its_rule(modeller):
    modeller.visit("rules", "c2")
    formula = modeller.form.formula
    modeller.fill(formula.field, "skibagg -> type = ")
    offered = formula.field.suggestions.list
    assert [offered.item(n).text() for n in range(offered.count())] == ["city", "limo", "combi", "xdrive"]
    modeller.keys("Down", "Return")
    assert formula.field.text() == "skibagg -> type = limo"
    assert 'Did you mean "skibag"?' in formula.verdict.text()
    assert [mark.cursor.selectedText() for mark in formula.field.extraSelections()] == ["skibagg"]
    modeller.visit("variables", "pdc")
    assert modeller.findings[0].startswith('Error in rule "c2"')
    modeller.click(modeller.tab.findings.list.viewport())
    assert modeller.page.item == Item("rules", "c2")


def test_the_builder_shows_a_typed_rule_and_writes_lists_and_limits(modeller):
    modeller.visit("rules", "c3")
    given, demanded = modeller.form.builder.given.rows[0], modeller.form.builder.demanded.rows[0]
    assert (given.variable.text(), given.value.text(), demanded.value.text()) == ("fuel", "1.7", "city")
    modeller.choose(given.verb, "is at most")
    modeller.fill(given.value, "2\t")
    modeller.choose(demanded.verb, "is one of")
    modeller.click(demanded.value)
    modeller.keys("Down", "Return")
    assert changes(modeller)[-1] == '+ expression = "fuel <= 2 -> type in {city, limo}"'
    modeller.fill(given.variable, "nothing\t")
    assert "fuel <= 2 ->" in modeller.text


def test_undo_is_exact_and_shortcuts_act_on_what_has_the_focus(modeller):
    modeller.visit("variables", "color")
    modeller.fill(modeller.form.label, "Paint")
    modeller.keys("Home", "Del")
    modeller.cell(1, 2)
    modeller.keys("Del")
    assert changes(modeller)[-1] == '+     { id = "black", label = "Black" },'
    edited = modeller.text
    modeller.keys("Ctrl+F")
    modeller.type("x")
    modeller.keys("Ctrl+Z")
    assert (modeller.page.search.text(), modeller.text) == ("", edited)
    modeller.outline.setFocus()
    modeller.keys("Alt+Up", "Ctrl+D")
    assert list(modeller.kb.variables)[:4] == ["type", "color", "color_2", "fuel"]
    modeller.outline.setFocus()
    modeller.keys("Del")
    assert "color_2" not in modeller.text
    modeller.form.label.setFocus()
    modeller.keys(*["Ctrl+Z"] * 5)
    assert (modeller.text, modeller.form.label.text()) == (CAR, "Colour")
    assert not modeller.tab.session.copy.is_modified
    modeller.keys("Ctrl+Shift+Z", "Ctrl+Y")
    assert modeller.text == edited


def test_renames_reach_the_rules_and_the_configure_tab(modeller):
    modeller.keys("Ctrl+1")
    modeller.user.click("type", "combi")
    modeller.keys("Ctrl+2")
    modeller.visit("variables", "type")
    modeller.fill(modeller.form.name, "body\tBody")
    modeller.cell(2, 0)
    modeller.type("estate\n")
    assert 'expression = "body = estate -> skibag"' in modeller.text
    assert (modeller.kb.variables["body"].former, modeller.kb.variables["body"].label) == (("type",), "Body")
    assert "None of 400 past orders" in modeller.tab.impact.notes.plain
    modeller.fill(modeller.form.name, "fuel\n")
    assert ("is taken" in modeller.tab.banner.text(), modeller.form.name.text()) == (True, "body")
    modeller.keys("Ctrl+1")
    modeller.user.wait()
    assert modeller.user.state.choices == {"body": "estate"}
    assert modeller.user.state.suggestions


def test_deleting_shows_first_what_depends_on_it(modeller):
    modeller.visit("variables", "skibag")
    users = [Item("rules", "c2"), Item("rules", "c5"), Item("tests", "city_with_skis")]
    assert modeller.form.used_in.places == users
    modeller.keys("Del")
    assert modeller.dialog.notes.places == users
    modeller.click(modeller.dialog.cancel)
    assert modeller.text == CAR
    modeller.click(modeller.page.delete)
    modeller.click(modeller.dialog.together)
    assert list(modeller.kb.rules) == ["c1", "c3", "c4", "c6"]

    modeller.visit("variables", "type")
    modeller.cell(1, 0)
    assert modeller.form.used_in.places == [Item("rules", "c6")]
    modeller.keys("Del")
    modeller.click(modeller.dialog.alone)
    assert modeller.findings[0].startswith('Error in rule "c6"')


def test_values_and_prices_are_pasted_and_a_bad_number_is_refused(modeller):
    modeller.visit("variables", "color")
    modeller.cell(2, 0)
    modeller.paste("007\tAgent\t1.250,50\n1,7\t\ton request\n")
    modeller.cell(0, 2)
    modeller.paste("10\n\n30\n")
    color = modeller.kb.variables["color"]
    prices = {value: color.about(value).price for value in color.values}
    assert prices == {"white": 10, "black": None, "007": 30, "1,7": "on request"}
    modeller.keys("Shift+Left", "Shift+Down", "Ctrl+C")
    assert QGuiApplication.clipboard().text() == "White\t10\nBlack\t\n"

    modeller.visit("variables", "pdc")
    modeller.fill(modeller.form.price, "12x\t")
    assert (modeller.form.price.text(), modeller.form.price.fault[:20]) == ("12x", '"12x" is not a price')
    assert modeller.kb.variables["pdc"].price_of("yes") == 590
    modeller.visit("product", "")
    QGuiApplication.clipboard().setText("Ski bag\t\t99,5\nRoof\topen\t1\n")
    modeller.click(modeller.form.paste)
    assert "Roof, open" in preview_in(modeller.qtbot, modeller.form).changes.cells.rows[1][0]
    confirm_import(modeller.qtbot, modeller.form)
    assert modeller.kb.variables["skibag"].price_of("yes") == Decimal("99.5")


@pytest.mark.parametrize(
    ("name", "price", "text"), [("de_DE", 1250, "1250"), ("en_GB", Decimal("1.25"), "1.25")]
)
def test_a_price_field_shows_what_it_understood(modeller, locale, name, price, text):
    locale(name)
    modeller.visit("variables", "pdc")
    modeller.fill(modeller.form.price, "1.250\t")
    assert (modeller.kb.variables["pdc"].price_of("yes"), modeller.form.price.text()) == (price, text)


def test_a_range_with_a_condition_is_made_in_the_form(modeller):
    modeller.add("variables", "length")
    modeller.choose(modeller.form.kind, "Range of numbers")
    modeller.fill(modeller.form.range.fields["from"], "1,5\t3\t0.5\t")
    modeller.click(modeller.form.pick)
    modeller.fill(modeller.form.builder.demanded.rows[0].variable, "ski\n")
    assert modeller.kb.variables["length"].values == ("1.5", "2", "2.5", "3", "n/a")
    modeller.fill(modeller.form.condition.field, "")
    assert modeller.kb.variables["length"].condition is None


def test_a_table_is_pasted_edited_and_imported(modeller, tmp_path):
    modeller.add("tables", "fits")
    QGuiApplication.clipboard().setText("Fuel\tColour\n1,70\tWhite\n2.6\tgreen\n")
    modeller.click(modeller.form.grid.paste)
    assert '"green" is not a value' in modeller.form.rows.fault(1, 1)
    assert modeller.findings[0].startswith('Error in table "fits"')
    modeller.click(modeller.tab.findings.list.viewport())
    modeller.form.grid.setFocus()
    modeller.type("black\n")
    modeller.cell(1, 0)
    modeller.keys("Ctrl+D", "Del", "Alt+Up")
    rows = [(None, ("black",)), (("1.7",), ("white",)), (("2.6",), ("black",))]
    assert list(modeller.kb.tables["fits"].rows()) == rows
    (tmp_path / "fits.csv").write_text("type;fuel\ncity;1,7\n")
    modeller.form.import_file(tmp_path / "fits.csv")
    confirm_import(modeller.qtbot, modeller.form)
    assert list(modeller.kb.tables["fits"].rows()) == [(("city",), ("1.7",))]


def test_search_finds_values_and_sentences_but_not_the_files_own_words(modeller):
    def listed():
        return [item.id for item in map(modeller.outline.item_at, range(modeller.outline.count)) if item.id]

    modeller.keys("Ctrl+F")
    modeller.type("limo\n")
    assert (listed(), modeller.page.item.id) == (["type", "c6"], "type")
    modeller.fill(modeller.page.search, "expression")
    assert listed() == []


def test_a_finding_has_its_reason_with_links_and_users_text_stays_text(modeller):
    modeller.add("rules", "new")
    modeller.type("<b>No</b> bags\tnot skibag")
    assert "Dead value\nType can never be Combi." in modeller.findings
    notes = modeller.tab.findings.notes
    assert notes.places == [Item("variables", "type"), Item("rules", "c5"), Item("rules", "new")]
    assert "&lt;b&gt;No" in notes.text()
    notes.setFocus()
    modeller.keys("Tab", "Tab", "Return")
    assert modeller.page.item == Item("rules", "c5")


def test_a_forgotten_rule_is_proposed_dismissed_brought_back_and_accepted(qtbot, tmp_path):
    modeller = Modeller(qtbot, own_car(tmp_path, CAR.replace("type = combi -> skibag", "true")))
    page = modeller.tab.proposals
    modeller.turn_to("Rules from history")
    first, *others = page.table.cells.rows
    assert "Combi" in first[0]
    modeller.click(page.dismiss)
    modeller.wait()
    assert page.table.cells.rows == others
    modeller.click(page.recall)
    modeller.wait()
    modeller.click(page.accept)
    assert modeller.tab.banner.text().startswith("Added the rule: If ")
    assert modeller.kb.rules["from_history"].text == first[0]
    assert first not in page.table.cells.rows
