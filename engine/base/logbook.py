"""The log file for unexpected errors."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from traceback import format_exception

from engine.base.errors import KitwrightError
from engine.base.files import user_folder
from engine.base.writing import write_atomically

_KEPT_BYTES = 1_000_000


def log_path() -> Path:
    return user_folder("logs") / "kitwright.log"


def unexpected(error: BaseException) -> str:
    """Puts the traceback in the log, and returns what to tell the user instead."""
    message = f"Something unexpected went wrong ({type(error).__name__}: {error})."
    entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{''.join(format_exception(error))}\n"
    with suppress(OSError, KitwrightError):
        path = log_path()
        earlier = path.read_bytes()[-_KEPT_BYTES:] if path.exists() else b""
        write_atomically(path, earlier + entry.encode(errors="backslashreplace"))
        message += f" The details are in {path}."
    return message
