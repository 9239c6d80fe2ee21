"""`kitwright launcher`: an entry in a Linux desktop's application menu."""

import re
import sys
from string import Template

import typer

from engine.base.errors import InputError
from engine.base.files import read_text, shipped
from engine.base.writing import write_atomically

app = typer.Typer()


@app.command()
def launcher() -> None:
    """Add Kitwright to the application menu of a Linux desktop."""
    from platformdirs import user_data_path

    if sys.platform in ("win32", "darwin"):
        raise InputError("desktop entries are for Linux", mend="Make a shortcut to the kitwright program.")
    # The desktop entry specification escapes once for its quoting and once more for its strings.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    entry = Template(read_text(shipped("resources", "kitwright.desktop"))).substitute(
        program=f'"{python}" -m kitwright', icon=shipped("resources", "icons/kitwright.svg")
    )
    path = user_data_path("applications", ensure_exists=True) / "kitwright.desktop"
    write_atomically(path, entry)
    print(f"Wrote {path}. Delete that file to remove the entry.")
