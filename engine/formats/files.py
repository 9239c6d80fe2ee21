"""Opens and saves a knowledge base in whichever format its file has."""

import re
from dataclasses import replace
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.files import note_input, read_bytes, read_text, relative_path, shipped
from engine.base.messages import tr
from engine.base.writing import write_output
from engine.formats.belongings import take_pictures_along
from engine.formats.dimacs.reading import parse_dimacs
from engine.formats.featureide import ROOTS, parse_featureide
from engine.formats.published import SUFFIX, read_published
from engine.formats.toml.reading import parse_toml
from engine.formats.toml.writing import toml_text
from engine.formats.uvl.reading import parse_uvl
from engine.formats.xcsp import parse_xcsp
from engine.formats.xml_tree import parse_xml
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.tables.rows import TABLE_SUFFIXES
from engine.text.wording import listed

EXAMPLES = ("switchgear", "car", "blind", "substation")
READABLE = (".toml", ".uvl", ".xml", ".dimacs", ".cnf", ".coom", SUFFIX)
_SIGNS = {
    ".xml": rb"\A\W{0,20}<",
    ".toml": rb"(?m)^\W{0,20}format *=",
    ".dimacs": rb"(?m)^\W{0,20}p +cnf ",
    ".uvl": rb"(?m)^\W{0,20}features\s",
    ".coom": rb"(?m)^\W{0,20}product\s*\{",
}


def knowledge_base_path(path: str | Path) -> Path:
    """The file itself or, if there is none of that name, the example's."""
    if str(path) in EXAMPLES and not Path(path).is_file():
        return shipped("knowledge_bases", f"{path}.toml")
    return Path(path)


def load_knowledge_base(path: str | Path, bound: int = limits.USUAL_BOUND) -> KnowledgeBase:
    """`path` is a TOML, UVL, COOM, FeatureIDE, XCSP or DIMACS file, or the name of an example.

    Where a COOM or UVL model allows any number of instances, it gets at most `bound`.
    """
    file = knowledge_base_path(path)
    try:
        if not 1 <= bound <= limits.COUNT:
            raise InputError(tr("the bound must lie between 1 and {most:,}", most=limits.COUNT))
        kb = _read(file, bound)
        if not kb.variables:
            raise InputError(tr("this knowledge base has no variables"))
    except InputError as error:
        if not file.suffix and not error.mend:
            error.mend = did_you_mean(str(path), EXAMPLES)
        raise error.at(file=file) from None
    kb = replace(kb, path=file.absolute())
    if kb.history_path:
        note_input(kb.history_path)
    return kb


def _read(file: Path, bound: int) -> KnowledgeBase:
    suffix = file.suffix.lower()
    match suffix if suffix in READABLE else _format_of(file):
        case ".toml":
            return parse_toml(read_text(file), file)
        case ".kitwright":
            return read_published(file, lambda product: _read(product, bound))
        case ".uvl":
            return parse_uvl(read_text(file), file, bound)
        case ".coom":
            from engine.formats.coom.reading import parse_coom

            return parse_coom(read_text(file), bound)
        case ".dimacs" | ".cnf":
            return parse_dimacs(read_text(file))
    root = parse_xml(read_bytes(file))
    if root.tag == "instance":
        return parse_xcsp(root)
    if root.tag in ROOTS:
        return parse_featureide(root)
    raise root.error(tr("<{tag}> begins neither a FeatureIDE model nor an XCSP 2.1 instance", tag=root.tag))


def _format_of(file: Path) -> str:
    if file.suffix.lower() in set(TABLE_SUFFIXES) - {".txt"}:
        mend = tr("If it holds orders, `kitwright convert` makes a starter knowledge base of it.")
        raise InputError(tr("this is a table, not a knowledge base"), mend=mend)
    data = read_bytes(file)
    for suffix, sign in _SIGNS.items():
        if re.search(sign, data):
            return suffix
    mend = tr("Kitwright opens its own TOML files, UVL, COOM, FeatureIDE XML, XCSP 2.1 and DIMACS.")
    raise InputError(tr("this is not a knowledge base"), mend=mend)


def save_knowledge_base(kb: KnowledgeBase, path: str | Path) -> None:
    """The extension gives the format. One that cannot keep the set of valid products is refused."""
    from engine.formats.dimacs.writing import dimacs_text
    from engine.formats.uvl.writing import uvl_text  # these need the reasoner, which opening can do without

    file = Path(path)
    try:
        match file.suffix.lower():
            case ".toml":
                text = toml_text(relocated(kb, file))
            case ".uvl":
                text = uvl_text(_without_formulas(kb))
            case ".dimacs" | ".cnf":
                text = dimacs_text(_without_formulas(kb))
            case _:
                mend = tr("End the name in .toml, .uvl or .dimacs.")
                raise InputError(tr("Kitwright does not write knowledge bases of this kind"), mend=mend)
        data = text.encode()
        if file.suffix.lower() == ".toml":  # or it could not be opened again
            limits.within(len(data), limits.KNOWLEDGE_BASE_BYTES, tr("bytes"))
    except InputError as error:
        raise error.at(file=file) from None
    if file.suffix.lower() == ".toml":
        take_pictures_along(kb, file.parent)
    write_output(file, data, [kb.history_path])


def _without_formulas(kb: KnowledgeBase) -> KnowledgeBase:
    sections = {"computed": kb.computed, "charges": kb.charges, "parts": kb.parts, "variables": kb.texts}
    if names := [f"[{kind}.{name}]" for kind, items in sections.items() for name in items]:
        raise InputError(
            tr("this format cannot hold {names}", names=listed(names)), mend=tr("End its name in .toml.")
        )
    return kb


def relocated(kb: KnowledgeBase, path: Path) -> KnowledgeBase:
    """As it has to be written at `path` for its history and model to remain the same files."""

    def seen_from_there(written: str, target: Path | None) -> str:
        if target is None or Path(written).is_absolute():
            return written
        return relative_path(target, path)

    history = seen_from_there(kb.product.history, kb.history_path)
    model = seen_from_there(kb.product.model, kb.model_path)
    return replace(kb, product=replace(kb.product, history=history, model=model), path=path)
