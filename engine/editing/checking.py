"""All that is found out about a draft after an edit, in the order in which the modeller needs it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.editing.diagnosing import Diagnosis, Fault, Finding, diagnose, diagnoses
from engine.editing.draft import Draft, Item, Mistake, component_item, source_of
from engine.editing.impact import Baseline, Impact, baseline_of, impact
from engine.formats.files import load_knowledge_base
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.reasoning.reasoner import reasoner_of


@dataclass(frozen=True, eq=False)
class Checked:
    draft: Draft
    problems: tuple[Mistake, ...] = ()
    kb: KnowledgeBase | None = None  # None while there are problems, or no variables
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    impact: Impact | None = None  # None also where there is no sound version to compare with
    is_weighed: bool = False  # whether `impact` is final
    is_complete: bool = False


class Checker:
    """Remembers how the last versions stood, so that an edit costs one version's work. Not thread-safe."""

    def __init__(self) -> None:
        self._known: list[tuple[Draft, Baseline]] = []

    def stages(
        self, draft: Draft, baseline: Draft, path: Path | None, progress: Progress = UNWATCHED
    ) -> Iterator[Checked]:
        progress.report(tr("Reading"))
        kb, problems = draft.compiled(path, progress)
        if problems or not kb.variables:
            yield Checked(draft, tuple(problems), is_weighed=True, is_complete=True)
            return
        yield (checked := Checked(draft, kb=kb))
        for diagnosis in diagnoses(kb, progress):
            yield (checked := replace(checked, diagnosis=diagnosis))
            if not checked.is_weighed:
                progress.report(tr("Working out the impact"))
                after = baseline_of(kb, diagnosis.reasoner, progress)
                before = after if draft.blocks == baseline.blocks else self._before(baseline, after, progress)
                self._known = [(draft, after), *([(baseline, before)] if before else [])]
                found = impact(before, after) if before else None
                yield (checked := replace(checked, impact=found, is_weighed=True))
        yield replace(checked, is_complete=True)

    def _before(self, baseline: Draft, after: Baseline, progress: Progress) -> Baseline | None:
        """Judged by today's history, so that only the edit makes a difference."""
        for draft, known in self._known:
            if draft.blocks == baseline.blocks and _history_of(known) == _history_of(after):
                return known
        kb, problems = baseline.compiled(after.kb.path, progress)
        if problems or not kb.variables:
            return None
        kb = replace(kb, product=after.kb.product)
        return baseline_of(kb, reasoner_of(compiled(kb), progress), progress)


def _history_of(version: Baseline) -> tuple[Path | None, int]:
    return version.kb.history_path, len(version.history.orders) if version.history else 0


def place_of(finding: Finding, kb: KnowledgeBase) -> Item | None:
    """A contradiction has no place but that of its reasons."""
    if finding.fault in (Fault.REDUNDANT, Fault.FORCED_TO_APPLY):
        return source_of(finding.subject, kb)
    if finding.fault is not Fault.FAILING_TEST and (
        kb.instance_of(finding.subject) or finding.subject in kb.components
    ):
        return component_item(finding.subject, kb)
    kind = "tests" if finding.fault is Fault.FAILING_TEST else "variables"
    return Item(kind, finding.subject) if finding.subject else None


class ProductCheck(NamedTuple):
    sentence: str
    kb: KnowledgeBase | None = None  # if it still opens
    is_sound: bool = False


def verdict_on(path: Path, progress: Progress = UNWATCHED) -> ProductCheck:
    """How a product stands after a change to one of its components."""
    try:
        findings = diagnose(kb := load_knowledge_base(path), progress).findings
    except InputError as error:
        return ProductCheck(tr("{name} no longer opens. {error}", name=path.name, error=error))
    if not findings:
        return ProductCheck(tr("{name} was checked again, with no findings.", name=path.name), kb, True)
    many = plural(
        "{name} has {count:,} finding.", "{name} has {count:,} findings.", len(findings), name=path.name
    )
    return ProductCheck(f"{many} {findings[0].sentence}", kb)
