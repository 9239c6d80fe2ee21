import random
import re

import pytest

from engine.base import limits
from engine.base.errors import InputError
from engine.formats.files import load_knowledge_base, save_knowledge_base
from engine.formats.toml.reading import parse_toml
from engine.formats.toml.writing import toml_text
from tests.engine.formats.samples import SAMPLES, TOML

INSERTS = [
    *"\"'[]{}()<>|,.*-=#\\/\n\t 0é²\0",
    "..",
    "'''",
    "1e999",
    "9" * 40,
    "n/a",
    "true",
    "[]",
    "{}",
    "\\ud800",
]


def mutated(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces))
        new = rng.choice([[], [rng.choice(INSERTS)], [rng.choice(pieces)]])
        pieces[at : at + rng.choice([0, 1, 1, 3])] = new
    return "".join(pieces)


def check_fuzzed(load, name, seeds):
    """Whatever opens also converts; whatever does not raises InputError. Returns how many opened."""
    opened = 0
    for seed in seeds:
        text = mutated(SAMPLES[name], random.Random(seed))
        if name.endswith(".toml"):
            parse_toml(text, problems=[]).constraints  # noqa: B018
        try:
            kb = load(name, text)
        except InputError:
            continue
        again = parse_toml(toml_text(kb))
        assert (again.layout.domains, again.groups, again.tables) == (kb.layout.domains, kb.groups, kb.tables)
        assert again.constraints.keys() == kb.constraints.keys()
        opened += 1
    return opened


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files_open_or_get_a_message(load, name):
    assert 0 < check_fuzzed(load, name, range(300)) < 300


@pytest.mark.parametrize("name", SAMPLES)
def test_windows_line_ends_a_byte_order_mark_and_accented_paths_change_nothing(load, name):
    windows = "\ufeff" + SAMPLES[name].replace("\n", "\r\n")
    assert load(f"Größe é/{name.upper()}", windows) == load(name, SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_an_unknown_extension_is_told_by_content(load, name):
    assert load("model.bak", SAMPLES[name]) == load(name, SAMPLES[name])


@pytest.mark.parametrize("name", ["fide.xml", "xcsp.xml", "a.dimacs"])
def test_a_file_cut_off_anywhere_is_refused(refusal, name):
    text = SAMPLES[name].rstrip()
    for end in range(0, len(text), 7):
        refusal(name, text[:end])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.toml", "", "not a Kitwright knowledge base"),
        ("a.toml", "format = 1", "no variables"),
        ("a.toml", 'format = 1\nkind = "configuration"', "a saved configuration"),
        ("a.toml", TOML[: TOML.index("2..3")], "cut off"),
        ("a.toml", b"format = 1 # \xff", "not UTF-8"),
        ("a.toml", f"format = 1\na = {'[' * 5000}", "nest too deeply"),
        ("a.toml", f"format = 1\n{'a.' * 5000}a = 1", "too many parts"),
        ("a.toml", f"format = {'9' * 5000}", "too many digits"),
        ("a.toml", "format = 1\nvariables = 3", "a section of its own"),
        ("a.uvl", f"features\n R {'{a ' * 5000}{'}' * 5000}", "levels of attributes"),
        ("a.uvl", f"features\n R\nconstraints\n {'!' * 5000}R", "levels in a constraint"),
        ("a.uvl", "features\n" + "".join(f"{'  ' * i} F{i}\n{'  ' * i}  or\n" for i in range(200)), "levels"),
        ("a.xml", "<html/>", "neither a FeatureIDE model nor"),
        ("a.xml", '<?xml version="1.0" encoding="shift_jis"?><a/>', "encoding"),
        ("a.csv", "a,b\n1,2", "kitwright convert"),
        ("a.png", b"\x89PNG", "not a knowledge base"),
    ],
    ids=lambda value: str(value)[:20].encode("unicode_escape").decode(),
)
def test_files_that_are_no_knowledge_base_get_a_message(refusal, name, content, words):
    assert words in str(refusal(name, content))


@pytest.mark.parametrize(
    ("limit", "names"),
    [
        ("VARIABLES", list(SAMPLES)),
        ("VALUES", ["a.toml", "xcsp.xml"]),
        ("VALUES_PER_VARIABLE", ["a.toml", "xcsp.xml"]),
        ("RULE_TABLE_ROWS", list(SAMPLES)),
        ("GROUP_NESTING", ["a.toml", "a.uvl", "fide.xml"]),
    ],
)
def test_each_reader_holds_the_limits(refusal, monkeypatch, limit, names):
    monkeypatch.setattr(limits, limit, 1)
    for name in names:
        assert "Kitwright's limit" in str(refusal(name, SAMPLES[name]))


@pytest.mark.parametrize(
    ("name", "limit", "words"),
    [
        ("a.toml", "engine.formats.toml.document._MOST_ITEMS", "items in lists"),
        ("a.toml", "engine.formats.toml.document._MOST_TABLES", "sections"),
        ("a.toml", "engine.formats.toml.reading._MOST_LISTED", "values listed in tables"),
        ("a.toml", "engine.base.limits.ARITHMETIC_EXPANSION", "words and signs"),
        ("a.uvl", "engine.base.limits.ARITHMETIC_EXPANSION", "words and signs"),
        ("fide.xml", "engine.formats.xml_tree._ELEMENTS", "XML elements"),
    ],
)
def test_what_is_short_to_write_but_costly_to_hold_is_limited(refusal, monkeypatch, name, limit, words):
    monkeypatch.setattr(limit, 4)
    assert words in str(refusal(name, SAMPLES[name]))


def test_history_and_model_stay_the_same_files_in_another_folder(load, tmp_path):
    kb = load("here/a.toml", TOML)
    (tmp_path / "there").mkdir()
    save_knowledge_base(kb, tmp_path / "there/b.toml")
    again = load_knowledge_base(tmp_path / "there/b.toml")
    assert again.product.history == "../here/orders.csv"
    assert again.model_path.resolve() == kb.model_path.resolve()


def test_a_misspelt_example_gets_a_hint():
    with pytest.raises(InputError, match='Did you mean "switchgear"'):
        load_knowledge_base("switchgaer")
