"""A small assembled product, and its valid rows by plain enumeration."""

from itertools import product

SHELF = """format = 1

[product]
name = "Shelf"
currency = "EUR"
base_price = 40

[variables.wood]
label = "Wood"
values = ["pine", { id = "oak", price = 25, part = "OAK" }]

[variables.kind]
label = { en = "Kind", de = "Art" }
default = "open"
values = [
    "open",
    { id = "drawer", price = 30, numbers = { mass = 4 } },
    { id = "door", price = 20, part = "D-{size}" },
]

[variables.size]
label = "Size"
unit = "cm"
applies_if = "kind != open"
values = [40, 60]

[variables.note]
type = "text"

[computed.width]
unit = "cm"
expression = "if(kind = open, 30, size)"

[tables.drawers]
text = "Wide drawers need oak."
columns = ["kind", "size", "wood"]
forbidden = "drawer | 60 | pine"

[parts.screws]
number = "S-1"
quantity = "if(kind = drawer, 8, 4)"
"""

WALL = """format = 1

[product]
name = "Wall"
currency = "EUR"
base_price = 100

[variables.wood]
label = "Wood"
values = ["pine", "oak"]

[components.units]
label = "Unit"
file = "shelf.toml"
count = { from = 1, to = 3 }
shared = ["wood"]

[computed.length]
unit = "cm"
expression = "sum(u.width for u in units)"
"""


def write_wall(folder, rule="", wall=WALL, shelf=SHELF):
    (folder / "shelf.toml").write_text(shelf)
    text = f'\n[rules.extra]\ntext = "The extra rule."\nexpression = "{rule}"\n' if rule else ""
    (folder / "wall.toml").write_text(wall + text)
    return folder / "wall.toml"


def walls(least=1):
    """Each as its wood and a list of (kind, size)."""
    for wood in ("pine", "oak"):
        units = [("open", None), *product(("drawer", "door"), (40, 60))]
        units = [unit for unit in units if (*unit, wood) != ("drawer", 60, "pine")]
        for count in range(least, 4):
            yield from ((wood, list(row)) for row in product(units, repeat=count))


def count_products(configurator):
    undecided = [(name, values) for name, values in configurator.allowed().items() if len(values) > 1]
    if not undecided:
        return 1
    (name, values), total = undecided[0], 0
    for value in values:
        configurator.choose(name, value)
        total += count_products(configurator)
    configurator.retract(name)
    return total
