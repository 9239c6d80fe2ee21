import ast
from decimal import Decimal
from string import Formatter

import pytest
from babel.messages.mofile import read_mo

from engine.base.messages import CATALOGUES, TRANSLATED, Speech, plural, speaking, tr
from engine.text.money import money
from resources.messages.update import catalogue_path, read, source_messages

PAIRS = [(language, domain) for language, domains in TRANSLATED.items() for domain in domains]


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def placeholders(text):
    return {(name, form) for _, name, form, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize(("language", "domain"), PAIRS)
def test_no_translation_is_missing_or_stale(language, domain):
    messages = read(catalogue_path(language, domain))
    done = {forms(each.id)[0] for each in messages if each.id and all(forms(each.string)) and not each.fuzzy}
    assert done == {forms(message)[0] for message in source_messages(domain)}
    with catalogue_path(language, domain).with_suffix(".mo").open("rb") as binary:
        assert {forms(m.string) for m in read_mo(binary) if m.id} == {
            forms(m.string) for m in messages if m.id
        }


@pytest.mark.parametrize(("language", "domain"), PAIRS)
def test_translations_keep_their_placeholders(language, domain):
    pairs = [
        pair
        for m in read(catalogue_path(language, domain))
        if m.id
        for pair in zip(forms(m.id), forms(m.string), strict=True)
    ]
    assert [source for source, text in pairs if placeholders(source) != placeholders(text)] == []


def test_every_message_is_given_the_values_that_it_names():
    wrong = []
    for path in (path for top in ("engine", "gui") for path in (CATALOGUES.parents[1] / top).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "plural"):
                given = {each.arg for each in node.keywords} | (
                    {"count"} if node.func.id == "plural" else set()
                )
                texts = [each.value for each in node.args[:2] if isinstance(each, ast.Constant)]
                wrong += [text for text in texts if given and not {n for n, _ in placeholders(text)} <= given]
    assert wrong == []


def test_german_has_its_own_plurals_and_marks_and_ends_with_its_block():
    with speaking(Speech("de", "de_DE")):
        assert plural("{count:,} change", "{count:,} changes", 1) == "1 Änderung"
        assert plural("{count:,} change", "{count:,} changes", 1200) == "1.200 Änderungen"
        assert money(Decimal("1234.5"), "EUR") == "1.234,50 EUR"
    assert tr("Cancel") == "Cancel"
