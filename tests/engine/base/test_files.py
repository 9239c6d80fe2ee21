import os

import pytest

from engine.base.errors import InputError
from engine.base.files import (
    is_shipped,
    read_bytes,
    read_text,
    replacing,
    shipped,
    user_folder,
    write_atomically,
)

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


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def write_half():
        with replacing(tmp_path / "a") as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    write_atomically(tmp_path / "a", "old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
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
