import pytest

import kitwright as kw
from engine.editing import working_copy
from engine.formats.files import knowledge_base_path
from engine.formats.toml.reading import parse_toml


def by_the_editor(path):
    copy = working_copy.opened(knowledge_base_path("blind"))
    working_copy.write(copy.draft, copy.home, path)


@pytest.mark.parametrize(
    "save", [by_the_editor, lambda path: kw.save_knowledge_base(kw.load_knowledge_base("blind"), path)]
)
def test_a_product_saved_elsewhere_keeps_its_pictures_and_replaces_no_other(save, tmp_path):
    save(tmp_path / "mine.toml")
    kb = kw.load_knowledge_base(tmp_path / "mine.toml")
    assert kb.pictures
    assert all(
        kb.picture(image).is_relative_to(tmp_path) and kb.picture(image).is_file() for image in kb.pictures
    )
    kb.picture(kb.pictures[0]).write_text("another")
    with pytest.raises(kw.InputError, match="would replace another"):
        save(tmp_path / "second.toml")
    assert kb.picture(kb.pictures[0]).read_text() == "another"


def test_what_is_hidden_stays_so_in_uvl_and_is_read_from_featureide(tmp_path):
    text = 'format = 1\n[variables.margin]\nvalues = ["low", "high"]\nhidden = true\n'
    text += '[variables.lid]\ntype = "yes/no"\n'
    kw.save_knowledge_base(parse_toml(text), tmp_path / "box.uvl")
    hidden = [name for name, v in kw.load_knowledge_base(tmp_path / "box.uvl").variables.items() if v.hidden]
    assert len(hidden) == 3
    assert "lid" not in hidden
    (tmp_path / "box.xml").write_text(
        '<featureModel><struct><and name="Box"><feature name="Rebate" hidden="true"/>'
        "</and></struct></featureModel>"
    )
    assert kw.load_knowledge_base(tmp_path / "box.xml").variables["Rebate"].hidden


def test_converting_names_what_the_format_cannot_hold(cli, tmp_path):
    assert (
        "no place for units, test cases, prices and labels"
        in cli("convert", "car", tmp_path / "car.dimacs").out
    )
