"""Runs the manual's examples: each `python` block, and each `$ kitwright` line of a `console` block."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def as_compared(text, command):
    """What a net produced may differ between processors, so those figures only have to be figures."""
    if shlex.split(command)[1] in ("train", "evaluate"):
        text = re.sub(r"[\d.,]*\d", "#", text)
    return " ".join(re.sub(r"(?<=suggested, )[<>]?\d+ %", "# %", text).split())


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
            continue
        for example in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            outcome = cli(*shlex.split(command, comments=True)[1:])
            status = re.search(r"# .*status (\d)", command)
            assert outcome.status == (int(status[1]) if status else 0), f"{command}\n{outcome.err}"
            printed = as_compared(outcome.out + outcome.err, command)
            for line in shown:
                assert as_compared(line, command).strip(" …") in printed, command


def toml_blocks(name):
    return re.findall(
        r"^```toml\n(.*?)^```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize(("name", "tests"), [("knowledge-base.md", 2), ("made-to-measure.md", 1)])
def test_the_product_that_a_page_builds_has_no_findings(name, tests, cli, tmp_path):
    (tmp_path / "product.toml").write_text("\n".join(toml_blocks(name)), "utf-8")
    assert f"no findings. {tests} of {tests} test" in cli("check", tmp_path / "product.toml").out


def test_the_row_of_bays_has_no_findings(cli, tmp_path):
    for name, text in zip(("bay.toml", "row.toml"), toml_blocks("components.md"), strict=True):
        (tmp_path / name).write_text(text, "utf-8")
    assert "Row of bays: no findings" in cli("check", tmp_path / "row.toml").out


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
