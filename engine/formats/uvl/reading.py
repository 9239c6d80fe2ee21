"""Reads the Universal Variability Language, with the models that a file imports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.files import read_text
from engine.base.messages import later, tr
from engine.formats.feature_tree import Feature, FeatureTree
from engine.formats.integrity import check_size
from engine.formats.uvl.attributes import read_attributes
from engine.formats.uvl.constraints import ConstraintReader
from engine.formats.uvl.copies import Repeated, with_cardinalities
from engine.formats.uvl.integers import UNTIL_BOUNDED, bound_integers
from engine.formats.uvl.tokens import TokenLine, uvl_lines
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.scope import Scope

SECTIONS = ("namespace", "include", "imports", "features", "constraints")
GROUPS = {"mandatory": (0, None), "optional": (0, None), "or": (1, None), "alternative": (1, 1)}
TYPES = ("Boolean", "Integer", "Real", "String")

_LEVELS = ("Boolean", "Arithmetic", "Type")
_UNBOUNDED = {"Real": later("an unbounded real number"), "String": later("free text")}


class _Place(NamedTuple):
    """Where in the tree a feature goes."""

    group: str = ""
    mandatory: bool = False


@dataclass(slots=True)
class _Level:
    """A line that others may be indented under: a feature, or a group of features."""

    line: TokenLine
    feature: Feature | None = None
    place: _Place = field(default_factory=_Place)
    free_group: str = ""  # shared by a feature's mandatory and optional children
    inner_indent: int | None = None


class _Import(NamedTuple):
    path: Path
    line: int


class _Model:
    """What the file and all that it imports have in common."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent.resolve()
        self.tree = FeatureTree()
        self.constraints: list[tuple[_File, TokenLine]] = []
        self.files: list[Path] = []
        self.repeated: list[Repeated] = []
        self.size = 0


def parse_uvl(text: str, path: Path, bound: int = limits.USUAL_BOUND) -> KnowledgeBase:
    """A feature cardinality without an upper bound gets at most `bound` copies, and a note says so."""
    model = _Model(path)
    top = _File(model, (path,), "", _Place())
    top.read(text)
    variables = model.tree.variables()
    reader = ConstraintReader(model.tree, Scope(variables))
    for file, line in model.constraints:
        try:
            model.tree.require(
                reader.read(line, file.prefix), line.number if file is top else None, line.sentence
            )
        except InputError as error:
            raise error.at(file=file.path, line=line.number) from None
    model.constraints.clear()  # they refer back to the model, and would keep it in memory
    bound_integers(model.tree)
    variables |= {name: feature.variable() for name, feature in model.tree.features.items() if feature.span}
    check_size(variables)
    kb = model.tree.knowledge_base(variables, top.namespace)
    return (
        with_cardinalities(kb, model.repeated, list(model.tree.features.values()), bound)
        if model.repeated
        else kb
    )


class _File:
    def __init__(self, model: _Model, chain: tuple[Path, ...], prefix: str, place: _Place) -> None:
        self.model, self.tree, self.chain, self.path = model, model.tree, chain, chain[-1]
        self.prefix, self.place = prefix, place
        self.namespace = ""
        self.imports: dict[str, _Import] = {}
        self.placed: set[str] = set()
        self.levels: list[_Level] = []
        self.root: Feature | None = None

    def read(self, text: str) -> Feature:
        section, number = "", None
        try:
            self.model.files.append(self.path)
            limits.within(len(self.model.files), limits.IMPORTS, tr("imports"))
            self.model.size += len(text)
            limits.within(self.model.size, limits.KNOWLEDGE_BASE_BYTES, tr("characters with all imports"))
            for line in uvl_lines(text):
                number = line.number
                if line.next in SECTIONS and (not line.indent or not section):
                    section = self.section(line)
                else:
                    self.content(section, line)
            self.close_levels(-1)
            if self.root is None:
                raise InputError(tr("this model has no features"), mend=tr("Is the file cut off?"))
            for alias in sorted(self.imports.keys() - self.placed):
                cause = tr('"{alias}" is imported, but its root stands nowhere in the tree', alias=alias)
                raise InputError(
                    cause, line=self.imports[alias].line, mend=tr("Add it as {alias}.ROOT.", alias=alias)
                )
        except InputError as error:
            raise error.at(file=self.path, line=None if error.file else number) from None
        return self.root

    def section(self, line: TokenLine) -> str:
        self.close_levels(-1)
        section = line.take()
        if section == "namespace":
            self.namespace = ".".join(line.path())
        elif section == "features":
            self.levels.append(_Level(line, place=self.place))
        line.finish()
        return section

    def content(self, section: str, line: TokenLine) -> None:
        if section == "constraints":
            limits.within(len(self.model.constraints) + 1, limits.RULE_TABLE_ROWS, tr("constraints"))
            self.model.constraints.append((self, line))
        elif not line.indent or section in ("", "namespace"):
            mend = did_you_mean(line.next, SECTIONS) or tr("What belongs to a section is indented.")
            raise line.unexpected(tr('a section such as "features" or "constraints"'), mend)
        elif section == "features":
            self.branch(line)
        elif section == "imports":
            self.declare_import(line)
        elif line.next not in _LEVELS:
            raise line.unexpected(tr('the language level "Boolean", "Arithmetic" or "Type"'))

    def declare_import(self, line: TokenLine) -> None:
        parts = line.path()
        alias = ".".join(line.path() if line.accept("as") else parts)
        line.finish()
        if alias in self.imports:
            raise InputError(
                tr('"{alias}" is imported twice', alias=alias), mend=tr('Give each its own name with "as".')
            )
        # Checked before the file system is asked, which on Windows would connect to a named server.
        plain = all(part.strip(". ") and not set(part) & set("/\\:\0") for part in parts)
        path = self.path.parent.joinpath(*parts[:-1], f"{parts[-1]}.uvl")
        try:
            if not plain or not path.resolve().is_relative_to(self.model.folder):
                raise InputError(
                    tr('the import "{names}" lies outside this model\'s folder', names=".".join(parts))
                )
            exists = path.is_file()
        except (OSError, RuntimeError):
            exists = False
        if not exists:
            raise InputError(
                tr('the import "{names}" is missing', names=".".join(parts)),
                mend=tr("It should be at {path}.", path=path),
            )
        if any(map(path.samefile, self.chain)):
            circle = f" {tr('imports')} ".join(file.name for file in (*self.chain, path))
            raise InputError(tr("the imports go round in a circle: {circle}", circle=circle))
        limits.within(len(self.chain), limits.IMPORT_DEPTH, tr("levels of imports"))
        self.imports[alias] = _Import(path, line.number)

    def close_levels(self, indent: int) -> None:
        while self.levels and self.levels[-1].line.indent >= indent:
            level = self.levels.pop()
            if level.feature is None and level.inner_indent is None:
                mend = tr("Indent its features below it.")
                raise InputError(tr("no feature stands under this line"), line=level.line.number, mend=mend)

    def branch(self, line: TokenLine) -> None:
        self.close_levels(line.indent)
        if not self.levels or self.levels[-1].inner_indent not in (None, line.indent):
            raise InputError(tr("this line's indentation matches no line above it"))
        above = self.levels[-1]
        above.inner_indent = line.indent
        is_group = line.next in GROUPS or line.next == "["
        if above.feature and is_group:
            self.levels.append(_Level(line, place=self.group(line, above, above.feature)))
        elif above.feature:
            mend = did_you_mean(line.next, GROUPS) or tr(
                "Features stand in a group, not right under a feature."
            )
            raise line.unexpected(tr('"mandatory", "optional", "or", "alternative" or a cardinality'), mend)
        elif is_group:
            raise InputError(
                tr('the group "{next}" stands under no feature', next=line.next),
                mend=tr("Indent it further."),
            )
        elif self.root and len(self.levels) == 1:
            name = line.next.strip('"')
            raise InputError(
                tr('"{name}" is a second root', name=name),
                mend=tr('Put it in a group under "{name}".', name=self.root.name),
            )
        else:
            feature = self.feature(line, above.place)
            self.root = self.root or feature
            self.levels.append(_Level(line, feature))
        line.finish()

    def group(self, line: TokenLine, above: _Level, owner: Feature) -> _Place:
        if line.next in ("mandatory", "optional"):
            above.free_group = above.free_group or self.tree.group(owner)
            return _Place(above.free_group, line.take() == "mandatory")
        return _Place(
            self.tree.group(owner, *(_cardinality(line) if line.next == "[" else GROUPS[line.take()]))
        )

    def feature(self, line: TokenLine, place: _Place) -> Feature:
        word, path, is_integer = line.next, line.path(), False
        if word in TYPES and len(path) == 1 and line.at_name() and line.next != "cardinality":
            path, is_integer = line.path(), word == "Integer"
            if word in _UNBOUNDED:
                cause = tr(
                    'the {word} feature "{names}" is {unbounded}, which is not supported',
                    word=word,
                    names=".".join(path),
                    unbounded=tr(_UNBOUNDED[word]),
                )
                raise InputError(cause, mend=tr("Give it an alternative group of its values."))
        if len(path) == 1:
            feature = self.tree.add(self.prefix + path[0], line.number, *place)
        else:
            feature = self.imported(".".join(path[:-1]), path[-1], place)
        if is_integer:
            feature.span = UNTIL_BOUNDED
        if line.accept("cardinality"):
            repeated = Repeated(feature, *_cardinality(line))
            if is_integer or feature.parent is None or repeated.most == 0:
                raise InputError(
                    tr('the feature cardinality of "{name}" is not supported', name=feature.name)
                )
            self.model.repeated.append(repeated)
        if line.next == "{":
            self.model.constraints += [(self, rule) for rule in read_attributes(line, feature, self.tree)]
        return feature

    def imported(self, alias: str, name: str, place: _Place) -> Feature:
        if alias not in self.imports:
            mend = did_you_mean(alias, self.imports) or tr("Put a name with a dot in quotation marks.")
            raise InputError(
                tr('"{alias}.{name}" names no imported model', alias=alias, name=name), mend=mend
            )
        if alias in self.placed:
            raise InputError(
                tr('"{alias}" stands in the tree twice', alias=alias),
                mend=tr("Import it again under another name."),
            )
        self.placed.add(alias)
        path, prefix = self.imports[alias].path, f"{self.prefix}{alias}."
        root = _File(self.model, (*self.chain, path), prefix, place).read(read_text(path))
        if root.name != prefix + name:
            mend = tr('Its root is "{removeprefix}".', removeprefix=root.name.removeprefix(prefix))
            raise InputError(tr('"{name}" is not the root of "{alias}"', name=name, alias=alias), mend=mend)
        return root


def _cardinality(line: TokenLine) -> tuple[int, int | None]:
    def whole() -> int:
        if not line.next.isdecimal():
            raise line.unexpected(tr("a whole number"))
        return int(line.decimal())

    line.expect("[")
    least = whole()
    most = least if not line.accept("..") else None if line.accept("*") else whole()
    line.expect("]")
    if most is not None and most < least:
        raise InputError(tr("the cardinality [{least}..{most}] runs downwards", least=least, most=most))
    return least, most
