"""Drafts as people write them."""

from difflib import ndiff

from engine.base.files import shipped
from engine.editing.draft import Draft

CAR = shipped("knowledge_bases", "car.toml").read_text("utf-8")

BY_HAND = '''# Pumps, by hand.
format = 1
product.name = "Pump"   # shown on quotes
groups = { main = { label = "Main" }, "spare parts" = { parent = "main" } }

[variables]
seal = { values = ["007", "1,7", "1.70"], group = "main" }   # codes
heated.type = "yes/no"
heated.price = 40

# The sizes that the foundry casts.
[variables.size]
  values = [
    # the old line
    10,   # rare
    { id = 20, price = 5 },
    30
  ]

[variables.length]
applies_if = "size > 10 and seal != 007"
range.from = 1
range.to = 3

[variables.colour]
[[variables.colour.values]]
id = "red"
[[variables.colour.values]]
id = "blue"

# ------------------------------ Rules

[rules.cold]
expression = """
heated ->
    seal in {007, "1,7"}"""

[tables.fits]
columns = ["size", "seal"]
allowed = \'\'\'
10, 20 | 007
20..30 | 1,7, 1.70
\'\'\'

[tests.small]
choices.size = 10
forces = { seal = "007" }'''


def compiled(draft):
    kb, problems = draft.compiled(None)
    assert [str(problem.error) for problem in problems] == []
    assert draft.blocks == Draft.of(draft.text).blocks
    return kb


def diff(before, after):
    lines = ndiff(before.text.splitlines(keepends=True), after.text.splitlines(keepends=True))
    return [line.rstrip("\n") for line in lines if line[0] in "+-"]
