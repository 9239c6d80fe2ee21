import pytest

from engine.formats.files import load_knowledge_base
from engine.training.extra import training_is_installed
from tests.gui.editor.modeller import ORDERS, Modeller
from tests.random_products import products
from tests.window_user import confirm_import


def build_the_car(modeller):
    modeller.fill(modeller.form.title, "My car")
    modeller.add("groups", "body")
    for name, kind, values in (
        ("type", "List of names", "city\nlimo\ncombi\nxdrive\n"),
        ("fuel", "List of numbers", "1,7\n2.6\n4.20\n"),
        ("color", "List of names", "white\nblack\n"),
    ):
        modeller.add("variables", name)
        modeller.choose(modeller.form.kind, kind)
        modeller.cell(0, 0)
        modeller.type(values)
    modeller.cell(1, 2)
    modeller.type("650\n")
    for name in ("four_wheel", "skibag", "pdc"):
        modeller.add("variables", name)

    for name, formula in (
        ("c1", "fo\n -> ty\n = xd\n"),
        ("c2", "skibag -> type != city"),
        ("c3", "fuel = 1.7 -> type = city"),
        ("c4", "not (fuel = 2.6 and type = xdrive)"),
    ):
        modeller.add("rules", name)
        modeller.type(f"\t{formula}")
    modeller.add("rules", "c5")
    given, demanded = modeller.form.builder.given.rows[0], modeller.form.builder.demanded.rows[0]
    modeller.fill(given.variable, "ty\t\tcom\t")
    modeller.fill(demanded.variable, "ski\n")
    assert given.value.text() == "combi"
    assert modeller.form.formula.field.text() == "type = combi -> skibag"
    modeller.add("tables", "c6")
    modeller.choose(modeller.form.meaning, "Forbidden")
    for name in ("type", "pdc"):
        modeller.fill(modeller.form.column, f"{name}\n")
    modeller.cell(0, 0)
    modeller.type("limo\tno\n")

    modeller.add("tests", "all_wheels")
    modeller.fill(modeller.form.choices.rows[0].variable, "four\n")
    modeller.fill(modeller.form.forces.rows[0].variable, "fuel\t4.2\t")


@pytest.mark.skipif(not training_is_installed(), reason="needs the train extra")
def test_the_car_is_built_from_an_empty_file_trained_and_configured(qtbot, tmp_path):
    (path := tmp_path / "mine.toml").touch()
    modeller = Modeller(qtbot)
    modeller.window.open(path)
    modeller.wait()
    build_the_car(modeller)
    assert modeller.findings == []
    modeller.save()
    built = load_knowledge_base(path)
    assert products(built) == products(load_knowledge_base("car"))
    assert built.cases["all_wheels"].forces == {"fuel": "4.2"}
    assert {(variable.group, variable.former) for variable in built.variables.values()} == {("body", ())}

    modeller.turn_to("Recommender")
    panel = modeller.tab.recommender
    panel.history.preview(ORDERS)
    confirm_import(qtbot, panel)
    modeller.save()
    modeller.click(panel.train)
    modeller.wait()
    modeller.click(panel.adopt)
    modeller.wait()
    assert load_knowledge_base(path).model_path == tmp_path / "mine.onnx"

    modeller.keys("Ctrl+1")
    user = modeller.user
    user.wait()
    assert user.state.kb.title == "My car"
    user.click("type", "combi")
    user.click("color", "black")
    assert user.state.allowed_values("skibag") == ["yes"]
    assert user.state.suggestions.keys() == {"fuel", "pdc"}
    assert user.tab.session.configurator.price() == 650
