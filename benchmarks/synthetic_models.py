"""Synthetic knowledge bases, for timing where no real ones are at hand."""

import random
from pathlib import Path


def feature_model(folder: Path, features: int, seed: int = 0) -> Path:
    """A random tree in UVL, with prices and a cross-tree rule for every eighth feature."""
    rng, lines = random.Random(seed), ["features"]
    names: list[str] = []
    optional: list[str] = []

    def grow(size: int, depth: int) -> None:
        names.append(f"F{len(names)}")
        lines.append("\t" * depth + names[-1] + f" {{price {rng.randint(1, 900)}}}" * (size == 1))
        if size == 1:
            optional.append(names[-1])
            return
        kinds = ["optional", "optional", "alternative", "or"]
        lines.append("\t" * (depth + 1) + ("mandatory" if depth == 1 else rng.choice(kinds)))
        cuts = sorted(rng.sample(range(1, size - 1), min(size - 2, 11 if depth == 1 else rng.randint(1, 7))))
        for start, end in zip([0, *cuts], [*cuts, size - 1], strict=True):
            grow(end - start, depth + 2)

    grow(features, 1)
    lines.append("constraints")
    for _ in range(features // 8):
        first = rng.randrange(len(optional))
        second = optional[(first + 1 + int(rng.expovariate(1 / 80))) % len(optional)]
        lines.append(f"\t{optional[first]} => {rng.choice(['', '!'])}{second}")
    path = folder / f"synthetic-{features}.uvl"
    path.write_text("\n".join(lines), "utf-8")
    return path


def conveyor(folder: Path, seed: int = 0) -> Path:
    """A length of 5,000 steps, in arithmetic rules with choice variables and a weight limit over all."""
    rng = random.Random(seed)
    lines = ["format = 1", "[variables.length]", "range = { from = 1, to = 5000, step = 1 }"]
    lines += ["price_per_unit = 0.35", "[variables.width]", "range = { from = 200, to = 1200, step = 50 }"]
    choices = {
        "belt": "density",
        "motor": "pull",
        "frame": "capacity",
        **{f"option{i}": "" for i in range(8)},
    }
    for name, number in choices.items():
        lines += [f"[variables.{name}]", "values = ["]
        for i in range(5):
            extra = f", {number} = {(i + 1) * 10 + rng.randint(0, 9)}" * bool(number)
            numbers = f"numbers = {{ weight = {rng.randint(5, 120)}{extra} }}"
            lines.append(f'{{ id = "{name}{i}", price = {rng.randint(10, 900)}, {numbers} }},')
        lines.append("]")
    rules = (
        "length * belt.density / 100 + sum(weight) <= frame.capacity * 40",
        "length * width <= motor.pull * 60000",
        "length >= 2 * width",
        "length > 4000 -> frame != frame0",
    )
    for i, rule in enumerate(rules):
        lines += [f"[rules.r{i}]", f'expression = "{rule}"']
    path = folder / "synthetic-conveyor.toml"
    path.write_text("\n".join(lines), "utf-8")
    return path


def cabinet_row(folder: Path, most: int, seed: int = 0) -> Path:
    """Up to so many cabinets, with sums of their widths and loads and a rule between neighbours."""
    rng = random.Random(seed)
    kinds = ", ".join(
        f'{{ id = "k{i}", price = {rng.randint(100, 900)}, numbers = {{ load = {rng.randint(1, 6) * 5} }} }}'
        for i in range(4)
    )
    (folder / "synthetic-cabinet.toml").write_text(
        f"""format = 1
        product = {{ base_price = 800 }}
        variables.finish = {{ values = ["plain", {{ id = "steel", price = 150 }}] }}
        variables.kind = {{ values = [{kinds}] }}
        variables.width = {{ values = [400, 600, {{ id = 800, price = 90 }}] }}
        variables.fan = {{ type = "yes/no", price = 60 }}
        rules.cooled = {{ expression = "kind = k0 -> fan and width > 400" }}
        """,
        "utf-8",
    )
    path = folder / f"synthetic-row-{most}.toml"
    path.write_text(
        f"""format = 1
        variables.finish = {{ values = ["plain", "steel"] }}
        variables.wall = {{ range = {{ from = 1000, to = {most * 700}, step = 200 }} }}
        components.cabinets.file = "synthetic-cabinet.toml"
        components.cabinets.count = {{ from = 1, to = {most} }}
        components.cabinets.shared = ["finish"]
        rules.fits = {{ expression = "sum(c.width for c in cabinets) <= wall" }}
        rules.load = {{ expression = "sum(c.kind.load for c in cabinets) <= {most * 18}" }}
        rules.apart = {{ expression = "not any(c.fan and c.next.fan for c in cabinets)" }}
        """,
        "utf-8",
    )
    return path
