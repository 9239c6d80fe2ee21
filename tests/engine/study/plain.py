"""The neighbourhood formulas written out as loops, and small random ratings to compare on."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from engine.base.progress import UNWATCHED
from engine.study.loading.dataset import Dataset
from engine.study.protocol import run_study
from engine.study.ratings import Attribute, Ratings
from engine.study.results import Source
from engine.study.settings import Role, Settings

ROLES = (Role.CONTEXT, Role.CONTEXT, Role.USER_FEATURE, Role.ITEM_FEATURE)
NAMES = ("mood", "weather", "gender", "genre")


def random_ratings(rng, rows=120, users=9, items=7):
    user, item = rng.integers(users, size=rows), rng.integers(items, size=rows)
    codes = np.array([rng.integers(3, size=rows), rng.integers(2, size=rows), user % 2, item % 3], np.int32)
    attributes = tuple(
        Attribute(name, role, ("a", "b", "c")) for name, role in zip(NAMES, ROLES, strict=True)
    )
    return Ratings(user, item, rng.integers(0, 5, size=rows).astype(float), codes, attributes, users, items)


def planted(seed=0, effect=1.0, rows=600):
    """Ratings that depend on the user, the item and, by `effect`, the mood."""
    rng = np.random.default_rng(seed)
    ratings = random_ratings(rng, rows, 25, 10)
    signal = rng.normal(0, 0.5, 25)[ratings.user] + rng.normal(0, 0.8, 10)[ratings.item]
    ratings.value[:] = (3 + signal + effect * (ratings.codes[0] - 1) + rng.normal(0, 0.4, rows)).round(1)
    return Dataset(ratings, tuple(f"u{n}" for n in range(25)), tuple(f"i{n}" for n in range(10)), None, 0, ())


def write_csv(data, path):
    ratings = data.ratings
    lines = ["user,item,rating," + ",".join(NAMES)]
    for user, item, value, codes in zip(
        ratings.user, ratings.item, ratings.value, ratings.codes.T, strict=True
    ):
        lines.append(f"u{user},i{item},{value}," + ",".join("abc"[code] for code in codes))
    path.write_text("\n".join(lines) + "\n")
    return path


def _share(row, target, constraint):
    total = sum(constraint.weights)
    agreed = sum(w for w, a, b in zip(constraint.weights, row, target, strict=True) if a == b)
    share = agreed / total if total else 1
    return share if share >= constraint.threshold - 1e-9 else 0


def _mean(rows, target, constraint):
    shares = [_share(codes, target, constraint) for *_, codes in rows]
    return fmean([row[2] for row in rows], shares if any(shares) else None)


def _pearson(ours, theirs):
    shared = sorted(ours.keys() & theirs.keys())
    x, y = [ours[item] for item in shared], [theirs[item] for item in shared]
    return 0 if len(shared) < 2 or np.ptp(x) < 1e-9 or np.ptp(y) < 1e-9 else np.corrcoef(x, y)[0, 1]


def plain_predictions(known, held, relaxation, neighbours):
    rows = list(zip(known.user, known.item, known.value, known.codes.T.tolist(), strict=True))
    of_user = {user: [row for row in rows if row[0] == user] for user in range(known.users)}
    profiles = {
        user: {item: fmean(r[2] for r in own if r[1] == item) for _, item, *_ in own}
        for user, own in of_user.items()
    }
    first, second, third = relaxation
    for user, item, target in zip(held.user, held.item, held.codes.T.tolist(), strict=True):
        found = []
        for other, theirs in of_user.items():
            of_item = [row for row in theirs if row[1] == item]
            if other != user and any(_share(row[3], target, first) for row in of_item):
                similarity = _pearson(profiles[user], profiles[other])
                if similarity > 1e-9:
                    found.append((similarity, _mean(of_item, target, second) - _mean(theirs, target, second)))
        found = sorted(found, key=lambda each: -round(each[0], 9))[:neighbours]
        base = _mean(of_user[user], target, third) if of_user[user] else known.value.mean()
        term = fmean([d for _, d in found], [s for s, _ in found]) if found else 0
        yield np.clip(base + term, known.value.min(), known.value.max()), bool(found)


def sparse_ratings(seed, rows=1500):
    """Each user rates few of many items and has a mean of their own, so that any filter improves on CF."""
    rng = np.random.default_rng(seed)
    ratings = random_ratings(rng, rows, 75, 190)
    ratings.value[:] = 3 + rng.normal(0, 0.5, 75)[ratings.user] + rng.normal(0, 0.8, rows)
    return Dataset(ratings, tuple(map(str, range(75))), tuple(map(str, range(190))), None, 0, ())


def events(seed=0, effect=2.0, rows=1500):
    """Choices among 40 items that depend on the item and, by `effect`, on how it suits the mood."""
    rng = np.random.default_rng(seed)
    ratings = random_ratings(rng, rows, 30, 40)
    appeal = rng.normal(0, 0.5, 40) + effect * rng.normal(size=(3, 40))[ratings.codes[0]]
    ratings.item[:] = (appeal + rng.gumbel(size=(rows, 40))).argmax(axis=1)
    ratings.codes[3], ratings.value[:] = ratings.item % 3, 1
    names = (tuple(f"{kind}{n}" for n in range(count)) for kind, count in (("u", 30), ("i", 40)))
    return Dataset(replace(ratings, implicit=True), *names, None, 0, ())


def study(data, progress=UNWATCHED, **settings):
    return run_study(data, Source("r.csv"), (), Settings(**{"methods": ("dcr",)} | settings), progress)[0]
