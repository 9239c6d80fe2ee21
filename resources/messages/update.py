"""Brings the catalogues in line with the source, and compiles them. Run it after changing a message."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from engine.base.messages import CATALOGUES, QUOTES, TRANSLATED

_KEYWORDS = {"tr": None, "later": None, "plural": (1, 2)}
_RECOMMENDER = {"orders", "recommending", "training", "evaluating", "recommender"}
_OFFERS = {"offers", "quoting", "published.py"}
_QUOTES = {"content.py", "lines.py", "options.py", "pdf.py", "table.py", "workbook.py"}
_HEADER = "# Kitwright's messages. The translations are model-translated."


def domain_of(path: Path) -> str:
    if "study" in path.parts:
        return "study"
    if _OFFERS.intersection(path.parts):
        return QUOTES if path.name in _QUOTES else "offers"
    return "recommender" if _RECOMMENDER.intersection(path.parts) else "kitwright"


def source_messages(domain: str) -> Iterator[str | tuple[str, ...]]:
    root = CATALOGUES.parents[1]
    for path in sorted([*(root / "engine").rglob("*.py"), *(root / "gui").rglob("*.py")]):
        if domain_of(path.relative_to(root)) == domain:
            yield from (
                message for _, message, _, _ in extract_from_file("python", path, _KEYWORDS) if message
            )


def catalogue_path(language: str, domain: str) -> Path:
    return CATALOGUES / language / "LC_MESSAGES" / f"{domain}.po"


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def as_binary(messages: Catalog) -> bytes:
    write_mo(data := BytesIO(), messages)
    return data.getvalue()


def update(language: str, domain: str) -> None:
    path, template = catalogue_path(language, domain), Catalog()
    for message in source_messages(domain):
        template.add(message)
    messages = read(path)
    messages.update(template, no_fuzzy_matching=True, update_creation_date=False)
    messages.header_comment, messages.fuzzy = _HEADER, False
    for each in messages:
        each.flags.clear()  # Babel takes "5 % of" for a printf format
    with path.open("wb") as file:
        write_po(file, messages, width=0, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(as_binary(read(path)))


if __name__ == "__main__":
    for name, domains in TRANSLATED.items():
        for each_domain in domains:
            update(name, each_domain)
