import re
from pathlib import Path

from engine.formats.toml.reading import parse_toml
from engine.formats.toml.variables import VALUE_KEYS, VARIABLE_KEYS
from tests.random_products import having, products

PAGE = (Path(__file__).parents[3] / "docs" / "knowledge-base.md").read_text("utf-8")


def test_the_pages_examples_load_and_pass_their_own_test_cases():
    kb = parse_toml("\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)))
    everything = products(kb)
    assert len(kb.cases) == 2
    for case in kb.cases.values():
        fitting = having(everything, case.choices)
        assert bool(fitting) == case.possible
        assert having(fitting, case.forces) == fitting


def test_every_key_of_variables_and_values_is_described():
    assert [key for key in (*VARIABLE_KEYS, *VALUE_KEYS) if f"`{key}`" not in PAGE] == []
