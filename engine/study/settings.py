"""What an analyst decides about a study. Light enough to import before the window shows."""

from dataclasses import dataclass
from enum import StrEnum

from engine.base.errors import InputError, did_you_mean
from engine.text.wording import listed

EXAMPLE = "food"
SAVED_SUFFIX = ".study.json"
MOST_FOLDS = 20
MOST_SEED = MOST_NEIGHBOURS = 2**31 - 1


class Role(StrEnum):
    USER = "user"
    ITEM = "item"
    RATING = "rating"
    CONTEXT = "context"
    USER_FEATURE = "user feature"
    ITEM_FEATURE = "item feature"
    IGNORED = "ignored"


KEY_ROLES = (Role.USER, Role.ITEM, Role.RATING)
ATTRIBUTE_ROLES = (Role.CONTEXT, Role.USER_FEATURE, Role.ITEM_FEATURE)


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Role
    binned: bool = False
    note: str = ""  # why the column was left out, or how a doubtful role was guessed


class Search(StrEnum):
    AUTO = "auto"
    EXHAUSTIVE = "exhaustive"
    BPSO = "bpso"
    BPSO_CLASSIC = "bpso-classic"


class Split(StrEnum):
    ROWS = "rows"
    PAIRS = "pairs"


METHODS = ("prefilter", "dcr", "dcw", "item_dcr", "latent")
ALWAYS_RUN = ("global_mean", "cf")
_TITLES = {
    "global_mean": "Global mean",
    "user_mean": "User mean",
    "item_mean": "Item mean",
    "cf": "Standard CF",
    "item_cf": "Item-based CF",
    "latent_plain": "Latent, no attributes",
    "prefilter": "Pre-filtering",
    "dcr": "DCR",
    "dcw": "DCW",
    "item_dcr": "Item-based DCR",
    "latent": "Latent",
}


def title(name: str) -> str:
    """What people call a method, or a variant of one such as `dcr_contexts`."""
    method, _, scope = name.rpartition("_")
    return (
        f"{_TITLES[method]}, {scope} only"
        if name not in _TITLES and method in _TITLES
        else _TITLES.get(name, name)
    )


def components(method: str) -> tuple[str, str, str]:
    """The three places of a method in which an attribute may stand."""
    if method.startswith("latent"):
        return "Overall", "Per user", "Per item"
    return "C1 Neighbours", "C2 Their ratings", "C3 Baseline"


@dataclass(frozen=True)
class Settings:
    methods: tuple[str, ...] = METHODS
    search: Search = Search.AUTO
    neighbours: int | None = 20  # None for all
    folds: int = 5
    split: Split = Split.ROWS
    seed: int = 0
    relaxation: str | None = None  # "C1;C2;C3", in place of a search
    all_rows: bool = False  # score every row of a large file, not a sample

    def __post_init__(self) -> None:
        for method in self.methods:
            if method not in (known := (*ALWAYS_RUN, *METHODS)):
                mend = did_you_mean(method, known) or f"The methods are {listed(known, 9)}."
                raise InputError(f'there is no method "{method}"', mend=mend)
        if self.neighbours is not None and not 1 <= self.neighbours <= MOST_NEIGHBOURS:
            raise InputError(f"a prediction has 1 to {MOST_NEIGHBOURS:,} neighbours, or all")
        if not 2 <= self.folds <= MOST_FOLDS:
            raise InputError(f"a study has 2 to {MOST_FOLDS} folds")
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(f"a seed lies between 0 and {MOST_SEED:,}")
