import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from engine.base.errors import InputError
from engine.base.files import is_shipped, read_bytes, read_text, shipped, user_folder
from engine.base.writing import write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs modes and symbolic links")


def test_text_loses_its_byte_order_mark_and_keeps_its_line_ends(tmp_path):
    (tmp_path / "a").write_bytes("\ufeffé\r\n".encode())
    assert read_text(tmp_path / "a") == "é\r\n"


def test_unreadable_files_get_a_message(tmp_path):
    (tmp_path / "a").write_bytes(b"ok\n\xe9")
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        read_text(tmp_path / "a")
    with pytest.raises(InputError, match="larger than"):
        read_bytes(tmp_path / "a", limit=3)
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(InputError, match="cannot be read"):
            read_bytes(path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "a", "half")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_a_missing_folder_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        write_atomically(tmp_path / "missing/a", "text")


@posix_only
def test_writing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "a").touch(0o600)
    (tmp_path / "link").symlink_to("a")
    write_atomically(tmp_path / "link", "new")
    assert (tmp_path / "a").read_text() == "new"
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def test_shipped_files_and_the_users_own_are_told_apart(home):
    assert shipped("knowledge_bases", "car.toml").is_file()
    assert is_shipped(shipped("knowledge_bases", "car.toml"))
    assert user_folder("orders") == home / "orders"
    assert not is_shipped(user_folder("orders"))


def test_what_killed_saves_left_is_cleared_up(tmp_path):
    killed = "import os, sys, pathlib; from engine.base.writing import write_atomically as write; "
    killed += "os.fsync = lambda _: os._exit(1); write(pathlib.Path(sys.argv[1]), 'half')"
    subprocess.run([sys.executable, "-c", killed, tmp_path / "other"], check=False)
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    subprocess.run([sys.executable, "-c", killed, tmp_path / "a"], check=False)
    assert len(list(tmp_path.glob(".*.tmp"))) == 2
    write_atomically(tmp_path / "a", "whole")
    assert [path.name for path in tmp_path.iterdir()] == ["a"]


@posix_only
def test_writing_keeps_the_group(tmp_path):
    (path := tmp_path / "a").touch()
    others = {*os.getgroups(), *[54321] * (os.geteuid() == 0)} - {path.stat().st_gid}
    if not others:
        pytest.skip("needs a second group")
    os.chown(path, -1, group := others.pop())
    write_atomically(path, "new")
    assert path.stat().st_gid == group
