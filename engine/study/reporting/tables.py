"""A study's results in words and tables, the same for the window, the terminal and the report."""

from pathlib import Path

from engine.base.messages import figure, later, plural, tr
from engine.base.pages import TextTable
from engine.study.results import Choice, Interval, Outcome, Study
from engine.study.settings import Search, Split, components, title

SEARCHES = {
    Search.AUTO: later("automatic"),
    Search.EXHAUSTIVE: later("exhaustive"),
    Search.BPSO: later("improved BPSO"),
    Search.BPSO_CLASSIC: later("classical BPSO"),
}
GRID_CAPTION = later(
    "How many folds chose each attribute for each component, and how much the test RMSE "
    "rises when it is dropped from there, with the 95 % interval."
)


def size(ratings: int, users: int, items: int) -> str:
    return plural(
        "{count:,} rating by {users} of {items}",
        "{count:,} ratings by {users} of {items}",
        ratings,
        users=plural("{count:,} user", "{count:,} users", users),
        items=plural("{count:,} item", "{count:,} items", items),
    )


def overview(study: Study) -> str:
    settings, source = study.settings, study.source
    split = tr("by user–item pair") if settings.split is Split.PAIRS else tr("by row")
    test = (
        tr("tested on {name}", name=Path(source.test_file).name)
        if source.test_file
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
        size=size(study.ratings, study.users, study.items),
        space=space,
        test=test,
        neighbours=settings.neighbours or tr("all"),
        seed=settings.seed,
    )


def signed(number: float) -> str:
    return f"{round(number, 3) + 0:+.3f}".replace("-", "−")


def spread(interval: Interval) -> str:
    return f"{signed(interval.value)} ± {(interval.high - interval.low) / 2:.3f}"


def evidence(study: Study) -> str:
    """The interval on which the verdict rests."""
    gap = study.verdict.difference
    if gap is None:
        return ""
    return tr(
        "With context, the RMSE changes by {signed} (95 % interval {other_signed} to {other_other_signed}).",
        signed=signed(gap.value),
        other_signed=signed(gap.low),
        other_other_signed=signed(gap.high),
    )


def scores(study: Study) -> TextTable:
    rows = [
        (
            title(outcome.name),
            figure(outcome.rmse, ".4f"),
            figure(outcome.mae, ".4f"),
            figure(100 * outcome.coverage, ".1f") + " %",
            "–" if outcome.name == "global_mean" else spread(outcome.against_mean),
            "–" if outcome.name == "cf" else spread(outcome.against_cf),
        )
        for outcome in study.outcomes
    ]
    return TextTable(
        (tr("Method"), "RMSE", "MAE", tr("Coverage"), tr("vs. global mean"), tr("vs. standard CF")), rows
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
    return TextTable((tr("Attribute"), *components(outcome.name), tr("Anywhere")), rows)


def chosen_sets(outcome: Outcome, choice: Choice) -> list[str]:
    """Each component's attributes; in DCW, with their weights and the threshold."""
    sets = []
    for weights, threshold in zip(choice.weights, choice.thresholds, strict=True):
        used = [(effect.attribute, w) for effect, w in zip(outcome.effects, weights, strict=False) if w]
        if outcome.name == "dcw" and used:
            weighted = ", ".join(f"{name} {weight:g}" for name, weight in used)
            sets.append(tr("{weights} (threshold {threshold:g})", weights=weighted, threshold=threshold))
        else:
            sets.append(",".join(name for name, _ in used))
    return sets


def choices(outcome: Outcome) -> TextTable:
    latent = outcome.name == "latent"
    rows = [
        (str(fold), *chosen_sets(outcome, choice), *[tr("yes") if choice.factors else tr("no")] * latent)
        for fold, choice in enumerate(outcome.choices, 1)
    ]
    return TextTable((tr("Fold"), *components(outcome.name), *[tr("Factors")] * latent), rows)


def how_chosen(outcome: Outcome) -> str:
    if outcome.search is None:
        return tr("no search")
    return (
        tr("real-valued swarm")
        if outcome.name == "dcw"
        else tr("{searche} search", searche=tr(SEARCHES[outcome.search]))
    )


def flattened(table: TextTable) -> TextTable:
    return TextTable(table.header, [[cell.replace("\n", ", ") for cell in row] for row in table.rows])
