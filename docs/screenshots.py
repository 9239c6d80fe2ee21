"""Makes the manual's screenshots. It needs a screen and poppler: xvfb-run python -m docs.screenshots"""

import os
import subprocess
import sys
from decimal import Decimal
from operator import methodcaller
from pathlib import Path

from benchmarks.stage import Stage, in_fresh_process
from engine.base.files import shipped
from engine.configuring.questions import Answer
from gui.window import CONFIGURE, EDITOR, OFFER, STUDY

_IMAGES = Path(__file__).with_name("images")


def _shoot(stage: Stage, name: str) -> None:
    _settle(stage)
    stage.window.grab().save(str(_IMAGES / f"{name}.png"))


def _settle(stage: Stage) -> None:
    from gui.tasks import TaskRunner

    for _ in range(3):
        stage.rest(lambda: any(runner.busy for runner in stage.window.findChildren(TaskRunner)), 0.4)


def _choose(stage: Stage, example: str, choices: dict[str, str]) -> None:
    stage.window.configure.reset.click()  # or the window asks about the unsaved offer
    _settle(stage)
    stage.window.open(shipped("knowledge_bases", f"{example}.toml"))
    _settle(stage)
    stage.window.configure.session.change(methodcaller("apply", choices))
    _settle(stage)


def _substation(stage: Stage) -> None:
    kinds = ("line", "coupler", "transformer")
    choices = {"application": "city", "busbar_scheme": "double", "rated_voltage": "145", "bays": "3"}
    _choose(stage, "substation", choices | {f"bays[{n}].bay_type": kind for n, kind in enumerate(kinds, 1)})
    stage.window.configure.workspace.visit("bays")
    _shoot(stage, "substation")


def _repair(stage: Stage) -> None:
    _choose(stage, "switchgear", {"application": "offshore_wind", "rated_voltage": "245"})
    outline, workspace = stage.window.configure.session.outline, stage.window.configure.workspace
    assert outline
    workspace.visit("gas")
    workspace.inspector.attend(outline.places["gas"][1], Answer("gas", "clean_air"))
    _shoot(stage, "repair")


def _edit(stage: Stage) -> None:
    from engine.editing.draft import Item

    stage.window.tabs.setCurrentIndex(EDITOR)
    _settle(stage)
    stage.window.editor.model.visit(Item("rules", "clean_air_range"))
    _shoot(stage, "editor")


def _study(stage: Stage) -> None:
    stage.window.tabs.setCurrentIndex(STUDY)
    stage.window.study.open_example()
    _settle(stage)
    stage.window.study.run()
    _shoot(stage, "study")


def _made_to_measure(stage: Stage) -> None:
    _choose(stage, "blind", {"width": "1400", "drop": "1800"})
    stage.window.configure.workspace.visit("fabric")
    _shoot(stage, "made-to-measure")


def _offer(stage: Stage) -> None:
    import kitwright as kw
    from engine.offers.storing import file_away

    blind = kw.Configurator(kw.load_knowledge_base("blind"))
    blind.apply({"width": "1400", "drop": "1800", "fabric": "dimout", "control": "mains"})
    blind.apply({"printed": "no", "housing": "open"})
    offer = kw.Offer(customer="Example Hotel", tax=Decimal(19))
    offer = offer.with_position(blind, title="Guest rooms", quantity=12, discount=5)
    blind.choose("fabric", "blackout")
    offer = offer.with_position(blind, quantity=12, alternative=True).with_line("Freight", 380)
    stage.window.tabs.setCurrentIndex(CONFIGURE)
    stage.window.configure.reset.click()
    _settle(stage)
    stage.window.open(file_away(offer)[1].path)
    _settle(stage)
    stage.window.tabs.setCurrentIndex(OFFER)
    _shoot(stage, "offer")


def _first_walk() -> None:
    """The test that follows the page takes its pictures, and leaves the quote."""
    test = _IMAGES.parents[1] / "tests" / "test_first_walk.py"
    environment = {**os.environ, "KITWRIGHT_PICTURES": str(_IMAGES)}
    subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, check=True)
    quote, top = _IMAGES / "quote.pdf", ("-r", "100", "-H", "860", "-singlefile")
    subprocess.run(["pdftoppm", "-png", *top, quote, _IMAGES / "walk-quote"], check=True)
    quote.unlink()


def _all() -> None:
    stage = Stage()
    for scene in (_made_to_measure, _substation, _repair, _edit, _study, _offer):
        scene(stage)
    stage.close()


if __name__ == "__main__":
    _IMAGES.mkdir(exist_ok=True)
    in_fresh_process(_all)
    _first_walk()
