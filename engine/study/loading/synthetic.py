"""The synthetic food ratings that ship as the example, in the shape of the DCR paper's private data.

`python -m engine.study.loading.synthetic` writes them again.
"""

import numpy as np

from engine.base.writing import write_atomically
from engine.study.results import EXAMPLE_FILE

PLANTED = ("real hunger", "gender", "genre")
NOISE = ("virtual hunger", "stuff", "style")

_USERS, _RATINGS_EACH, _FOODS_EACH = 212, 30, 15
_HUNGER = ("full", "normal", "hungry")
_FOODS = (
    ("Sushi", "Japanese", "fish", "cold"),
    ("Tonkatsu", "Japanese", "pork", "fried"),
    ("Sukiyaki", "Japanese", "beef", "simmered"),
    ("Vegetable tempura", "Japanese", "vegetable", "fried"),
    ("Mackerel in miso", "Japanese", "fish", "simmered"),
    ("Beef tataki", "Japanese", "beef", "cold"),
    ("Chilled tofu", "Japanese", "vegetable", "cold"),
    ("Sweet and sour pork", "Chinese", "pork", "fried"),
    ("Red-braised pork", "Chinese", "pork", "simmered"),
    ("Pepper steak", "Chinese", "beef", "fried"),
    ("Smashed cucumber", "Chinese", "vegetable", "cold"),
    ("Sichuan boiled fish", "Chinese", "fish", "simmered"),
    ("Spring rolls", "Chinese", "vegetable", "fried"),
    ("Five-spice beef", "Chinese", "beef", "cold"),
    ("Beef stew", "Western", "beef", "simmered"),
    ("Fish and chips", "Western", "fish", "fried"),
    ("Ham sandwich", "Western", "pork", "cold"),
    ("Ratatouille", "Western", "vegetable", "simmered"),
    ("Smoked salmon", "Western", "fish", "cold"),
    ("Pork chop", "Western", "pork", "fried"),
)


def food_ratings(seed: int = 0) -> str:
    """CSV in which real hunger lifts ratings, each user prefers some genres, and each gender some foods."""
    rng = np.random.default_rng(seed)
    genre = np.unique([food[1] for food in _FOODS], return_inverse=True)[1]
    popularity, gender_gap = rng.normal(0, 0.35, len(_FOODS)), rng.normal(0, 0.5, len(_FOODS))
    lines = ["user,food,rating,real hunger,virtual hunger,gender,genre,stuff,style"]
    for user in range(1, _USERS + 1):
        gender = int(rng.integers(2))
        liking = (
            rng.normal(3.1, 0.3) + popularity + (2 * gender - 1) * gender_gap + rng.normal(0, 0.7, 3)[genre]
        )
        appetite = rng.normal(0.5, 0.2)
        foods = np.resize(rng.permutation(len(_FOODS))[:_FOODS_EACH], _RATINGS_EACH)
        for food in foods:
            real, virtual = rng.integers(3, size=2)
            rating = round(float(np.clip(liking[food] + appetite * (real - 1) + rng.normal(0, 0.55), 1, 5)))
            name, *features = _FOODS[food]
            situation = _HUNGER[real], _HUNGER[virtual], ("female", "male")[gender]
            lines.append(",".join((f"U{user:03}", name, str(rating), *situation, *features)))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    write_atomically(EXAMPLE_FILE, food_ratings())
