"""Whether the libraries for training are installed, and how to install them. Imports none of them."""

import shlex
import shutil
import subprocess
import sys
from importlib import invalidate_caches, metadata
from importlib.util import find_spec

from engine.base.errors import KitwrightError
from engine.base.messages import tr


def training_is_installed() -> bool:
    invalidate_caches()  # they may have been installed while the window was open
    return all(find_spec(name) for name in ("tensorflow", "tf2onnx", "onnx"))


def install_command() -> str:
    """Names the libraries themselves: `kitwright[train]` would be looked up in a package index."""
    wanted = []
    for requirement in metadata.requires("kitwright") or ():
        library, _, condition = requirement.replace('"', "'").partition(";")
        if "extra == 'train'" in condition:
            machine = condition.rpartition(" and extra")[0].strip()
            wanted.append(f"{library.strip()}; {machine}" if machine else library.strip())
    if find_spec("pip") or not shutil.which("uv"):
        words = [sys.executable, "-m", "pip", "install"]
    else:
        words = ["uv", "pip", "install", "--python", sys.executable]
    start = subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
    return " ".join([start, *(f'"{library}"' for library in wanted)])


def require_training() -> None:
    if not training_is_installed():
        raise KitwrightError(
            tr(
                "training needs TensorFlow, which is not installed. Run:\n{install_command}",
                install_command=install_command(),
            )
        )
