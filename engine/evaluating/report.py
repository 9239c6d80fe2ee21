"""An evaluation in words and tables: as text, as JSON and as one HTML page."""

from dataclasses import asdict

from engine.base.messages import figure, later, plural, tr
from engine.base.pages import Block, Heading, Highlight, Picture, TextTable, page
from engine.evaluating.charts import charts
from engine.evaluating.results import OURS, REQUIREMENTS, TITLES, Assessment
from engine.training.report import share_text, size_sentences, what_would_help

_SHOWN_KNOWN = 10
_CAPTIONS = {
    later("Prediction quality"): (
        later(
            "Some variables are known, and all others are predicted at once. Usual requirements "
            "come from test orders. Unusual ones come from random valid products, where only "
            "what rules force is foreseeable."
        )
    ),
    later("Consistency"): (
        later(
            "A predicted value is consistent if some valid product has it together with the "
            "known values. Kitwright's suggestions pass through the reasoner, so they always "
            "are; all other lines are raw."
        )
    ),
    later("Step-by-step error"): (
        later(
            "A test order's variables come in a random sequence, and each is predicted from "
            "those before it, with no rules applied. The oracle has seen the test orders, so no "
            "honest method reaches it."
        )
    ),
    later("Calibration"): later("On the diagonal, a suggestion marked 70 % is right seven times in ten."),
}


def summary(evaluation: Assessment) -> str:
    steps = evaluation.steps
    best = min(reversed(list(steps)), key=lambda method: steps[method].error)
    figures = [
        f"{tr(TITLES[method])}: {share_text(steps[method].error, steps[method].interval)}"
        for method in dict.fromkeys((OURS, best, "popular"))
        if method in steps
    ]
    errors = plural(
        "Learnt from {count:,} order and tested on {counted}. Wrong predictions, step by step – {names}.",
        "Learnt from {count:,} orders and tested on {counted}. Wrong predictions, step by step – {names}.",
        evaluation.training_orders,
        counted=plural("{count:,} other", "{count:,} others", evaluation.test_orders),
        names="; ".join(figures),
    )
    latest = [tr("The test orders are the latest ones.")] * evaluation.tested_on_latest
    advice = what_would_help(evaluation.fit) if evaluation.beats_popular is False else []
    return " ".join([errors, *latest, *size_sentences(evaluation.size_tolerances), *advice])


def step_table(evaluation: Assessment) -> TextTable:
    rows = [
        [
            tr(TITLES[method]),
            *map(_percent, (result.error, evaluation.excess(method), result.calibration_error)),
            "–".join(map(_percent, result.interval)),
            figure(result.choices_needed or 0, ".1f"),
        ]
        for method, result in evaluation.steps.items()
    ]
    rows.append(
        [
            tr("Oracle"),
            _percent(evaluation.oracle.error),
            "",
            "",
            "–".join(map(_percent, evaluation.oracle.interval)),
            "",
        ]
    )
    return TextTable(
        [
            tr("Method"),
            tr("Error, %"),
            tr("Excess, points"),
            tr("Calibration error, points"),
            tr("Error, 95 % interval"),
            tr("Choices needed"),
        ],
        rows,
    )


def curve_tables(evaluation: Assessment) -> dict[str, TextTable]:
    """By title; each with as many variables known as where the paper's curves begin, if there are enough."""
    found = {}
    for kind, by_method in evaluation.curves.items():
        variables = len(evaluation.oracle.by_known)
        wanted = _SHOWN_KNOWN if variables > 2 * _SHOWN_KNOWN else variables / 3
        points = {m: min(curve, key=lambda p: abs(p.known - wanted)) for m, curve in by_method.items()}
        rows = [
            [tr(TITLES[m]), *map(_percent, (p.quality, p.consistency, p.valid))] for m, p in points.items()
        ]
        header = [tr("Method"), tr("Quality, %"), tr("Consistency, %"), tr("Valid as a whole, %")]
        width, point = len(header) if evaluation.has_rules else 2, next(iter(points.values()))
        title = plural(
            "{requirement}, {count:,} variable known ({counted})",
            "{requirement}, {count:,} variables known ({counted})",
            point.known,
            requirement=tr(REQUIREMENTS[kind]),
            counted=plural("{count:,} case", "{count:,} cases", point.cases),
        )
        found[title] = TextTable(header[:width], [row[:width] for row in rows])
    return found


def report_text(evaluation: Assessment) -> str:
    tables = {tr("Step by step"): step_table(evaluation), **curve_tables(evaluation)}
    parts = ["\n".join(evaluation.fit.sentences()), summary(evaluation)]
    for title, table in tables.items():
        rows = [table.header, *table.rows]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = (
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows
        )
        parts.append("\n".join([title, *lines]))
    return "\n\n".join(parts)


def report_json(evaluation: Assessment) -> dict[str, object]:
    document = asdict(evaluation)
    for method, result in document["steps"].items():
        result["excess"] = evaluation.excess(method)
    return document


def report_page(evaluation: Assessment) -> str:
    blocks: list[Block] = [Highlight(summary(evaluation)), step_table(evaluation)]
    for title, chart in charts(evaluation).items():
        blocks += [Heading(tr(title)), Picture(chart, tr(_CAPTIONS[title]), (10, 4.6))]
    for title, table in curve_tables(evaluation).items():
        blocks += [Heading(title), table]
    blocks += [
        Heading(tr("The history")),
        *evaluation.fit.sentences(),
        tr("The seed was {seed}.", seed=evaluation.seed),
    ]
    return page(tr("Recommenders for {product}", product=evaluation.product), blocks)


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"
