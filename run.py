"""Installs Kitwright into `.venv` beside this file, and starts it. Needs nothing but Python.

python run.py            opens the window
python run.py test       runs the tests; further words go to pytest
python run.py lint       runs ruff, mypy and import-linter
python run.py COMMAND    runs `kitwright COMMAND`, for example `python run.py suggest car`
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = Path(os.environ.get("KITWRIGHT_VENV") or ROOT / ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
EXTRAS = {"test": "[train,test]", "lint": "[train,test,lint]", "train": "[train]", "evaluate": "[train]"}
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def install(extras: str) -> None:
    """Does nothing once these extras are installed for this version of `pyproject.toml`."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    stamp = ENVIRONMENT / f"installed-{digest}{extras}"
    if stamp.exists():
        return
    if not any(PROGRAMS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT]):
        sys.exit("Python cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    print(f"Installing Kitwright{extras} into {ENVIRONMENT}. This happens only once.", file=sys.stderr)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("The installation failed; pip says why above.")
    stamp.touch()


def main(words: list[str]) -> int:
    if not (3, 11) <= sys.version_info < (3, 15):  # this file is what another Python meets first
        sys.exit("Kitwright needs Python 3.11 to 3.14.")
    command = words[0] if words else ""
    install(EXTRAS.get(command, ""))
    if command == "test":
        return subprocess.call(
            [PROGRAMS / "pytest", "-q", "-n", "auto", "--maxprocesses=4", *words[1:]], cwd=ROOT
        )
    if command == "lint":
        return max(subprocess.call([PROGRAMS / tool, *options], cwd=ROOT) for tool, *options in LINTERS)
    return subprocess.call([PROGRAMS / "kitwright", *words])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
