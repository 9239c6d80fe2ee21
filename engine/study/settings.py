"""What an analyst decides about a study. Light enough to import before the window shows."""

from dataclasses import dataclass
from enum import StrEnum

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import later, tr
from engine.text.wording import listed

EXAMPLE = "food"
SAVED_SUFFIX = ".study.json"
MOST_FOLDS = 20
MOST_SHRINKAGE = 1000
MOST_SEED = MOST_NEIGHBOURS = 2**31 - 1


class Role(StrEnum):
    USER = later("user")
    ITEM = later("item")
    RATING = later("rating")
    CONTEXT = later("context")
    USER_FEATURE = later("user feature")
    ITEM_FEATURE = later("item feature")
    TIME = later("timestamp")
    TITLE = later("item title")
    IGNORED = later("ignored")


KEY_ROLES = (Role.USER, Role.ITEM, Role.RATING)
ATTRIBUTE_ROLES = (Role.CONTEXT, Role.USER_FEATURE, Role.ITEM_FEATURE)


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: Role
    binned: bool | None = False  # None lets each fold's training rows choose
    note: str = ""  # why the column was left out, or how a doubtful role was guessed
    separator: str = ""  # between the values of a cell that has several


class Search(StrEnum):
    AUTO = "auto"
    EXHAUSTIVE = "exhaustive"
    BPSO = "bpso"
    BPSO_CLASSIC = "bpso-classic"
    GREEDY = "greedy"


class Split(StrEnum):
    ROWS = "rows"
    PAIRS = "pairs"
    TIME = "time"


class Similarity(StrEnum):
    PEARSON = "pearson"
    COSINE = "cosine"
    MSD = "msd"


METHODS = ("prefilter", "dcr", "dcw", "item_dcr", "latent")
ALWAYS_RUN = ("global_mean", "popular", "cf")
_SCOPES = {"contexts": later("contexts"), "features": later("features")}
_TITLES = {
    "global_mean": later("Global mean"),
    "user_mean": later("User mean"),
    "item_mean": later("Item mean"),
    "popular": later("Most popular"),
    "shuffled": later("The same, contexts shuffled"),
    "cf": later("Standard CF"),
    "item_cf": later("Item-based CF"),
    "latent_plain": later("Latent, no attributes"),
    "prefilter": later("Pre-filtering"),
    "dcr": later("DCR"),
    "dcw": later("DCW"),
    "item_dcr": later("Item-based DCR"),
    "latent": later("Latent"),
}


def title(name: str) -> str:
    """What people call a method, or a variant of one such as `dcr_contexts`."""
    method, _, scope = name.rpartition("_")
    return (
        tr("{title}, {scope} only", title=tr(_TITLES[method]), scope=tr(_SCOPES.get(scope, scope)))
        if name not in _TITLES and method in _TITLES
        else tr(_TITLES.get(name, name))
    )


def in_quotes(name: str) -> str:
    return tr("“{name}”", name=name)


def measure(implicit: bool) -> str:
    """The measure by which a study searches and judges."""
    return "NDCG@10" if implicit else "RMSE"


def components(method: str, implicit: bool = False) -> tuple[str, str, str]:
    """The three places of a method in which an attribute may stand."""
    if method.startswith("latent"):
        return tr("Overall"), tr("Per user"), tr("Per item")
    if implicit:
        return tr("C1 Everyone"), tr("C2 Neighbours"), tr("C3 Own events")
    return tr("C1 Neighbours"), tr("C2 Their ratings"), tr("C3 Baseline")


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
    similarity: Similarity = Similarity.PEARSON
    shrinkage: int = 0  # in ratings

    def __post_init__(self) -> None:
        for method in self.methods:
            if method not in (known := (*ALWAYS_RUN, *METHODS)):
                mend = did_you_mean(method, known) or tr("The methods are {names}.", names=listed(known, 9))
                raise InputError(tr('there is no method "{method}"', method=method), mend=mend)
        if self.neighbours is not None and not 1 <= self.neighbours <= MOST_NEIGHBOURS:
            raise InputError(
                tr(
                    "a prediction has 1 to {most_neighbours:,} neighbours, or all",
                    most_neighbours=MOST_NEIGHBOURS,
                )
            )
        if not 2 <= self.folds <= MOST_FOLDS:
            raise InputError(tr("a study has 2 to {most_folds} folds", most_folds=MOST_FOLDS))
        if not 0 <= self.shrinkage <= MOST_SHRINKAGE:
            raise InputError(tr("the shrinkage lies between 0 and {most:,}", most=MOST_SHRINKAGE))
        if not 0 <= self.seed <= MOST_SEED:
            raise InputError(tr("a seed lies between 0 and {most_seed:,}", most_seed=MOST_SEED))
