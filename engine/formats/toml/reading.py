"""Reads Kitwright's own format."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.files import read_text
from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.instances import joined, with_instances
from engine.formats.integrity import check_constraint_id, misplaced_groups
from engine.formats.toml.components import ComponentFiles, read_component
from engine.formats.toml.document import toml_document as toml_document
from engine.formats.toml.fields import FieldError, Fields, blaming
from engine.formats.toml.formulas import Formulas
from engine.formats.toml.options import read_options
from engine.formats.toml.sections import Section, toml_sections
from engine.formats.toml.table_text import CellReader, parse_rows
from engine.formats.toml.variables import is_text, read_variable, written_value
from engine.knowledge.formulas import ComputedValue, Labelled, TextVariable
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.language.expressions import Condition
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.tokens import RuleError
from engine.knowledge.rules import Case, Rule, Table
from engine.knowledge.variables import Group, Kind, Variable

FORMAT = 1
NOUNS = {
    "groups": later("group"),
    "variables": later("variable"),
    "components": later("component"),
    "computed": later("computed value"),
    "rules": later("rule"),
    "tables": later("table"),
    "charges": later("charge"),
    "parts": later("part"),
    "tests": later("test"),
}
KINDS = tuple(NOUNS)

_T = TypeVar("_T")
_Labelled = TypeVar("_Labelled", bound=Labelled)
_MOST_LISTED = 5 * limits.VALUES  # a range in a cell is short to write and long to hold


def parse_toml(
    text: str,
    path: Path | None = None,
    problems: list[InputError] | None = None,
    progress: Progress = UNWATCHED,
    files: ComponentFiles | None = None,
) -> KnowledgeBase:
    """With `problems`, every fault is collected there and the faulty item is left out."""
    text = text.removeprefix("\ufeff")
    try:
        reader = _Reader(text, _knowledge_base_document(text), path, problems, progress)
        return reader.knowledge_base((files or component_files()).inside(path))
    except InputError as error:
        if problems is None:
            raise error.at(file=path) from None
        problems.append(error.at(file=path))
        return KnowledgeBase({}, path=path)


def component_files() -> ComponentFiles:
    return ComponentFiles(lambda path, files: parse_toml(read_text(path), path.absolute(), files=files))


def _knowledge_base_document(text: str) -> dict[str, Any]:
    document = toml_document(text, tr("knowledge base"), FORMAT)
    if document.get("kind") == "configuration":
        mend = tr("Open it with `kitwright open` or `kitwright quote`.")
        raise InputError(tr("this is a saved configuration, not a knowledge base"), mend=mend)
    return document


class _Reader:
    def __init__(
        self,
        text: str,
        document: dict[str, Any],
        path: Path | None,
        problems: list[InputError] | None,
        progress: Progress,
    ) -> None:
        self.progress = progress
        self.text, self.document, self.path, self.problems = text, document, path, problems
        self.sections = {(section.kind, section.id): section for section in reversed(toml_sections(text))}
        self.variables: dict[str, Variable] = {}
        self.readers: dict[str, CellReader] = {}
        self.values = self.listed = 0
        self.folder = path.parent if path else None

    def knowledge_base(self, files: ComponentFiles) -> KnowledgeBase:
        for key in [key for key in self.document if key not in ("format", "product", *KINDS)]:
            mend = did_you_mean(key, ("product", *KINDS)) or tr(
                "The sections are product, {names}.", names=", ".join(KINDS)
            )
            first = next((name for kind, name in self.sections if kind == key), "")
            self.report(key, first, FieldError(key, tr('there is no section "{key}"', key=key), mend))
        limits.within(len(self.entries("variables")), limits.VARIABLES, tr("variables"))
        limits.within(len(self.entries("components")), limits.COMPONENTS, tr("components in one file"))
        product = self.attempt(
            "product", "", lambda _, table: _product(table, self.folder), self.document.get("product", {})
        )
        self.variables = self.each("variables", self.variable)
        free = {name: table for name, table in self.entries("variables").items() if is_text(table)}
        own_groups = self.settled(self.each("groups", self.group))
        self.assembly = KnowledgeBase(self.variables, groups=own_groups, product=product or Product())
        self.each("components", lambda name, table: self.component(name, table, files))
        self.variables = dict(self.assembly.variables)
        formulas = Formulas(self.variables, self.entries("computed"), free, self.assembly)
        self.scope = formulas.scope
        computed = self.each("computed", lambda name, _: self.placed("computed", formulas.computed(name)))
        texts = self.each(
            "variables",
            lambda name, table: (
                self.placed("variables", formulas.text(name, table)) if name in free else None
            ),
        )
        charges = self.each(
            "charges", lambda name, table: self.placed("charges", formulas.charge(name, table))
        )
        parts = self.each("parts", lambda name, table: self.placed("parts", formulas.part(name, table)))
        for kind in ("variables", "components"):
            for name in self.entries(kind):
                if (variable := self.variables.get(name)) and variable.condition is not None:
                    self.variables[name] = (
                        self.attempt(kind, name, self.conditional, self.entries(kind)[name]) or variable
                    )
        rules, tables = self.each("rules", self.rule), self.each("tables", self.table)
        cases = self.each("tests", self.case)
        own = KnowledgeBase(
            self.variables,
            rules,
            tables,
            {},
            cases,
            product or Product(),
            self.path,
            computed,
            charges,
            parts,
            texts,
        )
        return joined(own, replace(self.assembly, variables={}))

    def component(self, name: str, table: object, files: ComponentFiles) -> None:
        """Adds its counter and its instances to the assembly."""
        if name in self.entries("variables") or name in self.entries("computed"):
            raise InputError(tr("a variable has the same name"), mend=tr("Rename one of them."))
        component, count = read_component(name, table, self.folder, files)
        if component.group and component.group not in self.assembly.groups:
            raise self.unknown_group("group", component.group)
        self.assembly = with_instances(joined(self.assembly, KnowledgeBase({name: count})), [component])

    def placed(self, kind: str, item: _Labelled) -> _Labelled:
        group = item.group if isinstance(item, ComputedValue | TextVariable) else ""
        if group and group not in self.entries("groups"):
            raise self.unknown_group("group", group)
        return replace(item, line=self.line(kind, item.id))

    def entries(self, kind: str) -> dict[str, Any]:
        if not isinstance(self.document.setdefault(kind, {}), dict):
            self.document[kind] = {}
            self.report(
                kind,
                "",
                FieldError(kind, tr("each of the {kind} is a section of its own: [{kind}.ID]", kind=kind)),
            )
        return self.document[kind]  # type: ignore[no-any-return]

    def each(self, kind: str, read: Callable[[str, object], _T | None]) -> dict[str, _T]:
        items = ((name, self.attempt(kind, name, read, table)) for name, table in self.entries(kind).items())
        return {name: item for name, item in items if item is not None}

    def attempt(self, kind: str, name: str, read: Callable[[str, object], _T], table: object) -> _T | None:
        self.progress.check()
        try:
            if not name.strip() and kind != "product":
                raise InputError(tr("an id cannot be empty"))
            return read(name, table)
        except InputError as error:
            self.report(kind, name, error)
        if self.values > limits.VALUES or self.listed > _MOST_LISTED:
            raise InputError(tr("the rest of the file was not read"))
        return None

    def report(self, kind: str, name: str, error: InputError) -> None:
        key, value = (error.key, error.value) if isinstance(error, FieldError) else ("", "")
        section = self.sections.get((kind, name))
        if section is None:  # an inline table, or a dotted key
            section = self.sections.get((kind, "")) or Section("", "", 1, 0, 0, len(self.text))
            key = name or key
        line = section.line_of(key, self.text, value)
        if error.line:
            opening = self.text[(offset := section.offset_of(key, self.text)) : offset + 4]
            if opening[:3] in ('"""', "'''"):
                line += error.line - (opening[3:] not in ("\r", "\n"))
        place = f'{tr(NOUNS.get(kind, kind))} "{name}"' if name else f"[{kind}]"
        located = InputError(error.cause, file=self.path, line=line, place=place, mend=error.mend)
        if self.problems is None:
            raise located from None
        self.problems.append(located)

    def line(self, kind: str, name: str) -> int | None:
        section = self.sections.get((kind, name))
        return section.line if section else None

    def variable(self, name: str, table: object) -> Variable | None:
        if is_text(table):
            return None
        variable = read_variable(name, table, self.folder)
        self.values += len(variable.values)
        limits.within(self.values, limits.VALUES, tr("values"))
        if variable.group and variable.group not in self.entries("groups"):
            self.report("variables", name, self.unknown_group("group", variable.group))
        return variable

    def unknown_group(self, key: str, name: str) -> FieldError:
        return FieldError(
            key, tr('there is no group "{name}"', name=name), did_you_mean(name, self.entries("groups"))
        )

    def known(self, key: str, name: str) -> Variable:
        if name in self.variables:
            return self.variables[name]
        raise self.unknown_variable(key, name) or FieldError(
            key, tr('there is no variable "{name}"', name=name), did_you_mean(name, self.variables)
        )

    def unknown_variable(self, key: str, name: str) -> FieldError | None:
        """Spares the modeller a search for a misspelling where the variable was only left out."""
        if is_text(self.entries("variables").get(name)):
            return FieldError(key, tr('"{name}" is free text, which rules cannot use', name=name))
        if (
            name in self.entries("variables") or name in self.entries("components")
        ) and name not in self.variables:
            return FieldError(
                key, tr('it needs the variable "{name}", which has a fault of its own', name=name)
            )
        return None

    def condition(self, key: str, text: str) -> Condition:
        if len(text) > limits.ARITHMETIC_EXPANSION:
            words = islice(re.finditer(r"\w+|\S", text), limits.ARITHMETIC_EXPANSION + 1)
            limits.within(
                sum(1 for _ in words), limits.ARITHMETIC_EXPANSION, tr("words and signs in one rule")
            )
        try:
            return parse_condition(text, self.scope)
        except RuleError as error:
            own = FieldError(key, error.cause, error.mend, text.count("\n", 0, error.start) + 1)
            raise self.unknown_variable(key, text[error.start : error.end].strip('"`')) or own from None

    def conditional(self, name: str, table: Any) -> Variable:
        condition = self.condition("applies_if", Fields(table, table).text("applies_if"))
        return replace(self.variables[name], condition=condition)

    def group(self, name: str, table: object) -> Group:
        fields = Fields(table, ("label", "help", "parent", "owner", "least", "most", "hidden", "image"))
        parent, owner = fields.text("parent"), fields.text("owner")
        least, most = fields.count("least") or 0, fields.count("most")
        if parent and parent not in self.entries("groups"):
            raise self.unknown_group("parent", parent)
        if owner and self.known("owner", owner).kind is not Kind.YES_NO:
            raise FieldError("owner", tr('the owner "{owner}" is not a yes/no variable', owner=owner))
        if most is not None and most < least:
            raise FieldError("most", tr('"most" is less than "least"'))
        label, help_, image = (
            fields.wording("label"),
            fields.wording("help"),
            fields.path_inside("image", self.folder),
        )
        return Group(name, label, help_, parent, owner, least, most, fields.flag("hidden"), image)

    def settled(self, groups: dict[str, Group]) -> dict[str, Group]:
        """Checks the nesting. What stood in a faulty group moves to the top."""
        while True:
            for name, variable in self.variables.items():
                if variable.group and variable.group not in groups:
                    self.variables[name] = replace(variable, group="")
            for name, group in groups.items():
                if group.parent and group.parent not in groups:
                    groups[name] = replace(group, parent="")
            faults = dict(misplaced_groups(groups, self.variables))
            if not faults:
                return groups
            for name, error in faults.items():
                self.report("groups", name, error)
                del groups[name]

    def rule(self, name: str, table: object) -> Rule:
        check_constraint_id(name)
        fields = Fields(table, ("text", "expression"))
        fields.require("expression")
        expression = self.condition("expression", fields.text("expression"))
        return Rule(name, expression, fields.wording("text"), self.line("rules", name))

    def table(self, name: str, table: object) -> Table:
        check_constraint_id(name)
        if name in self.entries("rules"):
            raise InputError(tr("a rule has the same id"), mend=tr("Rename one of them."))
        fields = Fields(table, ("text", "columns", "allowed", "forbidden"))
        key, columns = fields.one_of("allowed", "forbidden"), fields.texts("columns")
        if not columns or len(set(columns)) < len(columns):
            raise FieldError("columns", tr('"columns" must name one or more different variables'))
        for column in columns:
            if column not in self.readers:
                self.readers[column] = CellReader(self.known("columns", column))
        with blaming(key):
            rows = fields.typed(key, "", tr("one text between ''' and ''', with a line for each row"))
            cells, codes = parse_rows([self.readers[column] for column in columns], rows)
        self.listed += sum(len(cell or ()) for column in cells for cell in column)
        limits.within(self.listed, _MOST_LISTED, tr("values listed in tables"))
        return Table(
            name, columns, cells, codes, key == "allowed", fields.wording("text"), self.line("tables", name)
        )

    def case(self, name: str, table: object) -> Case:
        fields = Fields(table, ("text", "choices", "expect", "forces", "computed", "price"))
        expect = fields.text("expect") or "possible"
        if expect not in ("possible", "impossible"):
            raise FieldError("expect", tr('"expect" must be "possible" or "impossible"'))
        choices, forces = (self.choices(key, fields.pairs(key)) for key in ("choices", "forces"))
        stated = Fields(fields.pairs("computed"), self.entries("computed"))
        computed = {name: stated.number(name) or Decimal(0) for name in stated.table}
        if (forces or computed or "price" in fields) and expect == "impossible":
            raise FieldError("forces", tr("impossible choices cannot force a value"))
        return Case(
            name,
            choices,
            expect == "possible",
            forces,
            fields.text("text"),
            self.line("tests", name),
            computed,
            fields.number("price"),
        )

    def choices(self, key: str, pairs: dict[str, Any]) -> dict[str, str]:
        found = {}
        for name, written in pairs.items():
            variable = self.known(key, name)
            with blaming(key):
                found[name] = written_value(variable, written)
        return found


def _product(table: object, folder: Path | None) -> Product:
    fields = Fields(
        table,
        ("name", "description", "currency", "base_price", "history", "history_options", "model", "image"),
    )
    name, description, currency = (
        fields.wording("name"),
        fields.wording("description"),
        fields.text("currency"),
    )
    paths = [fields.text(key).replace("\\", "/") for key in ("history", "model")]
    for key, path in zip(("history", "model"), paths, strict=True):
        # Windows would connect to the server of such a path as soon as the knowledge base is opened.
        if path.startswith("//") or "\0" in path:
            raise FieldError(
                key,
                tr('"{key}" must be a path on this computer', key=key),
                tr("Give it relative to this file."),
            )
    with blaming("history_options", tr('in "{key}",', key="history_options") + " "):
        options = read_options(fields.pairs("history_options"))
    return Product(
        name,
        description,
        currency,
        fields.number("base_price"),
        paths[0],
        paths[1],
        options,
        fields.path_inside("image", folder),
    )
