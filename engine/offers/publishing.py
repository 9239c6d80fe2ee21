"""Packs a product into one file for salespeople and dealers, without its histories, orders and comments."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes, read_text
from engine.base.messages import plural, tr
from engine.base.writing import check_output, write_output
from engine.formats.coom.tokens import Tokens
from engine.formats.files import load_knowledge_base
from engine.formats.published import FORMAT, MANIFEST, PICTURES, PRODUCTS, SUFFIX, check_size, is_published
from engine.formats.toml.writing import key_text, toml_text, value_text
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.offers.itemising import hidden_names
from engine.recommending.model_files import MODEL_BYTES
from engine.text.wording import listed

_HOLDS_ORDERS = b'"held_out"'  # a net of the first format has its past orders inside it
_MOST_NAMED = 200


@dataclass
class Publication:
    """A published file that is yet to be written, and an account of it for whoever hands it on."""

    kb: KnowledgeBase
    members: dict[str, bytes] = field(default_factory=dict)
    names: dict[Path, str] = field(default_factory=dict)  # of the members, by the files that they are made of
    omissions: list[str] = field(default_factory=list)  # what was meant to be in it, and is not

    @property
    def contents(self) -> dict[str, list[str]]:
        """All that a recipient can read, also what the window does not show."""
        kbs = [self.kb, *(each.kb for each in self.kb.components.values())]
        details = (about for variable in self.kb.variables.values() for about in variable.details.values())
        own = [(kb, name) for kb in kbs for name in sorted(hidden_names(kb)) if not kb.instance_of(name)]

        def files(kind: str) -> list[str]:
            return [path.name for path, name in self.names.items() if name.startswith(kind)]

        return {
            "components": files("component"),
            "pictures": files("picture"),
            "nets": files("net"),
            "numbers": sorted({name for about in details for name in about.numbers}),
            "hidden": list(dict.fromkeys(name for _, name in own)),
        }

    def account(self) -> list[tuple[str, str]]:
        kb, contents = self.kb, self.contents
        counts = (
            plural(
                "{count:,} option",
                "{count:,} options",
                sum(not kb.instance_of(name) for name in kb.variables),
            ),
            plural(
                "{count:,} rule",
                "{count:,} rules",
                sum(not kb.instance_of(name) for name in (*kb.rules, *kb.tables)),
            ),
            tr("all prices and their formulas") * kb.is_priced,
        )
        titles = {
            "components": tr("Components"),
            "pictures": tr("Pictures"),
            "nets": tr("Recommenders, without their orders"),
            "numbers": tr("Named numbers"),
            "hidden": tr("Hidden from customers, but in the file"),
        }
        return [
            (tr("Product"), f"{kb.title}: {listed(filter(None, counts))}"),
            *((title, listed(contents[key], _MOST_NAMED) or tr("none")) for key, title in titles.items()),
            (tr("Left out"), tr("order histories, recorded and private orders, test cases and comments")),
            *((tr("Left out"), text) for text in self.omissions),
        ]

    def write(self, path: Path) -> None:
        """The same product always gives the same bytes."""
        check_target(path)
        with ZipFile(data := BytesIO(), "w") as archive:
            for name, content in sorted(self.members.items()):
                member = ZipInfo(name)
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, ZIP_DEFLATED)
        write_output(path, data.getvalue(), [self.kb.path, *self.names])


def check_target(path: Path) -> None:
    if not is_published(path):
        raise InputError(tr("a published product's name ends in {suffix}", suffix=SUFFIX), file=path)
    check_output(path)


def prepared(product: Path | str) -> Publication:
    """Of the product as its files have it."""
    kb = load_knowledge_base(product)
    assert kb.path
    publication, kind = Publication(kb), kb.path.suffix.lower()
    try:
        if is_published(kb.path):
            raise InputError(tr("this product is already published"), mend=tr("Pass on the file as it is."))
        if kind == ".coom":
            publication.members[PRODUCTS[1]] = _coom_without_comments(read_text(kb.path)).encode()
        elif kind == ".toml" or not kb.components:
            text = read_text(kb.path) if kind == ".toml" else toml_text(kb)
            publication.members[PRODUCTS[0]] = _Packer(publication).knowledge_base(text, kb.path.parent)
        else:
            raise InputError(
                tr("its components have no files of their own"), mend=tr("Convert it to TOML first.")
            )
        publication.members[MANIFEST] = f"format = {FORMAT}\n".encode()
        check_size({name: len(content) for name, content in publication.members.items()})
    except InputError as error:
        raise error.at(file=kb.path) from None
    return publication


def publish(product: KnowledgeBase | Path | str, path: Path | str) -> dict[str, list[str]]:
    """Writes the product's file with all that it needs as one, and returns what that holds."""
    source = product.path if isinstance(product, KnowledgeBase) else product
    if source is None:
        raise InputError(tr("Save the product before you publish it."))
    (publication := prepared(source)).write(Path(path))
    return publication.contents


class _Packer:
    """Adds knowledge bases to a publication with the files that they name, each under a plain name."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication

    def knowledge_base(self, text: str, folder: Path) -> bytes:
        """Written anew from its keys, which leaves the comments behind."""
        document = tomllib.loads(text, parse_float=Decimal)
        document.pop("tests", None)
        product = document.get("product", {})
        for key in ("history", "history_options"):
            product.pop(key, None)
        self._pack(product, "model", "net", folder)
        for table in _tables_with_pictures(document):
            self._pack(table, "image", "picture", folder)
        for table in document.get("components", {}).values():
            self._pack(table, "file", "component", folder)
        return "\n".join(_sections(document)).encode()

    def _pack(self, table: dict[str, Any], key: str, kind: str, folder: Path) -> None:
        if not (written := table.pop(key, "")):
            return
        publication, path = self._publication, (folder / written.replace("\\", "/"))
        if path.resolve() not in publication.names:
            try:
                suffix, content = self._content(kind, path)
            except InputError as error:
                if kind == "component":
                    raise
                publication.omissions += {f"{path.name}: {error.cause}. {error.mend}".rstrip()} - {
                    *publication.omissions
                }
                return
            publication.names[path.resolve()] = name = f"{kind}-{len(publication.names) + 1}.{suffix}"
            publication.members[name] = content
        table[key] = publication.names[path.resolve()]

    def _content(self, kind: str, path: Path) -> tuple[str, bytes]:
        if kind == "component":
            return "toml", self.knowledge_base(read_text(path), path.parent)
        if kind == "net":
            if _HOLDS_ORDERS in (net := read_bytes(path, MODEL_BYTES)):
                raise InputError(
                    tr("this older recommender has past orders inside it"), mend=tr("Train it again.")
                )
            return "onnx", net
        if (suffix := path.suffix.lower().lstrip(".")) not in PICTURES:
            raise InputError(tr("this is not a readable picture"), mend=tr("Use a PNG or JPEG file."))
        picture = read_bytes(path, limits.LOGO_BYTES)
        return suffix, re.sub(rb"(?s)<!--.*?-->", b"", picture) if suffix == "svg" else picture


def _coom_without_comments(text: str) -> str:
    tokens, line, words = Tokens(text), 1, []
    while (token := tokens.next).kind != "end":
        words += ["\n" if token.line > line else " " * token.follows_gap, token.text]
        line = token.line
        tokens.take()
    return "".join(words)


def _tables_with_pictures(document: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield document.get("product", {})
    yield from document.get("groups", {}).values()
    for variable in document.get("variables", {}).values():
        yield variable
        yield from (value for value in variable.get("values", ()) if isinstance(value, dict))


def _sections(document: dict[str, Any]) -> Iterator[str]:
    def entries(table: dict[str, Any]) -> str:
        return "".join(f"{key_text(key)} = {value_text(value)}\n" for key, value in table.items())

    yield entries({key: value for key, value in document.items() if not isinstance(value, dict)})
    for kind, items in document.items():
        if kind == "product":
            yield f"[product]\n{entries(items)}"
        elif isinstance(items, dict):
            yield from (f"[{kind}.{key_text(name)}]\n{entries(table)}" for name, table in items.items())
