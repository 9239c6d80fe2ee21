"""Restates a knowledge base's constraints over yes/no features alone, for the formats that have no more."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias, assert_never

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.compiling.undefined import guard_undefined
from engine.knowledge.language import expressions as x
from engine.knowledge.language.expressions import all_of, any_of
from engine.knowledge.rules import Constraint, Table
from engine.knowledge.variables import YES, YES_NO, Kind, Variable

_Cases: TypeAlias = dict[Fraction, x.Condition]  # exactly one of the conditions holds


def is_feature(variable: Variable) -> bool:
    """Whether it is one feature. Any other variable becomes a feature for each value."""
    return variable.kind is Kind.YES_NO and variable.values == YES_NO


def feature_names(
    variables: Mapping[str, Variable], spelt: Callable[[str], str] = str
) -> dict[str, dict[str, str]]:
    """For each variable, the features that stand for its values: `colour=red`."""
    names: dict[str, dict[str, str]] = {}
    taken = set(variables)
    for name, variable in variables.items():
        names[name] = {YES: name} if is_feature(variable) else {}
        for value in () if names[name] else variable.values:
            feature = names[name][value] = spelt(f"{name}={value}")
            if feature in taken:
                raise InputError(
                    tr('two features would be named "{feature}"', feature=feature),
                    mend=tr("Rename one of them."),
                )
            taken.add(feature)
    return names


class Propositions:
    """The results hold only `Is` of features, `Not`, `And`, `Or`, `Implies` and `Iff`."""

    def __init__(self, variables: Mapping[str, Variable], names: Mapping[str, Mapping[str, str]]) -> None:
        self.variables, self.names = variables, names
        self.work = 0

    def shared(self, part: x.Condition) -> x.Condition:
        """Sees each part that may be used several times; a format may put a name in its place."""
        return part

    def constraint(self, constraint: Constraint) -> x.Condition:
        self.work = 0
        if isinstance(constraint, Table):
            return self.table(constraint)
        return self.condition(guard_undefined(constraint.expression, self.variables))

    def among(self, variable: str, values: Iterable[str]) -> x.Condition:
        names, wanted = self.names[variable], set(values)
        domain = self.variables[variable].values
        if len(wanted) == len(domain):
            return x.TRUE
        if wanted and is_feature(self.variables[variable]):
            return x.Is(variable) if YES in wanted else x.Not(x.Is(variable))
        if 2 * len(wanted) > len(domain):
            return x.Not(any_of(x.Is(names[value]) for value in domain if value not in wanted))
        return any_of(x.Is(names[value]) for value in dict.fromkeys(values))

    def condition(self, node: x.Condition) -> x.Condition:
        match node:
            case x.Is(variable, values):
                return self.among(variable, values)
            case x.Same(left, right):
                others = set(self.variables[right].values)
                common = (value for value in self.variables[left].values if value in others)
                return any_of(all_of((self.among(left, [v]), self.among(right, [v]))) for v in common)
            case x.Not(operand):
                return x.Not(self.condition(operand))
            case x.And(operands):
                return all_of(map(self.condition, operands))
            case x.Or(operands):
                return any_of(map(self.condition, operands))
            case x.Implies(left, right) | x.Iff(left, right):
                return type(node)(self.condition(left), self.condition(right))
            case x.Compare():
                return self.comparison(node)
        assert_never(node)

    def comparison(self, node: x.Compare) -> x.Condition:
        holds = x.RELATIONS[node.relation]
        # A count need not be followed past the number that it is compared with.
        enough = max(int(node.right.value), 0) + 1 if isinstance(node.right, x.Number) else None
        is_count = isinstance(node.left, x.Count)
        lefts, rights = self.cases(node.left, enough if is_count else None), self.cases(node.right)
        self.spend(len(lefts) * len(rights))
        fitting = {a: any_of(when for b, when in rights.items() if holds(a, b)) for a in lefts}
        return any_of(all_of((when, fitting[a])) for a, when in lefts.items())

    def cases(self, node: x.Amount, enough: int | None = None) -> _Cases:
        match node:
            case x.Number(value):
                return {Fraction(value): x.TRUE}
            case x.Quantity(name, number):
                values: dict[Fraction, list[str]] = {}
                for choice in self.variables[name].values:
                    values.setdefault(self.variables[name].number(choice, number) or Fraction(0), []).append(
                        choice
                    )
                return {amount: self.shared(self.among(name, some)) for amount, some in values.items()}
            case x.Total(number, holders):
                return self.cases(x.Sum(tuple(x.Quantity(holder, number) for holder in holders)))
            case x.Count(operands):
                tests = (self.shared(self.condition(operand)) for operand in operands)
                return self.added(
                    (({Fraction(1): test, Fraction(0): x.Not(test)}, 1) for test in tests), enough
                )
            case x.Sum(added, subtracted):
                signed = [(term, 1) for term in added] + [(term, -1) for term in subtracted]
                return self.added(((self.cases(term), sign) for term, sign in signed), None)

            case x.Times(left, right):
                return self.combined(self.cases(left), self.cases(right), lambda a, b: a * b)
            case x.Over(left, right):
                return self.combined(self.cases(left), self.cases(right), lambda a, b: a / b if b else b)
            case x.Apply() | x.If() | x.Pick() | x.Computed():
                raise InputError(tr("this format has no functions such as ceil, min or if"))
        assert_never(node)

    def added(self, terms: Iterable[tuple[_Cases, int]], enough: int | None) -> _Cases:
        total: _Cases = {Fraction(0): x.TRUE}
        for term, sign in terms:

            def add(left: Fraction, right: Fraction, sign: int = sign) -> Fraction:
                result = left + sign * right
                return result if enough is None else min(result, Fraction(enough))

            total = self.combined(total, term, add)
        return total

    def combined(
        self, lefts: _Cases, rights: _Cases, operation: Callable[[Fraction, Fraction], Fraction]
    ) -> _Cases:
        self.spend(len(lefts) * len(rights))
        ways: dict[Fraction, list[x.Condition]] = {}
        for a, left in lefts.items():
            for b, right in rights.items():
                ways.setdefault(operation(a, b), []).append(all_of((left, right)))
        return {value: self.shared(any_of(some)) for value, some in ways.items()}

    def spend(self, work: int) -> None:
        self.work += work
        limits.within(self.work, limits.ARITHMETIC_EXPANSION // 4, tr("cases in its arithmetic"))

    def table(self, table: Table) -> x.Condition:
        """A decision diagram, built from the last column, in which equal endings of rows are one node."""
        endings: list[x.Condition] = [x.TRUE]
        rows = dict.fromkeys(map(tuple, table.codes.tolist()), 0)  # a row's beginning, and its ending
        for variable, cells in zip(table.variables[::-1], table.cells[::-1], strict=True):
            branches: dict[tuple[int, ...], dict[int, set[int]]] = {}
            for row, ending in rows.items():
                branches.setdefault(row[:-1], {}).setdefault(ending, set()).add(row[-1])
            known: dict[frozenset[tuple[int, frozenset[int]]], int] = {}
            rows = {}
            for beginning, edges in branches.items():
                key = frozenset((ending, frozenset(codes)) for ending, codes in edges.items())
                if key not in known:
                    known[key] = len(endings)
                    ways = []
                    for ending, codes in edges.items():
                        listed = [cells[code] for code in sorted(codes)]
                        values = [value for cell in listed for value in cell or ()]
                        test = x.TRUE if None in listed else self.among(variable, values)
                        ways.append(all_of((test, endings[ending])))
                    endings.append(self.shared(any_of(ways)) if beginning else any_of(ways))
                rows[beginning] = known[key]
        fits = endings[rows[()]] if rows else x.FALSE
        return fits if table.allowed else x.Not(fits)
