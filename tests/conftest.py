import os
from dataclasses import dataclass

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the settings, recovery files or recorded orders of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KITWRIGHT_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def locale():
    """English, whoever runs the tests; `locale("de_DE")` changes that for one test, in the window too."""
    from PySide6.QtCore import QLocale

    from engine.base.locales import use_locale
    from engine.base.messages import Speech, speak

    def use(name):
        use_locale(name)
        speak(Speech())
        QLocale.setDefault(QLocale(name))

    use("en_US")
    return use


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs a command in this process: `cli("suggest", "car", "--json").out`."""
    from kitwright.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
