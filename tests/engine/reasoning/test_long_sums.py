import random
from itertools import product

import pytest

import kitwright as kw
from engine.formats.toml.reading import parse_toml
from engine.knowledge.language.expressions import RELATIONS
from engine.reasoning import inequalities


@pytest.mark.parametrize("seed", range(24))
def test_a_sum_of_like_terms_allows_what_adding_up_does(seed, monkeypatch):
    monkeypatch.setattr(inequalities, "_SPARE_EDGES", -(10**6))
    monkeypatch.setattr(inequalities, "_MOST_PAIRS", 900 if seed % 2 else 30_000)
    rng = random.Random(seed)
    numbers, relation = sorted(rng.sample(range(-9, 30), 3)), ["<", "<=", "=", ">", ">=", "="][seed // 4]
    names = [f"v{n}" for n in range(13)]
    text = "format = 1\n" + "".join(f"[variables.{name}]\nvalues = {numbers}\n" for name in names)
    low, high = 13 * numbers[0] - 2, 13 * numbers[-1] + 2
    terms = " + ".join(f"if(on, {name}, 0)" if name < "v3" else name for name in names)
    text += f'[variables.on]\ntype = "yes/no"\n[variables.total]\nrange = {{ from = {low}, to = {high} }}\n'
    c = kw.Configurator(parse_toml(f'{text}[rules.r]\nexpression = "{terms} {relation} total"\n'))
    c.apply({"on": "yes"} | {name: str(rng.choice(numbers)) for name in rng.sample(names, 8)})
    free = [name for name in names if name not in c.choices]
    fixed = sum(int(c.choices[name]) for name in names if name in c.choices)
    rows = [(row, fixed + sum(row)) for row in product(numbers, repeat=5)]
    totals = [t for t in range(low, high + 1) if any(RELATIONS[relation](s, t) for _, s in rows)]
    assert c.allowed()["total"] == tuple(map(str, totals))
    total = totals[-2] if ">" in relation else totals[1]
    c.choose("total", str(total))
    assert set(c.allowed()[free[0]]) == {str(row[0]) for row, s in rows if RELATIONS[relation](s, total)}


@pytest.mark.parametrize(("members", "least"), [(1100, 700), (400, 395)])
def test_a_group_may_need_most_of_very_many_members(members, least):
    options = "".join(f'[variables.v{n}]\ntype = "yes/no"\ngroup = "g"\n' for n in range(members))
    c = kw.Configurator(parse_toml(f"format = 1\n[groups.g]\nleast = {least}\n{options}"))
    assert set(c.allowed().values()) == {("yes", "no")}
    c.apply({f"v{n}": "no" for n in range(members - least)})
    assert sum(value == "yes" for value in c.settled().values()) == least
