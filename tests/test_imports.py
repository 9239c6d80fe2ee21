"""No module imports itself by way of others, not even in a function or behind TYPE_CHECKING."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def in_order(sources):
    graph = {name: set(imported_by(source)) & sources.keys() for name, source in sources.items()}
    return list(TopologicalSorter(graph).static_order())


def test_the_source_has_no_cycle():
    paths = [path for top in ("engine", "gui", "kitwright") for path in (ROOT / top).rglob("*.py")]
    sources = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8") for path in paths
    }
    assert len(in_order(sources)) == len(paths) > 100


def test_a_hidden_cycle_is_found():
    with pytest.raises(CycleError):
        in_order({"p.a": "def f():\n    from p import b", "p.b": "if TYPE_CHECKING:\n    from p.a import f"})
