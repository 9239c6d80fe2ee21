"""Says what is really missing when Qt cannot open a window. Imports no Qt, which may be what fails."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from engine.base.messages import later, tr

_PARTS = ("lib/libQt6Widgets.so.6", "plugins/platforms/libqxcb.so")
_DEBIAN_NAMES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
_WITHOUT_WINDOW = later('The commands that "kitwright --help" lists need no window.')


def no_display() -> str | None:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform != "linux" or named:
        return None
    return tr(
        "there is no display to show the window on: neither DISPLAY nor WAYLAND_DISPLAY is "
        'set. Start Kitwright from a desktop, or log in with "ssh -X". {without_window}',
        without_window=tr(_WITHOUT_WINDOW),
    )


def why_qt_failed(qt_says: str) -> str:
    if missing := missing_libraries():
        packages = " ".join(dict.fromkeys(map(debian_package, missing)))
        provides = " ".join(f"'{name}()(64bit)'" for name in missing)
        return tr(
            "the window needs system libraries that are not installed: {names}.\nOn Debian or "
            "Ubuntu: sudo apt install {packages}\nOn Fedora: sudo dnf install {provides}",
            names=", ".join(missing),
            packages=packages,
            provides=provides,
        )
    if (display := os.environ.get("DISPLAY")) and not os.environ.get("QT_QPA_PLATFORM"):
        return tr(
            'no X server answers on display "{display}", or it does not let you in. {without_window}',
            display=display,
            without_window=tr(_WITHOUT_WINDOW),
        )
    return tr("Qt could not start: {qt_says}", qt_says=qt_says.strip())


def missing_libraries() -> list[str]:
    """Qt itself blames xcb-cursor for whichever library is missing, so ask the loader."""
    package, ldd = find_spec("PySide6"), shutil.which("ldd")
    if not (package and package.origin and ldd):
        return []
    files = [Path(package.origin).parent / "Qt" / part for part in _PARTS]
    listing = subprocess.run([ldd, *files], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def debian_package(library: str) -> str:
    name, _, number = library.lower().partition(".so.")
    return _DEBIAN_NAMES.get(library, f"{name}{'-' * name[-1].isdigit()}{number}")
