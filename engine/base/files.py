"""Reading files with clear errors, and where Kitwright's own files are."""

import os
from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr

inputs_read: ContextVar[set[Path] | None] = ContextVar("inputs_read", default=None)
"""While a command runs, the files that it depends on, and must not replace."""


def note_input(path: Path) -> None:
    if (noted := inputs_read.get()) is not None:
        noted.add(path)


def read_bytes(path: Path, limit: int = limits.KNOWLEDGE_BASE_BYTES) -> bytes:
    note_input(path)
    try:
        if path.stat().st_size > limit:
            raise InputError(
                tr("the file is larger than Kitwright's limit of {limit} MB", limit=limit >> 20), file=path
            )
        with path.open("rb") as stream:
            return stream.read(limit)
    except OSError as error:
        raise InputError(tr("cannot be read: {strerror}", strerror=error.strerror), file=path) from None


def read_text(path: Path, limit: int = limits.KNOWLEDGE_BASE_BYTES) -> str:
    """A UTF-8 file's text, without its byte-order mark and with its line ends as they are."""
    data = read_bytes(path, limit)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            tr("this is not UTF-8 text"), file=path, line=line, mend=tr("Save it as UTF-8.")
        ) from None


def relative_path(target: Path, file: Path) -> str:
    """How `file` names `target`: from its own folder, so that the two can be moved together."""
    try:
        return Path(os.path.relpath(target.resolve(), file.resolve().parent)).as_posix()
    except ValueError:  # on another Windows drive
        return target.resolve().as_posix()


def shipped(package: str, name: str = "") -> Path:
    """A file in `knowledge_bases`, `trained_models` or `resources`, wherever they are installed."""
    return Path(str(files(package))) / name


def is_shipped(path: Path) -> bool:
    """Shipped files are read-only, even where the file system would let them be written."""
    folders = ("knowledge_bases", "trained_models", "resources")
    return any(path.resolve().is_relative_to(shipped(folder).resolve()) for folder in folders)


def user_folder(name: str) -> Path:
    """A folder for what Kitwright keeps between runs; `KITWRIGHT_HOME` moves them all."""
    from platformdirs import user_data_path

    folder = Path(os.environ.get("KITWRIGHT_HOME") or user_data_path("Kitwright", appauthor=False)) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
