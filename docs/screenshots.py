"""Makes the manual's screenshots. It needs a screen: xvfb-run python -m docs.screenshots"""

from operator import methodcaller
from pathlib import Path

from benchmarks.stage import Stage, in_fresh_process
from engine.base.files import shipped
from engine.configuring.questions import Answer
from gui.window import EDITOR, STUDY

_IMAGES = Path(__file__).with_name("images")


def _shoot(stage: Stage, name: str) -> None:
    _settle(stage)
    stage.window.grab().save(str(_IMAGES / f"{name}.png"))


def _settle(stage: Stage) -> None:
    from gui.tasks import TaskRunner

    for _ in range(3):
        stage.rest(lambda: any(runner.busy for runner in stage.window.findChildren(TaskRunner)), 0.4)


def _configure(stage: Stage) -> None:
    stage.window.open(shipped("knowledge_bases", "switchgear.toml"))
    _settle(stage)
    session, workspace = stage.window.configure.session, stage.window.configure.workspace
    for name, choices, variable, value in (
        ("configure", {"application": "offshore_wind"}, "rated_voltage", None),
        ("repair", {"rated_voltage": "245"}, "gas", "clean_air"),
    ):
        session.change(methodcaller("apply", choices))
        _settle(stage)
        assert session.state
        assert session.outline
        workspace.visit(variable)
        answer = Answer(variable, value) if value else None
        workspace.inspector.attend(session.outline.places[variable][1], answer)
        _shoot(stage, name)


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
    stage.window.open(shipped("knowledge_bases", "blind.toml"))
    _settle(stage)
    stage.window.configure.session.change(methodcaller("apply", {"width": "1400", "drop": "1800"}))
    _settle(stage)
    stage.window.configure.workspace.visit("fabric")
    _shoot(stage, "made-to-measure")
    stage.window.configure.reset.click()
    _settle(stage)


def _all() -> None:
    stage = Stage()
    for scene in (_made_to_measure, _configure, _edit, _study):
        scene(stage)
    stage.close()


if __name__ == "__main__":
    _IMAGES.mkdir(exist_ok=True)
    in_fresh_process(_all)
