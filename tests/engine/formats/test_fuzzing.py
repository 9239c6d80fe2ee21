"""Mangled files open, or are refused with an `InputError`. `KITWRIGHT_FUZZ` sets a longer run."""

import os
import random
import re
from contextlib import suppress

import pytest

import kitwright as kw
from engine.configuring.outline import Outline
from engine.configuring.state import State
from tests.assemblies import SHELF, WALL

_ROUNDS = int(os.environ.get("KITWRIGHT_FUZZ", "120"))
_ODD = [
    "",
    "(",
    ")",
    "[",
    "]",
    ".",
    ",",
    "-",
    "0",
    "9" * 40,
    "1e9",
    "0.001",
    "n/a",
    "*",
    "|",
    "\n",
    "\t",
    "\0",
    "²",
    "`",
    "{",
]

RULE = """all(u.kind = door -> u.size >= 40 and u.next.kind in {open, n/a} for u in units if u.index > 1)
    and (max(u.width for u in units) <= ceil(length / 2, 10) or not distinct(u.size for u in units))
    and if(units[1].kind != drawer, abs(sum(mass) - 4), min(1, count(wood = oak, units > 2))) < 9"""

GRID = """   | pine | oak
1  | 10   | 12.5
2  | 18   | 21
3  |      | 30"""

UVL = """namespace Tram
features
    Tram {abstract}
        mandatory
            Car cardinality [1..2] {mass 20, price 5.5}
                alternative
                    Low
                    "High floor" {mass 2}
            Integer seats
        [0..1]
            Ramp
constraints
    Low => !Ramp
    seats >= 1 & seats <= 9
    sum(mass) < 50 | (Ramp <=> Car)
"""

COOM = """product { 1..* Bed beds; Tone fence; num /l 0-12 water  0..1 Bool hose }
structure Bed { 0..2 Pot pots  Tone edge }
enumeration Tone { Red Green }
enumeration Pot { attribute num/l litres  attribute glaze  Small = (2, Matt)  Large = (5, Gloss) }
behavior { imply water = sum(beds.pots.litres) * 1  default fence = Green  require !hose || max(water) > 2 }
behavior Bed {
    explanation "Alike"  condition pots[0] = Large  require edge = root.fence && count(pots) < 2 ^ 2
    combinations (pots.glaze edge)  forbid (Matt (Red, Green))  allow (-*- Red)
}"""

SAMPLES = {
    "rule": ("toml", RULE, lambda text: f"{WALL}[rules.r]\nexpression = '''{text}'''\n"),
    "grid": (
        "toml",
        GRID,
        lambda text: f"{WALL}[computed.g]\nrows = 'units'\ncolumns = 'wood'\ngrid = '''\n{text}'''\n",
    ),
    "components": ("toml", WALL, str),
    "uvl": ("uvl", UVL, str),
    "coom": ("coom", COOM, str),
}


def mangled(text, rng):
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 2)):
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.choice([0, 1, 1, 1, 3])] = [rng.choice(rng.choice([pieces, pieces, _ODD]))]
    return "".join(pieces)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_mangled_file_opens_or_is_refused(kind, tmp_path):
    (suffix, sample, around), rng, opened = SAMPLES[kind], random.Random(kind), []
    (tmp_path / "shelf.toml").write_text(SHELF)
    for text in (sample, *(mangled(sample, rng) for _ in range(_ROUNDS))):
        (path := tmp_path / f"sample.{suffix}").write_text(around(text), "utf-8")
        with suppress(kw.InputError):
            configurator = kw.Configurator(kw.load_knowledge_base(path, bound=2))
            Outline(configurator.kb).progress(State.of(configurator).is_open)
            opened.append(text)
    assert opened[0] == sample
    assert _ROUNDS // 50 < len(opened) < _ROUNDS
