import subprocess
import sys

import pytest

from engine.base.errors import InputError
from engine.base.files import shipped
from engine.editing import working_copy
from engine.editing.adopting import adopt
from engine.editing.draft import PRODUCT
from engine.editing.edits import Set
from engine.formats.files import load_knowledge_base
from engine.recommending.model_files import ModelFiles
from tests.engine.editing.drafts import CAR

EXAMPLE = shipped("knowledge_bases", "car.toml")
KILLED_WHILE_SAVING = """
import os, sys
from pathlib import Path
from engine.editing import working_copy
from engine.editing.draft import Draft

def half_written(_):
    print("writing", flush=True)
    sys.stdin.read()

import os
os.fsync = half_written
copy = working_copy.opened(Path(sys.argv[1]))
working_copy.write(Draft.of(copy.draft.text + "# more"), copy.home, copy.home.path)
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "car.toml").write_bytes(CAR.encode())
    return tmp_path / "car.toml"


def test_a_kill_during_a_save_leaves_the_old_file_whole(path):
    command = [sys.executable, "-c", KILLED_WHILE_SAVING, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        process.kill()
    assert path.read_bytes() == CAR.encode()


def test_a_change_on_disk_is_not_overwritten(path):
    copy = working_copy.opened(path)
    path.write_text("# theirs")
    with pytest.raises(working_copy.ChangedOnDisk):
        working_copy.write(copy.draft, copy.home, path)
    assert path.read_text() == "# theirs"


def test_an_example_is_saved_only_as_a_copy_whose_paths_survive_undo(tmp_path):
    copy = working_copy.opened(EXAMPLE)
    assert not copy.home.can_be_saved
    with pytest.raises(InputError, match="examples"):
        working_copy.write(copy.draft, copy.home, EXAMPLE)
    copy.apply(Set({PRODUCT: {"name": "Mine"}}), "name")
    copy.was_saved(*working_copy.write(copy.draft, copy.home, tmp_path / "mine.toml"))
    assert not copy.is_modified
    copy.undo()
    for kb in (load_knowledge_base(tmp_path / "mine.toml"), copy.draft.compiled(copy.home.path)[0]):
        assert kb.history_path.resolve() == load_knowledge_base(EXAMPLE).history_path.resolve()


def test_an_imported_model_is_edited_as_toml_and_never_written_back(tmp_path):
    (model := tmp_path / "lamp.uvl").write_text("features\n\tLamp\n\t\toptional\n\t\t\tDimmer\n")
    copy = working_copy.opened(model)
    assert "[variables.Dimmer]" in copy.draft.text
    with pytest.raises(InputError, match="TOML"):
        working_copy.write(copy.draft, copy.home, model)


def test_adopting_replaces_only_the_products_own_model(path):
    (strangers := path.with_suffix(".onnx")).write_bytes(b"other")
    own = adopt(ModelFiles(b"first"), path, shipped("trained_models", "car.onnx"))
    assert adopt(ModelFiles(b"second"), path, own) == own == path.with_name("car-2.onnx")
    assert (strangers.read_bytes(), own.read_bytes()) == (b"other", b"second")
