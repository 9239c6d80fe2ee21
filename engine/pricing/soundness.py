"""Refuses a charge or part that would be wrong for some valid product, before anyone is quoted it."""

from collections.abc import Iterator

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import flat_amount, flat_condition
from engine.compiling.intervals import bounds_of
from engine.compiling.problem import Problem
from engine.knowledge.formulas import Labelled
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule
from engine.pricing.formulas import charged
from engine.reasoning.explaining import Explainer


def unsound_formulas(problem: Problem, progress: Progress = UNWATCHED) -> Iterator[InputError]:
    explainer = None
    kb, reported = problem.source.kb, set()
    for item, place, case, cause in _suspects(problem):
        instance = kb.instance_of(item.id)
        origin = (id(instance.component.kb), instance.inner(item.id), cause) if instance else (place, cause)
        if origin in reported:
            continue
        explainer = explainer or Explainer(problem, progress)
        if explainer.entailment(Rule(item.id, x.Not(case))) is None:
            reported.add(origin)
            mend = tr('Rule that out with "applies_if", if() or a rule.')
            yield InputError(cause, file=kb.path, line=item.line, place=place, mend=mend)


def _suspects(problem: Problem) -> Iterator[tuple[Labelled, str, x.Condition, str]]:
    """Each case that must not arise, if it cannot be dismissed at a glance."""
    kb, by_zero = problem.source.kb, tr("it divides by zero for some valid product")
    for charge in kb.charges.values():
        if (case := flat_amount(charged(kb, charge, 1), kb.variables).divides_by_zero) is not x.FALSE:
            yield charge, f'{tr("charge")} "{charge.id}"', case, by_zero
    for part in kb.parts.values():
        amount, place = x.Computed(part.id, part.quantity, part.condition), f'{tr("part")} "{part.id}"'
        flat = flat_amount(amount, kb.variables)
        if flat.divides_by_zero is not x.FALSE:
            yield part, place, flat.divides_by_zero, by_zero
        if not bounds_of(problem, flat.value)[0] >= 0:
            case = flat_condition(x.Compare("<", amount, x.ZERO), kb.variables)
            yield part, place, case, tr("its quantity is negative for some valid product")
