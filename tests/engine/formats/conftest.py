import pytest

from engine.base.errors import InputError
from engine.formats.files import load_knowledge_base


@pytest.fixture
def load(tmp_path):
    """`load("a.uvl", text)` writes the file and opens it."""

    def run(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_knowledge_base(path)

    return run


@pytest.fixture
def refusal(load):
    def run(name, content):
        with pytest.raises(InputError) as caught:
            load(name, content)
        assert caught.value.file
        return caught.value

    return run
