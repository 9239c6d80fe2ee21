"""One configuration in progress: every way to change it, and every question about it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from functools import cached_property, partial
from itertools import compress, islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Cancelled, Progress
from engine.compiling.compiler import compiled
from engine.configuring.choices import ChoiceLog
from engine.configuring.completing import Completer, nearest_first
from engine.configuring.configuration import Configuration
from engine.configuring.conflict import Conflict
from engine.configuring.instances import certain_instances
from engine.knowledge.knowledge_base import Instance, KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE
from engine.pricing.bill import Part, bill, parts_list_of
from engine.pricing.soundness import unsound_formulas
from engine.reasoning.explaining import Explainer, Explanation
from engine.reasoning.reasoner import Choices, Reasoner
from engine.reasoning.repairing import Repair, diagnoses, minimal_clash

if TYPE_CHECKING:
    from engine.configuring.instance_advice import InstanceAdviser
    from engine.recommending.advice import Adviser, Suggestion
    from engine.recommending.model import Recommender


class Configurator:
    """Takes choices for a product, and answers what is still possible, why, and at what price.

    The choices always belong to some valid product. Use it from one thread at a time.
    """

    def __init__(
        self, kb: KnowledgeBase, model: "Recommender | None" = None, progress: Progress = UNWATCHED
    ) -> None:
        self.kb = kb
        self.reasoner = Reasoner(compiled(kb), progress)
        for error in unsound_formulas(self.reasoner.problem, progress):
            raise error
        self.log = ChoiceLog()
        self.customer = ""

        self.component_models: dict[Path, Recommender] = {}
        self.use_model(model)
        self._shown = np.ones(len(kb.layout), bool), dict(kb.layout.domains)

    def use_model(self, model: "Recommender | None") -> None:
        """Beside the `component_models`."""
        adviser: Adviser | InstanceAdviser | None = None
        if model is not None or self.component_models:
            from engine.configuring import instance_advice
            from engine.recommending import advice

            adviser = own = None if model is None else advice.Adviser(self.reasoner, model)
            if self.component_models:
                adviser = instance_advice.InstanceAdviser(self.reasoner, own, self.component_models)
        if adviser:
            adviser.serve(self.customer)
        self.model, self.adviser = model, adviser
        self.completer = Completer(self.reasoner, adviser)
        self.catch_up()

    def serve(self, customer: str) -> None:
        """Lets the suggestions lean on this customer's past orders, if the model knows any."""
        self.customer = customer
        if self.adviser:
            self.adviser.serve(customer)

    def catch_up(self) -> None:
        """Lets the suggestions count the orders that were recorded since training."""
        if self.adviser:
            with suppress(
                InputError
            ):  # recording and training name a damaged file; suggestions go on without
                self.adviser.catch_up()

    def watch(self, progress: Progress) -> None:
        """Lets `progress` cancel the work from now on."""
        self.reasoner.progress = progress

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.reasoner.problem, self.reasoner.progress)

    @property
    def explainer(self) -> Explainer:
        self._explainer.progress = self.reasoner.progress
        return self._explainer

    def prepare_reasons(self) -> None:
        """Builds the solver that explains, so that the first reason comes as quickly as the others."""
        self.explainer.satisfiable({}, among=())

    def prepare_choices(self, likely: Iterable[tuple[str, str]]) -> None:
        """Works out what each of these choices would leave, so that making it takes no search."""
        for variable, value in likely:
            others = {name: chosen for name, chosen in self.choices.items() if name != variable}
            if self.reasoner.satisfiable(choices := {**others, variable: value}):
                self.reasoner.allowed(choices)
                self._suggestions(choices)

    @contextmanager
    def undone_if_cancelled(self) -> Iterator[None]:
        before = self.log.copy()
        try:
            yield
        except Cancelled:
            self.log = before
            raise

    @property
    def choices(self) -> Choices:
        entries = self.log.values
        return {n: v for n, v in entries.items() if n not in self.kb.texts} if self.kb.texts else entries

    @property
    def texts(self) -> Mapping[str, str]:
        """What was typed into the text variables."""
        return {name: self.log.values[name] for name in self.kb.texts if name in self.log.values}

    @property
    def accepted(self) -> frozenset[str]:
        """The chosen variables whose values were suggestions."""
        return self.log.accepted

    # Changes. Each is one undo step.

    def choose(self, variable: str, value: str) -> None:
        """Replaces an earlier choice of the same variable. Raises `Conflict` if the value is ruled out."""
        if variable not in self.kb.texts:
            self.kb.position(variable, value)
        self.apply({variable: value})

    def retract(self, variable: str) -> None:
        self.apply({variable: None})

    def reset(self) -> None:
        self.log.change(dict.fromkeys(self.log.values))

    def start_with(self, choices: Choices, accepted: Collection[str] = ()) -> dict[str, Conflict]:
        """Begins anew, with nothing to undo. Returns why some of the choices do not fit, as `fit` does."""
        self.reset()
        refused = self.fit(choices, accepted)
        self.log.forget()
        return refused

    def undo(self) -> bool:
        return self.log.undo()

    def redo(self) -> bool:
        return self.log.redo()

    def apply(self, changes: Mapping[str, str | None], accepted: Collection[str] = ()) -> None:
        """Makes all the changes or, raising `Conflict`, none. None retracts."""
        texts = {name: _checked_text(changes[name]) for name in self.kb.texts if name in changes}
        changes = {name: value for name, value in changes.items() if name not in texts}
        for name, value in changes.items():
            self.kb.variable(name) if value is None else self.kb.position(name, value)
        kept = {name: value for name, value in self.choices.items() if name not in changes}
        wishes = {name: value for name, value in changes.items() if value is not None}
        if wishes and not self.reasoner.satisfiable(kept | wishes):
            raise next(iter(self._sorted_out(kept, wishes)[1].values()))
        self.log.change({**changes, **texts}, accepted)

    def fit(self, wishes: Choices, accepted: Collection[str] = ()) -> dict[str, Conflict]:
        """Takes each wish that fits the choices and the wishes before it; returns why the others do not."""
        texts = {name: _checked_text(wishes[name]) for name in self.kb.texts if name in wishes}
        wishes = {name: value for name, value in wishes.items() if name not in texts}
        for pair in wishes.items():
            self.kb.position(*pair)
        kept = {name: value for name, value in self.choices.items() if name not in wishes}
        # A wish that fails leaves the earlier choice of its variable, so it is tried with that in place.
        together = self.reasoner.satisfiable(kept | dict(wishes))
        taken, refused = (wishes, {}) if together else self._sorted_out(self.choices, wishes)
        self.log.change({**taken, **texts}, accepted)
        return refused

    def accept(self, variables: Iterable[str] | None = None) -> None:
        """Takes the suggestions for these variables, by default for all."""
        suggested = {name: suggestion.value for name, suggestion in self.suggest().items()}
        names = suggested if variables is None else variables
        self.adopt({name: suggested[name] for name in names if name in suggested})

    def adopt(self, values: Choices) -> None:
        """Takes suggested values or a completion. What is or becomes forced stays free to follow."""
        settled = self.settled()
        new = {n: value for n, value in values.items() if settled.get(n) != value and n not in self.kb.shared}
        applying = {name: value for name, value in new.items() if value != NOT_APPLICABLE}
        if len(applying) < len(new):
            following = self.settled({**self.choices, **applying})
            new = applying | {name: value for name, value in new.items() if following.get(name) != value}
        self.apply(new, accepted=new)

    def repair(self, repair: Repair) -> None:
        """Makes a repair's changes together with the choice that it was for."""
        changes = {name: None if value == NOT_APPLICABLE else value for name, value in repair.changes.items()}
        self.apply({**repair.besides, **changes, **repair.wish})

    def _sorted_out(self, choices: Choices, wishes: Choices) -> tuple[Choices, dict[str, Conflict]]:
        taken: dict[str, str] = {}
        refused = {}
        for name, value in wishes.items():
            if self.reasoner.satisfiable({**choices, **taken, name: value}):
                taken[name] = value
            else:
                explain = partial(self._explanation, {**choices, **taken}, name, value)
                refused[name] = Conflict(self.kb, name, value, explain)
        return taken, refused

    # Questions. None changes anything.

    def allowed(self) -> dict[str, tuple[str, ...]]:
        """For each variable, the values that some valid product has together with the choices."""
        layout, mask = self.kb.layout, self.reasoner.allowed(self.choices)
        before, values = self._shown
        flags = mask.tobytes()
        for index in np.unique(layout.owners[mask != before]).tolist():
            name = layout.names[index]
            values[name] = tuple(compress(layout.domains[name], flags[layout.span(name)]))
        self._shown = mask, values
        return (
            {n: v for n, v in values.items() if n not in self.kb.shared} if self.kb.shared else values.copy()
        )

    def instances(self) -> list[Instance]:
        """Those that the product is sure to have."""
        return certain_instances(self.kb, self.reasoner.allowed(self.choices))

    def settled(self, choices: Choices | None = None) -> dict[str, str]:
        """The chosen and the forced values."""
        return self.kb.layout.settled(self.reasoner.allowed(self.choices if choices is None else choices))

    def nearest_allowed(self, variable: str, value: str) -> str | None:
        """The number closest to `value` that could take the place of the variable's choice, if any."""
        flags = self.reasoner.alternatives(self.choices, (variable,))[self.kb.layout.span(variable)]
        numbers = (v for v in compress(self.kb.variables[variable].values, flags) if v != NOT_APPLICABLE)
        return next(iter(nearest_first(numbers, Decimal(value))), None)

    def is_possible(self, choices: Choices) -> bool:
        """Whether some valid product has these values, whatever is chosen now."""
        return self.reasoner.satisfiable(choices)

    def conflict_in(self, choices: Choices) -> Explanation | None:
        """Why no valid product has these values, whatever is chosen now; None if one has."""
        clash = minimal_clash(self.reasoner, choices, {})
        if clash is None:
            return None
        against = {name: choices[name] for name in clash}
        return Explanation(against, self.explainer.rules_against(against))

    def ways_out(self, choices: Choices) -> Iterator[list[str]]:
        """Minimal sets of variables without whose values the rest of these are possible, smallest first."""
        return diagnoses(self.reasoner, choices, {})

    def replacements(self, kept: Choices, ranked: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
        """Values that fit `kept`, as early in their rankings as can be: a set for each of the first."""
        return self.completer.replacements(kept, ranked)

    def next_question(self) -> str | None:
        """The open variable whose answer tells the model most."""
        return self.adviser.next_question(self.choices) if self.adviser else None

    def configuration(self, choices: Choices | None = None) -> Configuration:
        """As it is now, or as it would be with other choices."""
        entries = self.log.values if choices is None else choices
        texts = {name: entries[name] for name in self.kb.texts if name in entries}
        choices = {name: value for name, value in entries.items() if name not in texts} if texts else entries
        accepted, model = self.accepted.intersection(choices), self.model.path if self.model else None
        return Configuration(self.kb, choices, accepted, self.settled(choices), model, texts)

    def computed(self) -> dict[str, Decimal | None]:
        """Each computed value, unrounded; None while it is open, and where it does not apply."""
        calculator = self.configuration().calculator
        return {name: calculator.number(value.node) for name, value in self.kb.computed.items()}

    def parts(self) -> list[Part]:
        """Those that are settled, for one product, with equal ones added up."""
        configuration = self.configuration()
        return parts_list_of(self.kb, configuration.settled, configuration.bill)

    def price(self) -> Decimal:
        """The base price plus the settled values and charges, less any that are on request."""
        return self._price(self.choices)

    def _price(self, choices: Choices) -> Decimal:
        return bill(self.kb, self.settled(choices) if self.kb.is_priced else {}).price.amount

    def suggest(self) -> "dict[str, Suggestion]":
        """A value for each open variable; with the choices, they are a valid product.

        The house standard comes first. Without a model there is nothing else.
        """
        return self._suggestions(self.choices)

    def _suggestions(self, choices: Choices) -> "dict[str, Suggestion]":
        if not self.kb.defaults:
            return self.adviser.suggest(choices) if self.adviser else {}
        from engine.recommending.advice import Suggestion

        settled = self.settled(choices)
        standards = {n: v for n, v in self.completer.standards(choices).items() if n not in settled}
        given = {**choices, **standards}
        following = self.settled(given) if self.adviser else standards
        found = {
            n: Suggestion(v, None)
            for n, v in following.items()
            if n not in settled and n not in self.kb.shared
        }
        return found | (self.adviser.suggest(given) if self.adviser else {})

    def why_not(self, variable: str, value: str, despite: Collection[str] = ()) -> Explanation | None:
        """None if the value is allowed. The choices of the variables in `despite` are left aside."""
        self.kb.position(variable, value)
        choices = {name: chosen for name, chosen in self.choices.items() if name not in despite}
        if not self.reasoner.satisfiable({**choices, variable: value}):
            return self._explanation(choices, variable, value)
        if choices.get(variable, value) != value:
            return Explanation({variable: choices[variable]}, (), {variable: value})
        return None

    def why(self, variable: str) -> Explanation | None:
        """What forces a variable's value; None if the value is open, or only chosen."""
        values = self.kb.variable(variable).values
        value = self.settled().get(variable)
        others = {name: chosen for name, chosen in self.choices.items() if name != variable}
        rivals = {variable: [other for other in values if other != value]}
        return None if value is None else self.explainer.conflict(others, wanted=rivals)

    def _explanation(self, choices: Choices, variable: str, value: str) -> Explanation:
        wish = {variable: value}
        against = {name: choices[name] for name in minimal_clash(self.reasoner, choices, wish) or ()}
        return Explanation(against, self.explainer.rules_against(against | wish), wish)

    def repairs(self, variable: str, value: str, most: int = 5) -> list[Repair]:
        """Fewest changes first, then lowest price. Empty if the value is allowed, or in no valid product."""
        self.kb.position(variable, value)
        if self.choices.get(variable, value) == value and self.is_possible({**self.choices, variable: value}):
            return []
        return self.repairs_for(self.choices, {variable: value}, most)

    def repairs_for(self, choices: Choices, wish: Choices, most: int) -> list[Repair]:
        """The changes of these choices with which the whole wish fits. Prices count from the present one."""
        found = []
        for given_up in islice(diagnoses(self.reasoner, choices, wish), most):
            changes = self.completer.nearest_replacement({**choices, **wish}, given_up)
            found.append(Repair(changes, wish, self._price({**choices, **changes, **wish}) - self.price()))
        return sorted(found, key=lambda repair: (len(repair.changes), repair.price_difference))

    def complete(
        self, aim: Literal["likely", "cheapest"] = "likely", budget: Decimal | int | None = None
    ) -> dict[str, str]:
        """A whole valid product with the choices. Raises `OverBudget` if none keeps the budget."""
        if aim not in ("likely", "cheapest"):
            raise InputError(
                tr('"{aim}" is no aim for a completion', aim=aim), mend=tr('Ask for "likely" or "cheapest".')
            )
        return self.completer.complete(
            self.choices, aim == "cheapest", None if budget is None else Decimal(budget)
        )


def _checked_text(text: str | None) -> str | None:
    """An empty one retracts."""
    if not isinstance(text, str | None):
        raise InputError(tr("Values are given as text."))
    limits.within(len(text or ""), limits.TEXT_LENGTH, tr("characters in a text"))
    return " ".join((text or "").split()) or None
