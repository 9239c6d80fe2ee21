"""A small product, a synthetic history of it, and the model that was once trained on that history."""

import csv
import random
from functools import cache
from pathlib import Path

from engine.formats.toml.reading import parse_toml
from engine.recommending.model import load_recommender

SAMPLE = Path(__file__).parents[2] / "samples" / "model-1.onnx"
TEXT = """format = 1

[product]
name = "Bike"

[variables.frame]
basic = true
values = ["road", "city", "cargo"]

[variables.motor]
type = "yes/no"

[variables.gears]
values = [3, 8, 22]

[variables.colour]
values = ["red", "blue", "pink"]

[variables.bell]
values = [{ id = "brass", price = 20 }, { id = "steel", price = 5 }]

[rules.cargo_motor]
text = "A cargo bike needs a motor."
expression = "frame = cargo -> motor"

[tables.gearing]
columns = ["frame", "gears"]
allowed = '''
road  | 8, 22
city  | 3, 8
cargo | 3, 8
'''
"""
COLUMNS = ["frame", "motor", "gears", "colour"]


def bike(*replacements, path=None):
    """The knowledge base, after replacing each text with the one that follows it."""
    text = TEXT
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_toml(text, path)


def orders(count=300, seed=0):
    """Road bikes are mostly red and never have a motor. Nobody orders pink, and no order names a bell."""
    rng = random.Random(seed)
    rows = []
    for frame in rng.choices(["road", "city", "cargo"], [5, 4, 1], k=count):
        motor = frame == "cargo" or (frame == "city" and rng.random() < 0.3)
        gears = "22" if frame == "road" and rng.random() < 0.9 else "8" if frame == "road" or motor else "3"
        red = rng.random() < (0.8 if frame == "road" else 0.2)
        rows.append([frame, "yes" if motor else "no", gears, "red" if red else "blue"])
    return rows


def written(path, rows, header=COLUMNS):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


@cache
def sample_model():
    return load_recommender(SAMPLE)
