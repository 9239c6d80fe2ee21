"""The one place that writes files: atomically, one writer at a time, and never over what must not be lost."""

import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.files import inputs_read, is_shipped, user_folder
from engine.base.messages import tr

OFFER_SIGN = re.compile(r"""^\W{0,20}kind\s*=\s*["']configuration["']""", re.MULTILINE)

_LOCK_SECONDS = 30
_ABANDONED_SECONDS = 3600
_SCRATCH = re.compile(r"\.[0-9a-f]{8}\.tmp(?:\.\w+)?")
# Results that can be made again, and what marks one as Kitwright's on any computer.
_RESULTS = {
    ".pdf": b"(Kitwright)",
    ".onnx": b"kitwright.sha256",
    ".html": b'content="Kitwright"',
    ".private-orders.json": b'"model":',
    ".study.json": b'"verdict":',
}


class ChangedOnDisk(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(tr("{name} was changed by another program since it was opened here", name=path.name))


class NotWritable(InputError):
    def __init__(self, path: Path, why: str | None) -> None:
        super().__init__(tr("cannot be written: {why}", why=why), file=path)


class _Command(NamedTuple):
    name: str
    force: bool


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


@contextmanager
def running_command(name: str, force: bool) -> Iterator[None]:
    """Unless forced, a command replaces only what it wrote itself. Elsewhere, a dialog has asked."""
    command, inputs = _command.set(_Command(name, force)), inputs_read.set(set())
    try:
        yield
    finally:
        _command.reset(command)
        inputs_read.reset(inputs)


def write_output(path: Path, content: str | bytes, inputs: Iterable[Path | None] = ()) -> None:
    """Writes to a file that the user named, if `check_output` allows it."""
    data = content.encode() if isinstance(content, str) else content
    with locked(path):
        check_output(path, inputs)
        write_atomically(path, data)
    if command := _command.get():
        with suppress(OSError, InputError):  # then replacing it will take --force
            write_atomically(_receipt(path), json.dumps([command.name, sha256(data).hexdigest()]))


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Raises `InputError` if the file cannot or must not be written. Long work calls this first."""
    if path.is_dir():
        raise NotWritable(path, tr("it is a folder"))
    with locked(path):  # which tries a write
        command = _command.get()
        if not path.is_file() or not path.stat().st_size or (command and command.force):
            return
        mend = (
            "Give the output another name, or pass --force."
            if command
            else tr("Give the output another name.")
        )
        if is_shipped(path) or _is_among(path, inputs):
            raise InputError(tr("this would overwrite an input"), file=path, mend=mend)
        if is_offer(path):
            raise InputError(tr("this would overwrite an offer and its quotes"), file=path, mend=mend)
        if command and not _was_written_by(command.name, path):
            cause = tr(
                'this would overwrite a file that "{name}" did not write, or that was changed since',
                name=command.name,
            )
            raise InputError(cause, file=path, mend=mend)


def is_offer(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return bool(OFFER_SIGN.search(stream.read(8192).decode(errors="ignore")))
    except OSError:
        return False


def _is_among(path: Path, inputs: Iterable[Path | None]) -> bool:
    others = (*inputs, *(inputs_read.get() or ()))
    return any(other and other.exists() and path.samefile(other) for other in others)


def _receipt(path: Path) -> Path:
    return user_folder("written") / sha256(bytes(path.resolve())).hexdigest()[:32]


def _was_written_by(command: str, path: Path) -> bool:
    with suppress(OSError, ValueError), path.open("rb") as stream:
        sign = next((sign for ending, sign in _RESULTS.items() if path.name.lower().endswith(ending)), None)
        if sign and sign in stream.read():
            return True
        stream.seek(0)
        return bool(
            json.loads(_receipt(path).read_bytes()) == [command, file_digest(stream, "sha256").hexdigest()]
        )
    return False


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other windows, and colleagues on a shared folder, from writing the file meanwhile."""
    from filelock import FileLock, Timeout

    marker = _beside(path, ".lock")
    if not marker.parent.is_dir():
        raise NotWritable(path, tr("its folder does not exist"))
    lock = FileLock(marker, timeout=_LOCK_SECONDS, mode=0o666, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise NotWritable(path, tr("another program is still writing it")) from None
    except OSError as error:
        raise NotWritable(path, error.strerror) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # filelock notices a lock that was deleted while it waited
                marker.unlink()
        lock.release()


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replaces whatever is there, so it is for Kitwright's own files and for one that was just read."""
    target, scratch = path.resolve(), _beside(path, ".tmp")
    with locked(path):
        try:
            scratch.unlink(missing_ok=True)  # under the lock, it can only be that of a killed save
            with scratch.open("xb") as stream:
                if target.exists():
                    _copy_access(target, scratch)
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            scratch.replace(target)
        except OSError as error:
            raise NotWritable(path, error.strerror) from None
        finally:
            with suppress(OSError):
                scratch.unlink(missing_ok=True)
    _clear_up(target.parent)


def _beside(path: Path, ending: str) -> Path:
    """A hidden file whose name is short, however long the file's own is."""
    target = path.resolve()
    return target.with_name(f".{sha256(os.fsencode(target.name)).hexdigest()[:8]}{ending}")


def _copy_access(old: Path, new: Path) -> None:
    """Colleagues reach a shared file through its group."""
    if hasattr(os, "chown"):
        for owner in (-1, old.stat().st_uid):  # only an administrator may keep the owner too
            with suppress(OSError):
                os.chown(new, owner, old.stat().st_gid)
    shutil.copymode(old, new)


def _clear_up(folder: Path) -> None:
    """Removes what killed saves of other files left, once no save can still be at work on it."""
    with suppress(OSError):
        for path in folder.glob(".????????.tmp*"):
            if _SCRATCH.fullmatch(path.name) and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                path.unlink()
                path.with_name(f"{path.name[:9]}.lock").unlink(missing_ok=True)
