"""A study's results in words and tables, the same for the window, the terminal and the report."""

from pathlib import Path

from engine.base.messages import figure, later, plural, tr
from engine.base.pages import TextTable
from engine.study.results import Choice, Interval, Levels, Outcome, Study
from engine.study.settings import Search, Split, measure, title

SEARCHES = {
    Search.AUTO: later("automatic"),
    Search.EXHAUSTIVE: later("exhaustive"),
    Search.BPSO: later("improved BPSO"),
    Search.BPSO_CLASSIC: later("classical BPSO"),
    Search.GREEDY: later("greedy"),
}
GRID_CAPTION = later(
    "How many folds chose each attribute for each component, and how much worse the test score is when it is "
    "dropped from there, with the 95 % interval. To matter, it must also beat itself shuffled."
)


def size(ratings: int, users: int, items: int, implicit: bool = False) -> str:
    of_users = plural("{count:,} user", "{count:,} users", users)
    of_items = plural("{count:,} item", "{count:,} items", items)
    if implicit:
        return plural(
            "{count:,} event of {users} with {items}",
            "{count:,} events of {users} with {items}",
            ratings,
            users=of_users,
            items=of_items,
        )
    return plural(
        "{count:,} rating by {users} of {items}",
        "{count:,} ratings by {users} of {items}",
        ratings,
        users=of_users,
        items=of_items,
    )


def overview(study: Study) -> str:
    settings, source = study.settings, study.source
    split = tr("by user–item pair") if settings.split is Split.PAIRS else tr("by row")
    test = (
        tr("tested on {name}", name=Path(source.test_file).name)
        if source.test_file
        else tr("tested on the latest fifth")
        if settings.split is Split.TIME
        else tr("{folds} folds {split}", folds=settings.folds, split=split)
    )
    bits = study.relaxations.bit_length() - 1
    space = (
        plural("{count:,} relaxation", "{count:,} relaxations", study.relaxations)
        if bits < 30
        else tr("2^{bits} relaxations", bits=bits)
    )
    return tr(
        "{size}; {space}; {test}; {neighbours} neighbours; seed {seed}.",
        size=size(study.ratings, study.users, study.items, study.implicit),
        space=space,
        test=test,
        neighbours=settings.neighbours or tr("all"),
        seed=settings.seed,
    )


def signed(number: float) -> str:
    return figure(round(number, 3) + 0, "+.3f").replace("-", "−")


def spread(interval: Interval) -> str:
    return f"{signed(interval.value)} ± {figure((interval.high - interval.low) / 2, '.3f')}"


def evidence(study: Study) -> str:
    """The interval on which the verdict rests."""
    gap = study.verdict.difference
    if gap is None:
        return ""
    return tr(
        "With context, the {measure} changes by {change} (95 % interval {low} to {high}).",
        measure=measure(study.implicit),
        change=signed(gap.value),
        low=signed(gap.low),
        high=signed(gap.high),
    )


def scores(study: Study) -> TextTable:
    """A measure that no method has, such as the RMSE of events, gets no column."""
    outcomes = study.outcomes

    def figures(name: str, form: str) -> list[str]:
        return ["–" if (value := getattr(o, name)) is None else figure(value, form) for o in outcomes]

    columns = {
        tr("Method"): [title(outcome.name) for outcome in outcomes],
        "RMSE": figures("rmse", ".4f"),
        "MAE": figures("mae", ".4f"),
        "NDCG@10": figures("ndcg", ".3f"),
        "Recall@10": figures("recall", ".3f"),
        tr("Coverage"): [figure(100 * outcome.coverage, ".1f") + " %" for outcome in outcomes],
        tr("vs. most popular") if study.implicit else tr("vs. global mean"): [
            "–",
            *(spread(outcome.against_mean) for outcome in outcomes[1:]),
        ],
        tr("vs. standard CF"): ["–" if o.name == "cf" else spread(o.against_cf) for o in outcomes],
    }
    columns = {name: cells for name, cells in columns.items() if set(cells) != {"–"}}
    return TextTable(tuple(columns), list(zip(*columns.values(), strict=True)))


def levels(found: Levels) -> TextTable:
    rows = [(level.value, figure(level.rows), spread(level.effect)) for level in found.levels]
    return TextTable((found.attribute, tr("Test rows"), tr("Effect")), rows)


def levels_caption(implicit: bool) -> str:
    if implicit:
        return tr(
            "How much the attributes raise the NDCG@10 of the events with each value, with 95 % intervals."
        )
    return tr(
        "How far the ratings with each value lie above or below what is expected without it, "
        "with 95 % intervals. An attribute can also matter by suiting some users or items and not others."
    )


def grid(outcome: Outcome) -> TextTable:
    """A cell's two lines are how many folds chose the attribute, and what dropping it costs."""
    folds = len(outcome.choices)

    def cell(times: int | None, cost: Interval) -> str:
        return (
            "–"
            if times is None
            else tr("{times} of {folds}", times=times, folds=folds) + f"\n{spread(cost)}" * bool(times)
        )

    rows = [
        (
            effect.attribute,
            *map(cell, effect.chosen, effect.costs),
            (tr("matters") if effect.matters else tr("unclear")) + f"\n{spread(effect.cost)}"
            if any(effect.chosen)
            else tr("unused"),
        )
        for effect in outcome.ranked
    ]
    return TextTable((tr("Attribute"), *outcome.components, tr("Anywhere")), rows)


def chosen_sets(outcome: Outcome, choice: Choice, comma: str = ",") -> list[str]:
    """Each component's attributes; in DCW, with their weights and the threshold."""
    sets = []
    for weights, threshold in zip(choice.weights, choice.thresholds, strict=True):
        used = [(effect.attribute, w) for effect, w in zip(outcome.effects, weights, strict=False) if w]
        if outcome.name == "dcw" and used:
            weighted = ", ".join(f"{name} {weight:g}" for name, weight in used)
            sets.append(tr("{weights} (threshold {threshold:g})", weights=weighted, threshold=threshold))
        else:
            sets.append(comma.join(name for name, _ in used))
    return sets


def choices(outcome: Outcome) -> TextTable:
    latent = outcome.name == "latent" and not outcome.implicit
    rows = [
        (
            str(fold),
            *chosen_sets(outcome, choice, ", "),
            *[tr("yes") if choice.factors else tr("no")] * latent,
        )
        for fold, choice in enumerate(outcome.choices, 1)
    ]
    return TextTable((tr("Fold"), *outcome.components, *[tr("Factors")] * latent), rows)


def how_chosen(outcome: Outcome) -> str:
    if outcome.search is None:
        return tr("no search")
    return (
        tr("real-valued swarm")
        if outcome.name == "dcw"
        else tr("{search} search", search=tr(SEARCHES[outcome.search]))
    )


def flattened(table: TextTable) -> TextTable:
    return TextTable(table.header, [[cell.replace("\n", ", ") for cell in row] for row in table.rows])
