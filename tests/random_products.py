"""Random small knowledge bases, and all their products as python-constraint enumerates them."""

import random
from dataclasses import replace
from decimal import Decimal

from constraint import Problem

from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.language import expressions as x
from engine.knowledge.language.scope import Scope
from engine.knowledge.rules import Rule, Table
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, Details, Group, Kind, Range, Variable
from tests.plain_meaning import obeys

AWKWARD_IDS = ["no", "1,5", "007", "a b"]
NUMBERS = ["-3", "-1.5", "0", "0.1", "0.2", "0.3", "1", "2", "2.5", "7"]


def random_variable(rng, name, long):
    kind = Kind.RANGE if long else rng.choice([Kind.CHOICE, Kind.YES_NO, Kind.YES_NO, Kind.NUMBERS])
    span = Range(Decimal(-2), Decimal(rng.choice([4, 20])), Decimal("0.5")) if long else None
    values = {
        Kind.CHOICE: tuple(AWKWARD_IDS[: rng.randint(1, 4)]),
        Kind.YES_NO: ("yes", "no"),
        Kind.NUMBERS: tuple(rng.sample(NUMBERS, rng.randint(2, 4))),
        Kind.RANGE: span and span.values(),
    }[kind]
    prices = [None, ON_REQUEST, *map(Decimal, ["-20", "-0.05", "5", "5", "12.5", "99.99", "300"])]
    details = {
        value: Details(price=rng.choice(prices), numbers={"weight": Decimal(rng.choice(NUMBERS))})
        for value in values
        if not long and (kind, value) != (Kind.YES_NO, "no") and rng.random() < 0.7
    }
    per_unit = Decimal(rng.choice(["-1", "2.5"])) if long else None
    return Variable(name, kind, values, details, range=span, price_per_unit=per_unit)


def random_amount(rng, variables, depth):
    def part():
        return random_amount(rng, variables, depth - 1)

    variable = rng.choice(list(variables.values()))
    kind = rng.randrange(9 if depth else 4)
    if kind in (0, 1) and variable.is_numeric:
        return x.Quantity(variable.id)
    if kind in (0, 1, 2) and variable.has_number("weight"):
        return x.Quantity(variable.id, "weight")
    if kind < 4:
        return x.Number(Decimal(rng.choice(NUMBERS)))
    if kind == 4:
        return Scope(variables).totals.get("weight", x.ONE)
    if kind == 5:
        return x.Count(tuple(random_condition(rng, variables, 0) for _ in range(rng.randint(1, 4))))
    if kind == 6:
        return x.Sum((part(), part()), (part(),) * rng.randint(0, 1))
    return (x.Times if kind == 7 else x.Over)(part(), part())


def random_condition(rng, variables, depth):
    def part():
        return random_condition(rng, variables, depth - 1)

    variable, other = (rng.choice(list(variables.values())) for _ in range(2))
    kind = rng.randrange(10) if depth else 0
    if kind == 1 and variable.kind == other.kind and set(variable.values) & set(other.values):
        return x.Same(variable.id, other.id)
    if kind < 2:
        return x.Is(variable.id, random_values(rng, variable))
    if kind == 2:
        return x.Not(part())
    if kind < 5:
        return (x.And if kind == 3 else x.Or)(tuple(part() for _ in range(rng.randint(2, 3))))
    if kind < 7:
        return (x.Implies if kind == 5 else x.Iff)(part(), part())
    sides = (random_amount(rng, variables, min(depth, 2)) for _ in range(2))
    return x.Compare(rng.choice(["=", "!=", "<", "<=", ">", ">="]), *sides)


def random_values(rng, variable):
    return tuple(rng.sample(variable.values, min(rng.choice([1, 1, 2]), len(variable.values))))


def random_table(rng, name, variables):
    columns = rng.sample(list(variables.values()), rng.randint(1, 3))
    allowed = rng.random() < 0.6
    rows = [
        [None if rng.random() < 0.15 else random_values(rng, column) for column in columns]
        for _ in range(rng.randint(3, 9) if allowed else rng.randint(0, 2))
    ]
    return Table.of(name, [column.id for column in columns], rows, allowed)


def random_knowledge_base(seed, long=False):
    """With `long`, one variable is a range of up to 45 values."""
    rng = random.Random(seed)
    variables = {}
    for i in range(rng.randint(3, 4) if long else rng.randint(4, 6)):
        variable = random_variable(rng, f"v{i}", long and i == 1)
        if variables and rng.random() < 0.25:
            condition = random_condition(rng, variables, 1)
            variable = replace(variable, values=(*variable.values, NOT_APPLICABLE), condition=condition)
        variables[variable.id] = variable
    groups = {}
    options = [v for v in variables.values() if v.kind is Kind.YES_NO]
    if len(options) > 2:
        owner = rng.choice(["", options[0].id])
        groups["g"] = Group("g", owner=owner, least=rng.randint(0, 2), most=rng.choice([None, 1, 2]))
        variables |= {v.id: replace(v, group="g", mandatory=rng.random() < 0.15) for v in options[1:]}
    rules = [
        Rule(f"r{i}", random_condition(rng, variables, rng.randint(1, 3))) for i in range(rng.randint(1, 3))
    ]
    tables = [random_table(rng, f"t{i}", variables) for i in range(rng.randint(0, 2))]
    product = Product(base_price=Decimal(100))
    return KnowledgeBase(variables, {r.id: r for r in rules}, {t.id: t for t in tables}, groups, {}, product)


def products(kb, constraints=None):
    problem = Problem()
    for variable in kb.variables.values():
        problem.addVariable(variable.id, list(variable.values))
    for constraint in kb.constraints.values() if constraints is None else constraints:
        names = list(constraint.variables or kb.variables)

        def check(*values, constraint=constraint, names=names):
            return obeys(constraint, kb.variables, dict(zip(names, values, strict=True)))

        problem.addConstraint(check, names)
    return problem.getSolutions()


def having(all_products, choices):
    return [product for product in all_products if choices.items() <= product.items()]


def satisfiable_cases(count, long=False):
    """`count` triples of a generator, a knowledge base with several products, and those products."""
    seed = 0
    while count:
        seed += 1
        kb = random_knowledge_base(seed, long)
        if len(found := products(kb)) > 3:
            count -= 1
            yield random.Random(seed), kb, found


def random_choices(rng, all_products, most=4):
    product = rng.choice(all_products)
    return dict(rng.sample(sorted(product.items()), rng.randint(0, min(most, len(product)))))
