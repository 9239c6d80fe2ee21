"""Reads XCSP 2.1 instances whose constraints are tables."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import later, tr
from engine.formats.integrity import check_constraint_id, check_size
from engine.formats.xml_tree import Element
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.rules import Cell, Table
from engine.knowledge.variables import Kind, Variable

_INTERVAL = re.compile(r"([+-]?[0-9]{1,15})(?:\.\.([+-]?[0-9]{1,15}))?")
_ROW_END = 10**16  # larger than any value
_ONLY_TABLES = later('Kitwright reads XCSP 2.1 relations of "supports" and "conflicts".')
_PARTS = ("presentation", "domains", "variables", "relations", "constraints")


class _Domain(NamedTuple):
    values: tuple[str, ...]
    cells: tuple[Cell, ...]
    ascending: NDArray[np.int64]
    places: NDArray[np.int32]  # where each of `ascending` stands in `values`


def parse_xcsp(root: Element) -> KnowledgeBase:
    if root.attributes.get("format", "").upper() == "XCSP3":
        raise root.error(tr("XCSP3 is not supported"), tr(_ONLY_TABLES))
    name = ""
    for part in root.children:
        if part.tag == "presentation":
            name = part.attributes.get("name", "").strip("?")
            if part.attributes.get("type", "CSP") != "CSP":
                raise part.error(
                    tr('the type "{attribute}" is not supported', attribute=part.attributes["type"]),
                    tr(_ONLY_TABLES),
                )
        elif part.tag not in _PARTS and part.children:
            raise part.children[0].unsupported(tr(_ONLY_TABLES))
    domains = _domains_of_variables(root)
    variables = {name: Variable(name, Kind.CHOICE, domain.values) for name, domain in domains.items()}
    check_size(variables)
    tables = {table.id: table for table in _tables(root, domains)}
    return KnowledgeBase(variables, tables=tables, product=Product(name))


def _named(root: Element, tag: str) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in (child for part in root.children if part.tag == f"{tag}s" for child in part.children):
        if element.tag != tag:
            raise element.unsupported(tr(_ONLY_TABLES))
        if found.setdefault(name := element.required("name"), element) is not element:
            raise element.error(
                tr(
                    'the {tag} "{name}" is already defined in line {line}',
                    tag=tag,
                    name=name,
                    line=found[name].line,
                )
            )
    return found


def _domains_of_variables(root: Element) -> dict[str, _Domain]:
    declared = _named(root, "domain")
    read: dict[str, _Domain] = {}
    domains, values = {}, 0
    for name, variable in _named(root, "variable").items():
        wanted = variable.required("domain")
        if wanted not in declared:
            raise variable.error(
                tr('there is no domain "{wanted}"', wanted=wanted), did_you_mean(wanted, declared)
            )
        try:
            if wanted not in read:
                read[wanted] = _domain(declared[wanted])
            values += len(read[wanted].values)
            limits.within(values, limits.VALUES, tr("values"))
        except InputError as error:
            raise error.at(line=declared[wanted].line, place=tr('domain "{wanted}"', wanted=wanted)) from None
        domains[name] = read[wanted]
    return domains


def _domain(element: Element) -> _Domain:
    if element.children:
        raise element.children[0].unsupported(tr("Write the values as text: 1 2 5..9."))
    listed: list[int] = []
    for word in element.text.split():
        if not (match := _INTERVAL.fullmatch(word)):
            raise InputError(
                tr('"{word}" is neither an integer nor an interval such as 1..9', word=word[:40])
            )
        interval = range(int(match[1]), int(match[2] or match[1]) + 1)
        limits.within(len(listed) + len(interval), limits.VALUES_PER_VARIABLE, tr("values in one variable"))
        listed += interval
    if not listed:
        raise InputError(tr("it has no values"))
    numbers = np.array(list(dict.fromkeys(listed)), np.int64)
    places = np.argsort(numbers).astype(np.int32)
    values = tuple(map(str, numbers.tolist()))
    return _Domain(values, tuple((value,) for value in values), numbers[places], places)


def _tables(root: Element, domains: dict[str, _Domain]) -> Iterator[Table]:
    relations = _named(root, "relation")
    read: dict[tuple[str, int], NDArray[np.int64]] = {}
    cells = 0
    for name, constraint in _named(root, "constraint").items():
        try:
            check_constraint_id(name)
            reference, scope = constraint.required("reference"), tuple(constraint.required("scope").split())
            if reference not in relations:
                mend = did_you_mean(reference, relations) or tr(_ONLY_TABLES)
                raise InputError(
                    tr('"{reference}" is not a relation of this file', reference=reference), mend=mend
                )
            for variable in scope:
                if variable not in domains:
                    raise InputError(
                        tr('there is no variable "{variable}"', variable=variable),
                        mend=did_you_mean(variable, domains),
                    )
            if not scope or len(set(scope)) < len(scope):
                raise InputError(tr("its scope must name one or more different variables"))
            relation = relations[reference]
            if (reference, len(scope)) not in read:
                read[reference, len(scope)] = _tuples(relation, len(scope))
            tuples = read[reference, len(scope)]
            cells += tuples.size
            limits.within(cells, limits.TABLE_FILE_CELLS // 4, tr("table cells"))
        except InputError as error:
            raise error.at(line=constraint.line, place=tr('constraint "{name}"', name=name)) from None
        columns = [domains[variable] for variable in scope]
        allowed = relation.attributes["semantics"] == "supports"
        codes = _codes(tuples, columns)
        yield Table(
            name, scope, tuple(column.cells for column in columns), codes, allowed, line=constraint.line
        )


def _tuples(relation: Element, arity: int) -> NDArray[np.int64]:
    name, semantics = relation.attributes["name"], relation.required("semantics")
    if semantics not in ("supports", "conflicts"):
        raise relation.error(
            tr('the "{semantics}" relation "{name}" is not supported', semantics=semantics, name=name),
            tr(_ONLY_TABLES),
        )
    if relation.children:
        raise relation.children[0].unsupported(tr("Write the tuples as text: 1 2|1 3."))
    data = relation.text.encode().strip(b" \t\r\n|")
    count = data.count(b"|") + 1 if data else 0
    limits.within(count, limits.RULE_TABLE_ROWS, tr("rows in one table"))
    if data and _only_integers(data):
        numbers = np.fromstring((data + b"|").replace(b"|", b" %d " % _ROW_END), np.int64, sep=" ")
        if len(numbers) == count * (arity + 1) and (numbers[arity :: arity + 1] == _ROW_END).all():
            return numbers.reshape(count, arity + 1)[:, :arity]
    if not data:
        return np.zeros((0, arity), np.int64)
    raise _faulty_tuple(relation, arity)


def _only_integers(data: bytes) -> bool:
    if data.translate(None, b"0123456789+-| \t\r\n"):
        return False
    text = np.frombuffer(b" %b " % data, np.uint8)
    signs = np.flatnonzero((text == ord("-")) | (text == ord("+")))
    digits = (text >= ord("0")) & (text <= ord("9"))
    return bool(digits[signs + 1].all() and not digits[signs - 1].any())


def _faulty_tuple(relation: Element, arity: int) -> InputError:
    line, row = relation.line, ""
    for row in relation.text.split("|"):
        if len(row.split()) != arity or not _only_integers(row.encode()):
            line += row.count("\n", 0, len(row) - len(row.lstrip()))
            break
        line += row.count("\n")
    cause = tr(
        '"{row}" in "{attribute}" is not a tuple of {arity} integers',
        row=row.strip()[:60],
        attribute=relation.attributes["name"],
        arity=arity,
    )
    return InputError(cause, line=line)


def _codes(tuples: NDArray[np.int64], columns: list[_Domain]) -> NDArray[np.int32]:
    """Leaves out tuples with a value outside its domain, which XCSP permits and no product can match."""
    codes = np.empty(tuples.shape, np.int32)
    inside = np.ones(len(tuples), bool)
    for i, domain in enumerate(columns):
        ranks = np.searchsorted(domain.ascending, tuples[:, i]).clip(max=len(domain.ascending) - 1)
        inside &= domain.ascending[ranks] == tuples[:, i]
        codes[:, i] = domain.places[ranks]
    return codes if inside.all() else codes[inside]
