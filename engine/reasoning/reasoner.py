"""What is possible: the questions that configuring asks, answered part by part."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property, partial
from itertools import pairwise
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.problem import Problem
from engine.reasoning.boxes import BoxSearch
from engine.reasoning.clauses import FALSE, TRUE
from engine.reasoning.encoding import Encoder
from engine.reasoning.explaining import Explainer
from engine.reasoning.part import Part
from engine.reasoning.splitting import Contradiction, Formula, Literals, simplified, split
from engine.reasoning.sweeping import Sweeper
from engine.reasoning.witnesses import Truth

Choices = Mapping[str, str]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]

_NONE: Choices = MappingProxyType({})
_SWEEP_FROM = 40  # values that rules tell apart


class Reasoner:
    """Answers which values are still possible, given some choices, and finds products that have them.

    Masks and positions follow `layout`. Use it from one thread at a time.
    """

    def __init__(self, problem: Problem, progress: Progress = UNWATCHED) -> None:
        self.problem, self.layout, self.progress = problem, problem.layout, progress
        try:
            formulas, self.part_of, self.literal_of = split(*simplified(*_encoded(problem, progress)))
            order = np.argsort(self.part_of, kind="stable")
            cuts = np.searchsorted(self.part_of[order], np.arange(len(formulas) + 1))
            self.positions_in = [order[a:b] for a, b in pairwise(cuts)]
            self.parts = [
                Part(f, self.literal_of[p], self.layout.owners[p])
                for f, p in zip(formulas, self.positions_in, strict=True)
            ]
            self._some_product = self.literal_of == TRUE
            for number, part in enumerate(self.parts):
                if (solution := part.solution([], progress)) is None:
                    raise Contradiction
                self.paint(self._some_product, number, solution)
        except Contradiction:
            raise problem.source.no_valid_product(Explainer(problem, progress).rules_against({})) from None
        self._places = list(zip(self.part_of.tolist(), self.literal_of.tolist(), strict=True))
        self._sweepers, self._rng = self._long_variables(), np.random.default_rng(0)
        self._box_searches = {
            part: BoxSearch.around(problem, sweeper.variables)
            for part, sweeper in self._sweepers.items()
            if not sweeper.has_equation
        }

    def assumptions(self, choices: Choices) -> defaultdict[int, list[int]]:
        """The choices' literals by part. Part -1 has those that are always TRUE or FALSE."""
        found = defaultdict(list)
        for position in self.layout.positions(choices):
            part, literal = self._places[position]
            found[part].append(literal)
        return found

    def paint(self, mask: Mask, part: int, truth: Truth) -> None:
        positions = self.positions_in[part]
        mask[positions] = truth[self.literal_of[positions]]

    def satisfiable(self, choices: Choices) -> bool:
        return self.clash(choices) is None

    def clash(self, choices: Choices) -> list[str] | None:
        """Chosen variables whose values cannot hold together, not always a minimal set; or None."""
        for part, assumed in self.assumptions(choices).items():
            core = (
                ({FALSE} & set(assumed) or None)
                if part < 0
                else self.parts[part].core(assumed, self.progress)
            )
            if core is not None:
                places = (self._places[position] for position in self.layout.positions(choices))
                by_place = dict(zip(places, choices, strict=True))
                return [by_place[part, literal] for literal in core]
        return None

    @cached_property
    def _at_start(self) -> Mask:
        mask: Mask = self.literal_of == TRUE
        for number in range(len(self.parts)):
            self.paint(mask, number, self._possible(number, []))
        return mask

    def allowed(self, choices: Choices) -> Mask:
        """The values that some valid product has together with the choices."""
        layout, mask = self.layout, self._at_start.copy()
        for part, assumed in self.assumptions(choices).items():
            if part >= 0:
                self.paint(mask, part, self._possible(part, assumed))
        chosen = layout.positions(choices)
        if not mask[chosen].all():
            return np.zeros_like(mask)
        return self._narrowed(mask, chosen)

    def alternatives(self, choices: Choices, variables: Collection[str]) -> Mask:
        """For these variables, the values that would be allowed if the choices for them were retracted."""
        layout = self.layout
        assumed = self.assumptions({name: value for name, value in choices.items() if name not in variables})
        asked = np.zeros(len(layout), bool)
        for name in variables:
            asked[layout.span(name)] = True
        mask: Mask = self._at_start & asked
        for part in np.unique(self.part_of[mask & (self.part_of >= 0)]).tolist():
            only = self.literal_of[mask & (self.part_of == part)]
            self.paint(mask, part, self._possible(part, assumed[part], only))
        mask &= asked
        return mask

    def prefer(self, choices: Choices, ranking: Positions) -> Positions:
        """A valid product with the choices, which must be satisfiable, and each ranked value that fits."""
        ranking = np.asarray(ranking, np.intp)
        ranking = ranking[self._at_start[ranking]]
        mask, assumed = self._some_product.copy(), self.assumptions(choices)
        for part, wishes in self._by_part(ranking):
            if len(wishes) or assumed[part]:
                literals, owners = self.literal_of[wishes], self.layout.owners[wishes]
                self.paint(
                    mask, part, self.parts[part].preferred(assumed[part], literals, owners, self.progress)
                )
        return self.product(mask, choices, ranking)

    def sample(self, rng: np.random.Generator, choices: Choices = _NONE) -> Positions:
        """A random valid product. Every one can come up, though not all equally often."""
        layout = self.layout
        ranking = rng.permutation(np.flatnonzero(self.allowed(choices)))
        wishes = rng.permutation(ranking[np.unique(layout.owners[ranking], return_index=True)[1]])
        mask, assumed = self._some_product.copy(), self.assumptions(choices)
        for part, own in self._by_part(wishes):
            self.paint(
                mask, part, self.parts[part].sampled(assumed[part], self.literal_of[own], self.progress)
            )
        return self.product(mask, choices, ranking)

    def product(self, solution: Mask, choices: Choices, ranking: Positions) -> Positions:
        """One position per variable, where a solution leaves several values that no rule tells apart."""
        layout = self.layout
        chosen = np.array(layout.positions(choices), np.intp)
        candidates = np.concatenate([chosen, ranking[solution[ranking]], np.flatnonzero(solution)])
        return np.asarray(candidates[np.unique(layout.owners[candidates], return_index=True)[1]])

    def some_solution(self) -> Mask:
        return np.copy(self._some_product)

    def _by_part(self, positions: Positions) -> list[tuple[int, Positions]]:
        ordered = positions[np.argsort(self.part_of[positions], kind="stable")]
        cuts = np.searchsorted(self.part_of[ordered], np.arange(len(self.parts) + 1)).tolist()
        return [(part, ordered[a:b]) for part, (a, b) in enumerate(pairwise(cuts))]

    def _narrowed(self, mask: Mask, chosen: list[int]) -> Mask:
        """A chosen variable keeps only its own value, not those that share its literal."""
        layout = self.layout
        is_chosen = np.zeros(len(layout.names), bool)
        is_chosen[layout.owners[chosen]] = True
        mask &= ~np.repeat(is_chosen, layout.sizes)
        mask[chosen] = True
        return mask

    def _possible(self, part: int, assumed: list[int], only: Literals | None = None) -> Truth:
        widen = partial(self._swept, part, assumed) if part in self._sweepers else None
        shortcut = partial(self._boxed, part, assumed) if self._box_searches.get(part) else None
        return self.parts[part].possible(assumed, self.progress, widen, only, shortcut)

    def _boxed(self, part: int, assumed: list[int], proven: Truth, open_: Truth) -> None:
        search, chosen = self._box_searches[part], self.parts[part].truth(assumed)
        assert search
        literals, candidates, asked = {}, {}, {}
        for name in search.variables:
            span = self.layout.span(name)
            own = literals[name] = np.where(self.part_of[span] == part, self.literal_of[span], 0)
            candidates[name] = np.where(own == 0, self.literal_of[span] != FALSE, open_[own])
            if (picked := chosen[own]).any():
                candidates[name] = np.arange(len(own)) == picked.argmax()  # any other is just as good
            asked[name] = candidates[name] & open_[own] & ~proven[own]
        found, is_complete = search.possible(candidates, asked, self.progress)
        for name, own in literals.items():
            proven[own[found[name]]] = True
        for own in literals.values() if is_complete else ():
            open_[own] = proven[own]

    def _long_variables(self) -> dict[int, Sweeper]:
        found, layout = defaultdict(list), self.layout
        long = {
            layout.names[index] for index in np.flatnonzero(layout.sizes >= _SWEEP_FROM)
        } & self.problem.numeric
        uses = Counter(
            name
            for each in self.problem.constraints.values()
            if long
            for name in long.intersection(each.variables)
        )
        for name in sorted(long, key=layout.index.__getitem__):
            span = layout.span(name)
            # One in more rules than it has values, as a count of instances is, is quicker to solve for.
            if len(np.unique(self.literal_of[span])) >= max(_SWEEP_FROM, uses[name]):
                found[int(self.part_of[span].max())].append(name)
        return {part: Sweeper(self.problem, names) for part, names in found.items()}

    def _swept(self, part: int, assumed: list[int], solution: Truth, in_question: Truth) -> Literals:
        layout, sweeper, mask = self.layout, self._sweepers[part], self._some_product.copy()
        self.paint(mask, part, solution)
        product = layout.named(self.product(mask, _NONE, np.zeros(0, np.intp)))
        own = np.where(self.part_of == part, self.literal_of, FALSE)
        literals = {name: own[layout.span(name)] for name in sweeper.variables}
        chosen, left = self.parts[part].truth(assumed), in_question.copy()
        free = [name for name in literals if not chosen[literals[name]].any()]
        products = [product]
        for leader in [*free, *free[:-1]]:
            if left[literals[leader]].sum() > 3:
                self._rng.shuffle(followers := free[:])
                ends = []
                for start in products:
                    moves = sweeper.swept(start, leader, followers)
                    for name, offsets in moves.items():
                        left[literals[name][offsets]] = False
                    # The next variable is likely to reach furthest with this one at an end of its run.
                    for end in (0, -1)[: len(moves[leader])]:
                        ends.append(
                            start | {n: layout.domains[n][offsets[end]] for n, offsets in moves.items()}
                        )
                products = [ends[0], ends[-1]] if ends else products
        return np.flatnonzero(in_question & ~left)


def reasoner_of(problem: Problem, progress: Progress = UNWATCHED) -> Reasoner | None:
    """None if there is no valid product."""
    try:
        return Reasoner(problem, progress)
    except InputError:
        # Where a rule is past a limit instead, the explainer raises that error again.
        if Explainer(problem, progress).satisfiable({}):
            raise
        return None


def _encoded(problem: Problem, progress: Progress) -> tuple[Formula, Literals]:
    encoder = Encoder(problem)
    clauses = [clause for _, own in encoder.all_constraints(progress) for clause in own]
    literals = encoder.seal()
    return Formula.of(clauses + encoder.clauses.definitions, encoder.clauses.top), literals
