"""What each method predicted for each test row. It names users and ratings, so no saved study holds it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.study.arrays import Floats, Ints
from engine.study.loading.dataset import Dataset
from engine.study.scoring import ScoredFold


@dataclass(frozen=True, eq=False)
class Predictions:
    data: Dataset
    rows: Ints  # places among the ratings, in order
    fold: Ints  # from 1
    by_method: dict[str, Floats]  # ratings; for implicit feedback, the item's place in the list

    @classmethod
    def of(cls, data: Dataset, folds: Sequence[ScoredFold]) -> "Predictions":
        rows = np.concatenate([fold.rows for fold in folds])
        number = np.repeat(np.arange(1, len(folds) + 1), [len(fold.rows) for fold in folds])
        order = np.argsort(rows)
        by_method = {
            name: np.concatenate([fold.errors[name].predicted for fold in folds])[order]
            for name in folds[0].errors
        }
        return cls(data, rows[order], number[order], by_method)

    def columns(self) -> dict[str, list[str] | list[float]]:
        """A table with a column for each method. `line` is the row's line in its file."""
        data, ratings = self.data, self.data.ratings[self.rows]
        kind = int if ratings.implicit else float
        return {
            "line": (self.rows + 2 if data.lines is None else data.lines[self.rows]).tolist(),
            "user": [data.user_names[user] for user in ratings.user.tolist()],
            "item": [data.item_names[item] for item in ratings.item.tolist()],
            "count" if ratings.implicit else "rating": ratings.value.tolist(),
            "fold": self.fold.tolist(),
            **{name: values.astype(kind).tolist() for name, values in self.by_method.items()},
        }
