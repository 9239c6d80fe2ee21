import pytest

import kitwright as kw
from engine.formats.uvl import writing as uvl_writing


@pytest.fixture
def opened(tmp_path):
    def load(text, name):
        (tmp_path / name).write_text(text, "utf-8")
        return kw.load_knowledge_base(tmp_path / name)

    return load


def test_uvl_has_no_dots_in_names_or_texts_and_loses_no_words(opened):
    kb = opened(
        'format = 1\n[variables."v1.5"]\ntype = "yes/no"\nhelp = "New. Fast."\nnumbers = { "a.b" = 1 }\n'
        '[variables.v1_5]\ntype = "yes/no"\n[rules.r]\ntext = "It is so."\nexpression = \'v1_5 -> "v1.5"\'',
        "a.toml",
    )
    text = uvl_writing.uvl_text(kb)
    assert "." not in text.replace("It is so.", "")
    again = opened(text, "a.uvl")
    assert (again.variables["v1.5"].help, again.variables["v1.5"].has_number("a.b")) == ("New. Fast.", True)
    assert again.rules["c1"].text == "It is so."


AREA = (
    "format = 1\n[variables.a]\nrange = { from = 1, to = 30 }\n[variables.b]\nrange = { from = 1, to = 30 }\n"
    '[rules.r]\nexpression = "a * b <= 100"'
)


def test_a_product_of_two_ranges_opens_again(opened):
    configurator = kw.Configurator(opened(uvl_writing.uvl_text(opened(AREA, "a.toml")), "a.uvl"))
    configurator.choose("a=25", "yes")
    assert [n for n in range(1, 31) if "yes" in configurator.allowed()[f"b={n}"]] == [1, 2, 3, 4]


def test_arithmetic_that_would_not_open_in_time_is_refused_when_written(opened, monkeypatch):
    monkeypatch.setattr(uvl_writing, "_TRIAL_SECONDS", 0)
    with pytest.raises(kw.InputError, match="too long to open"):
        uvl_writing.uvl_text(opened(AREA.replace("*", "+").replace("30", "300"), "a.toml"))


def test_an_integer_feature_with_bounds_is_a_range(opened):
    head = "features\n\tR\n\t\tmandatory\n\t\t\tInteger N\n\t\toptional\n\t\t\tF\nconstraints\n\tN > 3 => F\n"
    configurator = kw.Configurator(opened(f"{head}\t1 < N\n\tN <= 5.5\n", "a.uvl"))
    configurator.choose("F", "no")
    assert (configurator.kb.variables["N"].values, configurator.allowed()["N"]) == (
        ("2", "3", "4", "5"),
        ("2", "3"),
    )
    with pytest.raises(kw.InputError, match=r'line 4: the Integer feature "N" is an unbounded'):
        opened(f"{head}\tN > 1\n", "a.uvl")
    with pytest.raises(kw.InputError, match="no valid product"):
        kw.Configurator(opened(f"{head}\tN > 4 & N < 2\n", "a.uvl"))


@pytest.mark.parametrize(
    ("comments", "names"),
    [
        ("c 4 variables and one clause", ["x1", "x2", "x3", "x4"]),
        ("c 3 sizes\nc 3 rules", ["x1", "x2", "x3", "x4"]),
        ("c 4 variables\nc 1 A\nc 2 B\nc 3 C\nc 4 D d", ["A", "B", "C", "D d"]),
        ("c 4 D\nc 3 C\nc 2 B", ["x1", "B", "C", "D"]),
    ],
)
def test_a_remark_in_dimacs_names_no_variable(opened, comments, names):
    assert list(opened(f"{comments}\np cnf 4 1\n1 2 0\n", "a.cnf").variables) == names
