"""A study's results in words and tables, the same for the window, the terminal and the report."""

from pathlib import Path

from engine.base.pages import TextTable
from engine.study.results import Choice, Interval, Outcome, Study
from engine.study.settings import Search, Split, components, title
from engine.text.wording import counted

SEARCHES = {
    Search.AUTO: "automatic",
    Search.EXHAUSTIVE: "exhaustive",
    Search.BPSO: "improved BPSO",
    Search.BPSO_CLASSIC: "classical BPSO",
}
GRID_CAPTION = (
    "How many folds chose each attribute for each component, and how much the test RMSE rises "
    "when it is dropped from there, with the 95 % interval."
)


def size(ratings: int, users: int, items: int) -> str:
    return f"{counted(ratings, 'rating')} by {counted(users, 'user')} of {counted(items, 'item')}"


def overview(study: Study) -> str:
    settings, source = study.settings, study.source
    split = "by user–item pair" if settings.split is Split.PAIRS else "by row"
    test = (
        f"tested on {Path(source.test_file).name}" if source.test_file else f"{settings.folds} folds {split}"
    )
    bits = study.relaxations.bit_length() - 1
    space = counted(study.relaxations, "relaxation") if bits < 30 else f"2^{bits} relaxations"
    return (
        f"{size(study.ratings, study.users, study.items)}; "
        f"{space}; {test}; {settings.neighbours or 'all'} neighbours; seed {settings.seed}."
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
    return (
        f"With context, the RMSE changes by {signed(gap.value)} "
        f"(95 % interval {signed(gap.low)} to {signed(gap.high)})."
    )


def scores(study: Study) -> TextTable:
    rows = [
        (
            title(outcome.name),
            f"{outcome.rmse:.4f}",
            f"{outcome.mae:.4f}",
            f"{100 * outcome.coverage:.1f} %",
            "–" if outcome.name == "global_mean" else spread(outcome.against_mean),
            "–" if outcome.name == "cf" else spread(outcome.against_cf),
        )
        for outcome in study.outcomes
    ]
    return TextTable(("Method", "RMSE", "MAE", "Coverage", "vs. global mean", "vs. standard CF"), rows)


def grid(outcome: Outcome) -> TextTable:
    """A cell's two lines are how many folds chose the attribute, and what dropping it costs."""
    folds = len(outcome.choices)

    def cell(times: int | None, cost: Interval) -> str:
        return "–" if times is None else f"{times} of {folds}" + f"\n{spread(cost)}" * bool(times)

    rows = [
        (
            effect.attribute,
            *map(cell, effect.chosen, effect.costs),
            f"{'matters' if effect.matters else 'unclear'}\n{spread(effect.cost)}"
            if any(effect.chosen)
            else "unused",
        )
        for effect in outcome.ranked
    ]
    return TextTable(("Attribute", *components(outcome.name), "Anywhere"), rows)


def chosen_sets(outcome: Outcome, choice: Choice) -> list[str]:
    """Each component's attributes; in DCW, with their weights and the threshold."""
    sets = []
    for weights, threshold in zip(choice.weights, choice.thresholds, strict=True):
        used = [(effect.attribute, w) for effect, w in zip(outcome.effects, weights, strict=False) if w]
        if outcome.name == "dcw" and used:
            sets.append(
                ", ".join(f"{name} {weight:g}" for name, weight in used) + f" (threshold {threshold:g})"
            )
        else:
            sets.append(",".join(name for name, _ in used))
    return sets


def choices(outcome: Outcome) -> TextTable:
    latent = outcome.name == "latent"
    rows = [
        (str(fold), *chosen_sets(outcome, choice), *["yes" if choice.factors else "no"] * latent)
        for fold, choice in enumerate(outcome.choices, 1)
    ]
    return TextTable(("Fold", *components(outcome.name), *["Factors"] * latent), rows)


def how_chosen(outcome: Outcome) -> str:
    if outcome.search is None:
        return "no search"
    return "real-valued swarm" if outcome.name == "dcw" else f"{SEARCHES[outcome.search]} search"


def flattened(table: TextTable) -> TextTable:
    return TextTable(table.header, [[cell.replace("\n", ", ") for cell in row] for row in table.rows])
