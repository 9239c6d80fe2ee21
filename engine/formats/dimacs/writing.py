"""Writes DIMACS CNF with names. Each auxiliary variable is defined by the named ones, so counts are kept."""

import json
from itertools import combinations
from math import prod

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.propositions import Propositions, feature_names, is_feature
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.expressions import all_of

_Clauses = list[tuple[int, ...]]
_MOST_DISTRIBUTED = 64  # clauses that one "or" may multiply into before auxiliary variables are cheaper
_MOST_PAIRWISE = 100


def dimacs_text(kb: KnowledgeBase) -> str:
    cnf = _Cnf(kb)
    for name, features in cnf.names.items():
        if not is_feature(kb.variables[name]):
            options = tuple(map(x.Is, features.values()))
            cnf.demand(x.And((x.Or(options), cnf.at_most_one(options))))
    for name, constraint in kb.constraints.items():
        try:
            cnf.demand(cnf.constraint(constraint))
        except InputError as error:
            raise error.at(place=tr('rule "{name}"', name=name)) from None
    lines = [f"c {number} {_spelt(name)}" for name, number in cnf.numbers.items()]
    lines.append(f"p cnf {cnf.size} {len(cnf.written)}")
    lines += [" ".join(map(str, (*clause, 0))) for clause in cnf.written]
    return "\n".join(lines) + "\n"


def _spelt(name: str) -> str:
    is_plain = name == name.strip() and name.isprintable() and not name.startswith('"')
    return name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())


class _Cnf(Propositions):
    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb.variables, feature_names(kb.variables))
        features = [feature for names in self.names.values() for feature in names.values()]
        self.numbers = {feature: number for number, feature in enumerate(features, 1)}
        self.size = len(features)
        self.written: _Clauses = []
        self.gates: dict[tuple[int, ...], int] = {}

    def demand(self, condition: x.Condition) -> None:
        clauses = self.clauses(condition, True)
        self.written += clauses

    def shared(self, part: x.Condition) -> x.Condition:
        """An auxiliary variable has no name, and holds its literal in place of a value."""
        return part if part is x.TRUE or part is x.FALSE else x.Is("", (str(self.literal(part)),))

    def comparison(self, node: x.Compare) -> x.Condition:
        match node:
            case x.Compare("<=", x.Count(operands), x.Number(most)) if most == 1:
                return self.at_most_one(tuple(self.shared(self.condition(operand)) for operand in operands))
        return super().comparison(node)

    def at_most_one(self, options: tuple[x.Condition, ...]) -> x.Condition:
        if len(options) <= _MOST_PAIRWISE:
            return all_of(x.Not(x.And(pair)) for pair in combinations(options, 2))
        demands, earlier = [], options[0]
        for option in options[1:]:
            demands.append(x.Not(x.And((earlier, option))))
            earlier = self.shared(x.Or((earlier, option)))
        return all_of(demands)

    def clauses(self, node: x.Condition, holds: bool) -> _Clauses:
        match node:
            case x.Not(operand):
                return self.clauses(operand, not holds)
            case x.Implies(left, right):
                return self.clauses(x.Or((x.Not(left), right)), holds)
            case x.Iff(left, right):
                if any(isinstance(part, x.Iff) for side in (left, right) for part in x.walk(side)):
                    left, right = self.shared(left), self.shared(right)
                both = x.And((x.Implies(left, right), x.Implies(right, left)))
                return self.clauses(both, holds)
            case x.And(operands) | x.Or(operands):
                parts = [self.clauses(operand, holds) for operand in operands]
                if isinstance(node, x.And) == holds:
                    return [clause for part in parts for clause in part]
                return self.either(parts)
        return [(self.literal(node) * (1 if holds else -1),)]

    def either(self, parts: list[_Clauses]) -> _Clauses:
        longest = max(map(len, parts), default=0)
        if prod(map(len, parts)) > max(_MOST_DISTRIBUTED, longest):
            named = (self.conjunction([self.disjunction(clause) for clause in part]) for part in parts)
            return [tuple(dict.fromkeys(named))]
        clauses: _Clauses = [tuple(literal for part in parts if len(part) == 1 for literal in part[0])]
        for part in parts:
            if len(part) != 1:
                clauses = [clause + other for clause in clauses for other in part]
        distinct = (dict.fromkeys(clause) for clause in clauses)
        return [tuple(clause) for clause in distinct if not any(-literal in clause for literal in clause)]

    def literal(self, node: x.Condition) -> int:
        match node:
            case x.Is(name, values):
                return self.numbers[name] if name else int(values[0])
            case x.Not(operand):
                return -self.literal(operand)
            case x.And(operands):
                return self.conjunction(list(map(self.literal, operands)))
            case x.Or(operands):
                return self.disjunction(tuple(map(self.literal, operands)))
            case x.Implies(left, right):
                return self.disjunction((-self.literal(left), self.literal(right)))
            case x.Iff(left, right):
                a, b = self.literal(left), self.literal(right)
                return self.conjunction([self.disjunction((-a, b)), self.disjunction((a, -b))])
        return self.literal(self.condition(node))

    def disjunction(self, literals: tuple[int, ...]) -> int:
        return -self.conjunction([-literal for literal in literals])

    def conjunction(self, literals: list[int]) -> int:
        key = tuple(sorted(set(literals)))
        if len(key) == 1:
            return key[0]
        if key not in self.gates:
            self.size += 1
            gate = self.gates[key] = self.size
            self.written += [(gate, *(-literal for literal in key)), *((-gate, literal) for literal in key)]
        return self.gates[key]
