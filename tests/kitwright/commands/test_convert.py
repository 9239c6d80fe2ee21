import pytest
import xlsxwriter

from engine.formats.files import load_knowledge_base

ORDERS = "Order no;Customer;Größe;colour\n1;Northgrid;1,7;red\n2;Southgrid;007;n/a\n"


@pytest.fixture
def orders(tmp_path):
    (tmp_path / "orders.csv").write_text(ORDERS, "cp1252")
    return tmp_path / "orders.csv"


def test_an_order_table_becomes_a_starter_without_its_customers(cli, orders, tmp_path):
    (tmp_path / "out").mkdir()
    outcome = cli("convert", orders, tmp_path / "out/kb.toml")
    kb = load_knowledge_base(tmp_path / "out/kb.toml")
    assert kb.layout.domains == {"Größe": ("1,7", "007"), "colour": ("n/a", "red")}
    assert kb.history_path.samefile(orders)
    assert "Customer: looks like customers" in outcome.out
    assert "Northgrid" not in kb.path.read_text("utf-8") + outcome.out


def test_spellings_that_look_alike_are_kept_and_pointed_out(cli, orders, tmp_path):
    orders.write_text("colour,size,code\nred,2,007\nRed,2.0,7\n")
    out = cli("convert", orders, tmp_path / "kb.toml").out
    assert "Check colour: 'Red' and 'red'" in out
    assert "size: 1 value: 2\n" in out
    assert "Check code" not in out


def test_columns_and_encoding_can_be_named(cli, orders, tmp_path):
    orders.write_text(ORDERS, "cp850")
    cli("convert", orders, tmp_path / "kb.toml", "--columns", "customer, größe", "--encoding", "cp850")
    assert list(load_knowledge_base(tmp_path / "kb.toml").variables) == ["Customer", "Größe"]


def test_the_sheet_that_was_read_is_named(cli, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "orders.xlsx") as workbook:
        for name in ("Old", "New"):
            workbook.add_worksheet(name).write_column(0, 0, ["colour", name, "red"])
    assert 'sheet "Old"' in cli("convert", tmp_path / "orders.xlsx", tmp_path / "kb.toml").out
    cli("convert", tmp_path / "orders.xlsx", tmp_path / "kb.toml", "--sheet", "new")
    assert load_knowledge_base(tmp_path / "kb.toml").variables["colour"].values == ("New", "red")


@pytest.mark.parametrize("suffix", ["toml", "uvl", "dimacs"])
def test_an_example_converts_to_each_format(cli, tmp_path, suffix):
    assert cli("convert", "switchgear", tmp_path / f"kb.{suffix}").status == 0
    assert "tank_heating" in load_knowledge_base(tmp_path / f"kb.{suffix}").variables


def test_bad_input_exits_with_2_and_one_message(cli, orders, tmp_path):
    cli("convert", "car", tmp_path / "car.toml")
    for arguments, words in [
        ((tmp_path / "car.toml", tmp_path / "car.toml"), "overwrite an input"),
        (("car", tmp_path / "car.pdf"), "End the name in"),
        (("car", tmp_path / "nowhere/car.toml"), "cannot be written"),
        (("car", tmp_path / "b.toml", "--columns", "a"), "are for tables"),
        ((orders, tmp_path / "b.toml", "--columns", "color"), 'Did you mean "colour"?'),
        ((orders, tmp_path / "b.toml", "--encoding", "nonesuch"), "nonesuch"),
    ]:
        outcome = cli("convert", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert words in outcome.err


def test_an_imported_model_is_an_input_too(cli, tmp_path):
    (tmp_path / "part.uvl").write_text("features\n\tPart\n")
    (tmp_path / "top.uvl").write_text("imports\n\tpart\nfeatures\n\tTop\n\t\tor\n\t\t\tpart.Part\n")
    assert cli("convert", tmp_path / "top.uvl", tmp_path / "part.uvl").status == 2
    assert (tmp_path / "part.uvl").read_text() == "features\n\tPart\n"
