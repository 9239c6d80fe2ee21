"""Reads DIMACS CNF, with the names that comments such as `c 1 Engine` give."""

import json
import re
from contextlib import suppress

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule
from engine.knowledge.variables import Variable

_HEADER = re.compile(r"^[ \t]*+p[ \t]++cnf[ \t]++([0-9]{1,18})[ \t]++([0-9]{1,18})[ \t]*+\r?$", re.MULTILINE)
_NAME = re.compile(r"c[ \t]++([0-9]{1,18})\$?[ \t]++(.+)")


def parse_dimacs(text: str) -> KnowledgeBase:
    header = _HEADER.search(text)
    if header is None:
        raise InputError(tr('the line "p cnf VARIABLES CLAUSES" is missing'))
    header_line = text.count("\n", 0, header.start()) + 1
    size, expected = int(header[1]), int(header[2])
    try:
        limits.within(size, limits.VARIABLES, tr("variables"))
        limits.within(expected, limits.RULE_TABLE_ROWS, tr("clauses"))
    except InputError as error:
        raise error.at(line=header_line) from None
    limits.within(text.count("\n"), 3 * limits.RULE_TABLE_ROWS, tr("lines"))
    lines = [line.strip() for line in text.split("\n")]
    lines[header_line - 1] = ""
    variables = _variables(lines, size)
    rules = _rules(lines, list(variables), expected)
    return KnowledgeBase(variables, rules)


def _variables(lines: list[str], size: int) -> dict[str, Variable]:
    names: dict[int, str] = {}
    taken: dict[str, int] = {}
    for number, index, name in _naming(lines, size):
        if names.setdefault(index, name) != name:
            raise InputError(
                tr(
                    'variable {index} is named both "{name}" and "{other_name}"',
                    index=index,
                    name=names[index],
                    other_name=name,
                ),
                line=number,
            )
        if taken.setdefault(name, index) != index:
            raise InputError(
                tr(
                    '"{name}" names both variable {taken} and {index}',
                    name=name,
                    taken=taken[name],
                    index=index,
                ),
                line=number,
            )
    variables = {}
    for index in range(1, size + 1):
        name = names.get(index, f"x{index}")
        while index not in names and name in taken:
            name = f"_{name}"
        # Among named variables, one without a name is an encoding's auxiliary.
        variables[name] = Variable(name, abstract=bool(names) and index not in names)
    return variables


def _naming(lines: list[str], size: int) -> list[tuple[int, int, str]]:
    """The comments that name variables, each with its line. A remark can begin with a number too.

    Names stand together, one after the other, and begin with the first variable or cover most.
    """
    runs: list[list[tuple[int, int, str]]] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("c") and (match := _NAME.fullmatch(line)) and 0 < int(match[1]) <= size:
            if not runs or int(match[1]) <= runs[-1][-1][1]:
                runs.append([])
            runs[-1].append((number, int(match[1]), _unquoted(match[2])))
    longest = max(reversed(runs), key=len, default=[])
    named = {index for _, index, _ in longest}
    # Beside a list of names, a lone comment with the number of one of them is a remark.
    found = [
        each for run in runs for each in run if run is longest or len(longest) < 2 or each[1] not in named
    ]
    indices = {index for _, index, _ in found}
    return found if 1 in indices or 2 * len(indices) > size else []


def _unquoted(name: str) -> str:
    with suppress(ValueError):
        if name.startswith('"') and (inner := json.loads(name).encode().decode()).strip():
            return str(inner)
    return name


def _rules(lines: list[str], names: list[str], expected: int) -> dict[str, Rule]:
    literals: dict[str, x.Condition] = {}
    for index, name in enumerate(names, 1):
        literals[str(index)], literals[str(-index)] = x.Is(name), x.Not(x.Is(name))
    rules: dict[str, Rule] = {}
    clause: list[x.Condition] = []
    last = 1
    for number, line in enumerate(lines, 1):
        if line == "%":  # how the files of SATLIB end
            break
        for word in () if line.startswith("c") else line.split():
            last = number
            if word in literals:
                clause.append(literals[word])
            elif word != "0":
                cause = plural(
                    '"{word}" is not among the header\'s {count:,} variable',
                    '"{word}" is not among the header\'s {count:,} variables',
                    len(names),
                    word=word[:40],
                )
                raise InputError(cause, line=number)
            elif len(rules) == expected:
                raise InputError(
                    plural(
                        "the header states only {count:,} clause",
                        "the header states only {count:,} clauses",
                        expected,
                    ),
                    line=number,
                )
            else:
                name = f"c{len(rules) + 1}"
                rules[name] = Rule(name, clause[0] if len(clause) == 1 else x.Or(tuple(clause)), line=number)
                clause = []
    if clause or len(rules) < expected:
        cause = plural(
            "the header states {count:,} clause, but the file holds {number:,}",
            "the header states {count:,} clauses, but the file holds {number:,}",
            expected,
            number=len(rules),
        )
        raise InputError(
            tr("the last clause does not end in 0") if clause else cause, line=last, mend=tr("Is it cut off?")
        )
    return rules
