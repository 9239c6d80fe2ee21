"""What is wrong or needless in a knowledge base. Finding is quick; a reason is worked out when asked for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP
from enum import StrEnum
from itertools import compress

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.configuring.reasons import Reason, reasons
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.expressions import Implies, Is, Not, Quantity, walk
from engine.knowledge.language.printing import source
from engine.knowledge.renames import Names, reused_names
from engine.knowledge.rules import Case, Constraint
from engine.knowledge.variables import NO, NOT_APPLICABLE, YES, Group, Kind, Variable
from engine.pricing.bill import bill
from engine.pricing.formulas import Calculator
from engine.pricing.soundness import unsound_formulas
from engine.reasoning.explaining import Explainer, Explanation
from engine.reasoning.reasoner import Mask, Reasoner, reasoner_of
from engine.reasoning.redundancy import redundant_rules
from engine.text.numbers import EXACT
from engine.text.wording import listed


class Fault(StrEnum):
    VOID = later("No valid product")
    FAILING_TEST = later("Failing test")
    UNSOUND = later("Faulty formula")
    REUSED_NAME = later("Name with two meanings")
    FORCED_TO_APPLY = later("Forces an option to apply")
    DEAD = later("Dead value")
    FALSE_OPTIONAL = later("Only looks optional")
    REDUNDANT = later("Redundant rule")


@dataclass(frozen=True)
class Finding:
    fault: Fault
    subject: str  # the id of the test, variable, rule or table
    sentence: str
    impossible: Mapping[str, str] | None = None  # the choices whose conflict is the reason, if any is
    other_reading: str = ""  # for a rule, an expression that may be what was meant


@dataclass(frozen=True)
class Diagnosis:
    """`dead` has every value that no product has, also a `no` that `findings` words as false optional."""

    findings: tuple[Finding, ...] = ()
    dead: tuple[tuple[str, str], ...] = ()
    reasoner: Reasoner | None = field(default=None, compare=False)  # None if there is no valid product

    def subjects(self, fault: Fault) -> list[str]:
        return list(dict.fromkeys(finding.subject for finding in self.findings if finding.fault is fault))


def diagnose(kb: KnowledgeBase, progress: Progress = UNWATCHED) -> Diagnosis:
    *_, last = diagnoses(kb, progress)
    return last


def diagnoses(kb: KnowledgeBase, progress: Progress = UNWATCHED) -> Iterator[Diagnosis]:
    """The diagnosis as it grows, cheap findings first."""
    progress.report(tr("Looking for dead values"))
    reasoner = reasoner_of(compiled(kb), progress)
    if reasoner is None:
        yield Diagnosis((Finding(Fault.VOID, "", tr("The rules contradict each other."), {}),))
        return
    alive, required = reasoner.allowed({}), _required(kb)
    pairs = map(kb.layout.pair, np.flatnonzero(~alive).tolist())
    dead = tuple((name, value) for name, value in pairs if not (value == NO and name in required))
    dead = tuple(_once_for_all_instances(kb, dead))
    findings = [failure for case in kb.cases.values() if (failure := _failure(reasoner, case))]
    findings += (
        Finding(
            Fault.UNSOUND,
            "",
            str(InputError(error.cause, line=error.line, place=error.place, mend=error.mend)),
        )
        for error in unsound_formulas(reasoner.problem, progress)
    )
    findings += (finding for finding in _reused_names(kb) if not kb.instance_of(finding.subject))
    findings += _forced_to_apply(kb, [name for name, value in dead if value == NOT_APPLICABLE], progress)
    findings += _dead(kb, dead, alive)
    yield Diagnosis(tuple(findings), dead, reasoner)
    progress.report(tr("Looking for variables that only look optional"))
    findings += _false_optional(reasoner, alive, required)
    yield Diagnosis(tuple(findings), dead, reasoner)
    own = [name for name in (*kb.rules, *kb.tables) if not kb.instance_of(name)]
    for name in redundant_rules(reasoner.problem, own, progress):
        if name in kb.tables:
            sentence = tr('The table "{name}" rules out nothing new.', name=name)
        else:
            sentence = tr('The rule "{name}" rules out nothing new.', name=name)
        findings.append(Finding(Fault.REDUNDANT, name, sentence))
    yield Diagnosis(tuple(findings), dead, reasoner)


def _once_for_all_instances(
    kb: KnowledgeBase, dead: tuple[tuple[str, str], ...]
) -> Iterator[tuple[str, str]]:
    """A component's value is dead if no instance can have it, and the first instance then stands for all.

    That only some cannot, such as the first and the last, is what rules on places are for.
    """
    copies: dict[tuple[int, str], list[str]] = {}
    for name in kb.variables:
        if instance := kb.instance_of(name):
            copies.setdefault((id(instance.component.kb), instance.inner(name)), []).append(name)
    is_dead = set(dead)
    for name, value in dead:
        if (instance := kb.instance_of(name)) is None:
            yield name, value
            continue
        inner, kin = instance.component.kb, copies[id(instance.component.kb), instance.inner(name)]
        is_expected = name in kb.shared or value == NOT_APPLICABLE
        is_expected |= value == NO and name == kin[0] and instance.inner(name) in _required(inner)
        if name == kin[0] and not is_expected and all((other, value) in is_dead for other in kin):
            yield name, value


def _title(kb: KnowledgeBase, name: str) -> str:
    """That of an instance's variable names the component, since the finding is about all its instances."""
    if instance := kb.instance_of(name):
        inner = _title(instance.component.kb, instance.inner(name))
        return f"{kb.variables[instance.component.id].title}: {inner}"
    return kb.variables[name].title


def _options(kb: KnowledgeBase) -> Iterator[tuple[Group, list[Variable]]]:
    for name, members in kb.members.items():
        if not kb.instance_of(f"{name}."):
            yield (
                kb.groups.get(name, Group(name)),
                [member for member in members if member.kind is Kind.YES_NO],
            )


def _required(kb: KnowledgeBase) -> set[str]:
    """The variables that do not look optional: mandatory ones, and those of a group that takes them all."""
    return {
        option.id
        for group, options in _options(kb)
        for option in options
        if option.mandatory or group.least >= len(options)
    }


def _reused_names(kb: KnowledgeBase) -> Iterator[Finding]:
    names = Names.of(kb)
    scopes = [
        ("", names.domains, names.former),
        *((n, names.domains[n], f) for n, f in names.former_values.items()),
    ]
    for variable, ids, formers in scopes:
        for name, owner in reused_names(ids, formers):
            sentence = tr(
                '"{name}" is also a former name of "{owner}", which misreads old orders.',
                name=name,
                owner=owner,
            )
            if variable:
                sentence = tr(
                    "In {variable}, {sentence}", variable=kb.variables[variable].title, sentence=sentence
                )
            yield Finding(Fault.REUSED_NAME, variable or owner, sentence)


def _forced_to_apply(kb: KnowledgeBase, always_applying: list[str], progress: Progress) -> Iterator[Finding]:
    """A limit on a number is false where there is none, which a modeller seldom means."""
    suspects = {name for name in always_applying if kb.variables[name].condition is not None}
    explainer = Explainer(compiled(kb), progress) if suspects else None
    for rule in kb.rules.values() if explainer else ():
        limited = dict.fromkeys(node.variable for node in walk(rule.expression) if isinstance(node, Quantity))
        for name in (name for name in limited if name in suspects):
            if explainer and not explainer.satisfiable({name: NOT_APPLICABLE}, among=[rule.id]):
                other = source(Implies(Not(Is(name, (NOT_APPLICABLE,))), rule.expression), kb.variables)
                sentence = tr(
                    'The rule "{rule}" makes {title} apply to every product, since a comparison with '
                    "what does not apply is false. To limit it only where it applies: {other}",
                    rule=rule.id,
                    title=kb.variables[name].title,
                    other=other,
                )
                yield Finding(Fault.FORCED_TO_APPLY, rule.id, sentence, other_reading=other)


def _dead(kb: KnowledgeBase, dead: tuple[tuple[str, str], ...], alive: Mask) -> Iterator[Finding]:
    for name, value in dead:
        variable, choice = kb.variables[name], {name: value}
        if value == NOT_APPLICABLE and variable.condition is not None:
            sentence = tr("{variable} always applies, although it has a condition.", variable=variable.title)
            yield Finding(Fault.FALSE_OPTIONAL, name, sentence, choice)
        elif variable.kind is Kind.YES_NO and value == YES:
            yield Finding(
                Fault.DEAD, name, tr("{variable} can never be selected.", variable=_title(kb, name)), choice
            )
        elif kb.instance_of(name) or not (
            variable.kind is Kind.YES_NO and alive[kb.layout.position(name, YES)]
        ):
            yield Finding(
                Fault.DEAD,
                name,
                tr(
                    "{variable} can never be {value}.",
                    variable=_title(kb, name),
                    value=variable.title_of(value),
                ),
                choice,
            )


def _false_optional(reasoner: Reasoner, alive: Mask, required: set[str]) -> Iterator[Finding]:
    kb, position = reasoner.problem.source.kb, reasoner.layout.position
    for group, options in _options(kb):
        living = [option.id for option in options if alive[position(option.id, YES)]]
        suspects = [name for name in living if name not in required]
        given = {group.owner: YES} if group.owner else {}
        # Of two living alternatives, each shows that the owner can do without the other.
        if not suspects or (group.most == 1 and len(living) > 1 and not _conditional(options)):
            continue
        possible = reasoner.alternatives(given, suspects)
        for name in suspects:
            if not possible[position(name, NO)]:
                always = not alive[position(name, NO)]
                title = kb.variables[name].title
                sentence = tr("{title} cannot be left out.", title=title)
                if not always:
                    owner = kb.variables[group.owner].title
                    sentence = tr(
                        "{title} cannot be left out once {owner} is selected.", title=title, owner=owner
                    )
                yield Finding(Fault.FALSE_OPTIONAL, name, sentence, {**({} if always else given), name: NO})


def _conditional(options: list[Variable]) -> bool:
    return any(option.condition is not None for option in options)


def _failure(reasoner: Reasoner, case: Case) -> Finding | None:
    kb = reasoner.problem.source.kb

    def failing(sentence: str, impossible: Mapping[str, str] | None = None) -> Finding:
        return Finding(
            Fault.FAILING_TEST,
            case.id,
            tr('The test "{case}" fails: {sentence}.', case=case.id, sentence=sentence),
            impossible,
        )

    if not reasoner.satisfiable(case.choices):
        return failing(tr("its choices are impossible"), case.choices) if case.possible else None
    if not case.possible:
        return failing(tr("no rule forbids its choices"))
    for name, value in case.forces.items():
        variable = kb.variables[name]
        left = list(compress(variable.values, reasoner.allowed(case.choices)[kb.layout.span(name)]))
        if value not in left:
            impossible = None if name in case.choices else {**case.choices, name: value}
            return failing(
                tr("{variable} cannot be {value}", variable=variable.title, value=variable.title_of(value)),
                impossible,
            )
        if len(left) > 1:
            others = listed((variable.title_of(other) for other in left if other != value), word="or")
            return failing(
                tr("no rule stops {variable} from being {others}", variable=variable.title, others=others)
            )
    return _wrong_figure(reasoner, case, failing) if case.computed or case.price is not None else None


def _wrong_figure(reasoner: Reasoner, case: Case, failing: Callable[[str], Finding]) -> Finding | None:
    kb, allowed = reasoner.problem.source.kb, reasoner.allowed(case.choices)
    settled = kb.layout.settled(allowed)
    figures = [
        (kb.computed[n].title, Calculator(kb, settled).number(kb.computed[n].node), v)
        for n, v in case.computed.items()
    ]
    if case.price is not None:
        whole = bill(kb, settled)
        is_settled = kb.price_inputs <= settled.keys()
        figures.append(
            (
                tr("the price"),
                whole.price.amount if is_settled else None,
                case.price.quantize(whole.price.amount + case.price),
            )
        )
    for name, found, stated in figures:
        if found is None:
            return failing(tr("its choices leave {name} open", name=name))
        if found.quantize(stated, ROUND_HALF_UP, EXACT) != stated:
            return failing(tr("{name} is {found:f}, not {stated:f}", name=name, found=found, stated=stated))
    return None


class Blame:
    """The minimal reasons of findings. It has its own solver, so it may work beside a running diagnosis."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self._explainer: Explainer | None = None

    def rules(
        self, finding: Finding, diagnosis: Diagnosis, progress: Progress = UNWATCHED
    ) -> tuple[Constraint, ...]:
        """A redundant rule is explained only by rules that stay. None at all means that it always holds."""
        self._explainer = self._explainer or Explainer(compiled(self.kb), progress)
        self._explainer.progress = progress
        if finding.fault is Fault.REDUNDANT:
            gone = set(diagnosis.subjects(Fault.REDUNDANT))
            staying = (name for name in self.kb.constraints if name not in gone)
            return (
                self._explainer.entailment(self._explainer.problem.constraints[finding.subject], staying)
                or ()
            )
        return () if finding.impossible is None else self._explainer.rules_against(finding.impossible)

    def reasons(self, finding: Finding, diagnosis: Diagnosis, progress: Progress = UNWATCHED) -> list[Reason]:
        return reasons(
            self.kb, Explanation(finding.impossible or {}, self.rules(finding, diagnosis, progress))
        )


def lead_in(finding: Finding, found: list[Reason]) -> str:
    """The words between a finding and its reasons."""
    if finding.fault is Fault.REDUNDANT:
        return tr("It follows from:") if found else tr("It holds for every combination of values.")
    return tr("Because:") if found else ""
