"""The log file for unexpected errors."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from engine.base.files import user_folder


def log_path() -> Path:
    return user_folder("logs") / "kitwright.log"


def start_logging() -> None:
    handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("kitwright").addHandler(handler)
