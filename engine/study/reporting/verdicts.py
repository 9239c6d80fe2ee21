"""The verdict: context helps, is of no help, or the data cannot tell.

Each method is judged alone, against rivals that always run beside it, so no other method can sway its result.
"""

from typing import NamedTuple

import numpy as np

from engine.base.messages import plural, tr
from engine.study.arrays import Floats
from engine.study.methods.catalogue import Run
from engine.study.methods.events import SEARCH_ROWS
from engine.study.reporting.findings import Findings
from engine.study.results import SHUFFLED, Finding, Interval, Verdict
from engine.study.searching.search import luck
from engine.study.settings import Role, in_quotes, measure, title
from engine.text.wording import listed

# The gain that "no help" excludes, as a share of the score: as small as the rows allow, between these.
_OF_RMSE, _OF_NDCG = (0.02, 0.05), (0.05, 0.15)


class _Rival(NamedTuple):
    name: str
    losses: Floats
    gain: Interval  # of the method with context over this rival
    is_own: bool  # the same method, without the contexts or with them shuffled


class _Judge:
    """Sets one method that uses context against its rivals."""

    def __init__(self, findings: Findings, run: Run) -> None:
        self._findings, self.name, self._bits = findings, run.name, run.space.bits
        self._losses = findings.losses(run.name)
        plain = [other for other in findings.runs.values() if not other.uses_context]
        own = [other.name for other in plain if other.method == run.method]
        own += ["cf"] * (run.family == "dcr")
        losses = {name: findings.losses(name) for name in (*own, *findings.baselines, "cf")}
        contexts = frozenset(np.flatnonzero(findings.ratings.having(Role.CONTEXT)).tolist())
        losses[SHUFFLED] = findings.losses(run.name, contexts)
        self._rivals = [
            _Rival(name, theirs, findings.rise(theirs, self._losses), name in (*own, SHUFFLED))
            for name, theirs in losses.items()
        ]
        self._unbeaten = [r for r in self._rivals if not findings.is_clear(r.gain, self._losses)]
        self.helps = not self._unbeaten

    def verdict(self) -> Verdict:
        findings = self._findings
        if self.helps:
            return self._helping()
        least, most = _OF_NDCG if findings.ratings.implicit else _OF_RMSE
        share = max(least, self._overlooked())
        close = [r for r in self._unbeaten if r.is_own and r.gain.high <= share * findings.score(r.losses)]
        if close and share <= most:
            why = tr("For this method, a gain of more than {share:.0f} % is unlikely.", share=100 * share)
            return self._worded(Finding.NO_HELP, tr("No context helps here."), close[0], why)
        rival = min(self._unbeaten, key=lambda each: (not each.is_own, each.losses.sum()))
        if not rival.is_own:
            why = tr("Context improves this method, but not enough to beat a method without it.")
        elif share > most:
            why = tr("There are too few rows to show a gain or to rule one out.")
        else:
            why = tr("These data neither show a worthwhile gain nor rule one out.")
        return self._worded(Finding.INCONCLUSIVE, tr("The study is inconclusive."), rival, why)

    def _overlooked(self) -> float:
        """Roughly the largest gain that the search could miss, leaving no trace in the test rows."""
        findings, errors = self._findings, luck(self._bits) + 1
        rows = 0.8 * len(findings.ratings)
        if findings.ratings.implicit:  # a row's change in NDCG spreads by about half the root of the mean
            return float(errors / 2 / np.sqrt(min(rows, SEARCH_ROWS) * findings.score(self._losses) + 1e-9))
        return 2 * errors**2 / rows  # a gain g in RMSE shows as √(g · rows / 2) standard errors

    def _helping(self) -> Verdict:
        findings = self._findings
        rival = min((r for r in self._rivals if r.name != SHUFFLED), key=lambda each: each.losses.sum())
        headline = tr("Context helps here, though no single one stands out.")
        if names := _mattering(findings, self.name, contexts=True):
            headline = plural(
                "Context helps here: {names} matters.",
                "Context helps here: {names} matter.",
                len(names),
                names=listed(names),
            )
        before = findings.score(rival.losses)
        why = tr("That is a gain of {gain:.1f} %.", gain=100 * rival.gain.value / before) if before else ""
        best = min(findings.outcomes, key=findings.loss)
        if not (best in findings.runs and findings.runs[best].uses_context):
            why += " " + tr("“{method}” does better still, and uses no context.", method=title(best))
        return self._worded(Finding.HELPS, headline, rival, why)

    def _worded(self, outcome: Finding, headline: str, rival: _Rival, why: str) -> Verdict:
        findings = self._findings
        scores = tr(
            "The {measure} is {score:.3f} for “{method}”, against {rival_score:.3f} for “{rival}”.",
            measure=measure(findings.ratings.implicit),
            score=findings.score(self._losses),
            method=title(self.name),
            rival_score=findings.score(rival.losses),
            rival=title(rival.name),
        )
        detail = " ".join(filter(None, (scores, why, _on_features(findings, self.name))))
        change = findings.change(self._losses, rival.losses)
        return Verdict(outcome is Finding.HELPS, headline, detail, self.name, rival.name, change, outcome)


def verdict(findings: Findings) -> Verdict:
    """That of the best method that context helps, or else of the best method."""
    whole = [run for run in findings.runs.values() if run.whole]
    if judges := [_Judge(findings, run) for run in whole if run.uses_context]:
        return min(judges, key=lambda judge: (not judge.helps, findings.loss(judge.name))).verdict()
    method = min((run.name for run in whole), key=findings.loss, default="cf")
    named = findings.ratings.having(Role.CONTEXT).any()
    why = tr("No method that uses one was run.") if named else tr("No column has that role.")
    return Verdict(
        False, tr("No context was tested."), f"{why} {_on_features(findings, method)}".strip(), method
    )


def _mattering(findings: Findings, method: str, *, contexts: bool) -> list[str]:
    effects = findings.outcomes[method].ranked
    return [in_quotes(e.attribute) for e in effects if e.matters and (e.role is Role.CONTEXT) == contexts]


def _on_features(findings: Findings, method: str) -> str:
    names = _mattering(findings, method, contexts=False)
    return tr("Linked features help: {names}.", names=listed(names)) if names else ""
