"""Complete propagation and preferred solutions within one independent part of the formula."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import Progress
from engine.reasoning.solver import Solver
from engine.reasoning.splitting import Formula, Literals
from engine.reasoning.witnesses import Truth, Witnesses

_REMEMBERED = 128
_SPARE_VARIABLES = 500
_CALLS_WORTH_A_WALK = 12
_FIRST_BATCH = 8


class Part:
    """Answers which values are possible in a set of variables that no rule ties to any other."""

    def __init__(self, formula: Formula, wanted: Literals, owners: Literals) -> None:
        """`wanted` are the literals that stand for values, and `owners` the numbers of their variables."""
        self.formula = formula
        self._wanted = np.unique(wanted)
        self._top = formula.top
        self._owners = np.zeros(2 * formula.top + 1, np.int64)  # by literal
        self._owners[wanted] = owners
        self._witnesses = Witnesses(formula)
        self._results: dict[frozenset[int], Truth] = {}
        self._rng = np.random.default_rng(0)
        self._restart()

    def _restart(self) -> None:
        self._solver = Solver(self.formula.clauses(), self.formula.top)
        self._next_switch = self.formula.top + 1

    def truth(self, true: Literals | list[int]) -> Truth:
        truth = np.zeros(2 * self._top + 1, bool)
        truth[true] = True
        return truth

    def truth_of(self, literals: Literals) -> Truth:
        """As `truth`, for literals among which are auxiliary ones."""
        return self.truth(literals[np.abs(literals) <= self._top])

    def satisfiable(self, assumed: list[int], progress: Progress) -> bool:
        before = self._results.get(frozenset(assumed[:-1])) if assumed else None
        if before is not None and before[assumed[-1]]:
            return True
        return bool(self._witnesses.fitting(assumed).any()) or self._solver.solve(assumed, progress)

    def core(self, assumed: list[int], progress: Progress) -> set[int] | None:
        """Assumptions that cannot hold together, or None if all can."""
        return None if self.satisfiable(assumed, progress) else self._solver.core()

    def solution(self, assumed: list[int], progress: Progress) -> Truth | None:
        return self._last_solution() if self._solver.solve(assumed, progress) else None

    def possible(
        self,
        assumed: list[int],
        progress: Progress,
        widen: Callable[[Truth, Truth], Literals] | None = None,
        only: Literals | None = None,
        shortcut: Callable[[Truth, Truth], None] | None = None,
    ) -> Truth:
        """Which wanted literals, or which of `only`, some solution has together with the assumed ones.

        `widen` may name more literals that a solution proves, given those still in question. `shortcut`
        may mark literals as proven, and as no longer possible, before the solver is asked.
        """
        key = frozenset(assumed)
        if key in self._results:
            self._results[key] = self._results.pop(key)
            return self._results[key]
        proven, open_ = self._bounds(key)
        if shortcut and self.satisfiable(assumed, progress):
            shortcut(proven, open_)
        if only is not None:
            open_ &= self.truth(only)
        self._search(assumed, proven, open_, progress, widen)
        if only is None:
            self._results[key] = proven
            if len(self._results) > _REMEMBERED:
                del self._results[next(other for other in self._results if other)]
        return proven

    def _bounds(self, assumed: frozenset[int]) -> tuple[Truth, Truth]:
        """What earlier results prove, and what they leave possible: a further choice only removes values."""
        proven, open_ = self.truth([]), self.truth(self._wanted)
        for other, result in self._results.items():
            if other <= assumed:
                open_ &= result
            elif assumed <= other:
                proven |= result
        return proven, open_

    def _search(
        self,
        assumed: list[int],
        proven: Truth,
        open_: Truth,
        progress: Progress,
        widen: Callable[[Truth, Truth], Literals] | None,
    ) -> None:
        """Marks in `proven` each literal of `open_` that some solution has with the assumed ones.

        The cheapest proofs come first: solutions already known, then those changed a little to fit, and
        then the solver. It is asked for one literal at a time while that succeeds. After a failure it is
        asked for any of the rest, so that one call can refute them all.
        """
        questions = self._wanted[(open_ & ~proven)[self._wanted]]

        def settle(found: NDArray[np.bool_]) -> int:
            nonlocal questions
            proven[questions[found]] = True
            questions = questions[~found]
            return len(found) - len(questions)

        settle(self._witnesses.proving(questions, assumed))
        if not len(questions) or not self.satisfiable(assumed, progress):
            return
        implied = self._solver.implied(assumed)
        implied = np.concatenate([implied[np.abs(implied) <= self._top], np.array(assumed, np.int64)])
        questions = questions[~self.truth(implied)[-questions]]
        if len(questions) > _CALLS_WORTH_A_WALK and assumed:
            self._witnesses.follow(assumed, implied)
            settle(self._witnesses.proving(questions, assumed))
        one_by_one = walking_pays = True
        in_a_row = 0  # values that were asked for and found; among impossible ones a walk is wasted
        batch = _FIRST_BATCH
        pause = next_pause = 0  # widening that proves little is tried ever less often
        while len(questions):
            self._solver.steer(questions.tolist())
            if one_by_one:
                asked = int(questions[self._rng.integers(len(questions))])
                solution = self.solution([*assumed, asked], progress)
                if solution is None:
                    questions, one_by_one, in_a_row = questions[questions != asked], False, 0
                    continue
            elif (solution := self._solution_with_any(questions, assumed, progress)) is None:
                return
            one_by_one, in_a_row = True, in_a_row + 1
            self._witnesses.add(solution)
            gain = settle(solution[questions])
            if widen and len(questions) and (pause := pause - 1) < 0:
                widened = settle(self.truth(widen(solution, self.truth(questions)))[questions])
                pause = next_pause = 0 if widened > 2 else 4 * next_pause + 1
                gain += widened
            if walking_pays and in_a_row > 2 and len(questions) > gain * _CALLS_WORTH_A_WALK:
                near = self._witnesses.proving_near(solution, questions, implied)
                walking_pays = settle(near) > gain * _CALLS_WORTH_A_WALK / 2
            elif batch and not walking_pays and len(questions) > gain * _CALLS_WORTH_A_WALK:
                # Steering is not heeded, as where a sum's own variables are decided first. So insist.
                while (solution := self._solution_with_many(questions, batch, assumed, progress)) is not None:
                    self._witnesses.add(solution)
                    settle(solution[questions])
                    batch = min(2 * batch, len(questions))
                batch = batch // 2 if batch > 2 else 0

    def _solution_with_many(
        self, literals: Literals, count: int, assumed: list[int], progress: Progress
    ) -> Truth | None:
        """One with so many of the literals, of different variables, if that is found at once."""
        progress.check()
        shuffled = self._rng.permutation(literals)
        tried = shuffled[np.sort(np.unique(self._owners[shuffled], return_index=True)[1])[:count]]
        is_found = len(tried) > 0 and self._solver.solves_at_once([*assumed, *tried.tolist()])
        return self._last_solution() if is_found else None

    def _solution_with_any(self, literals: Literals, assumed: list[int], progress: Progress) -> Truth | None:
        """One call that refutes all the literals at once, if none of them is possible."""
        if self._next_switch > self.formula.top + _SPARE_VARIABLES:
            self._restart()  # a solver never gives back the variables of spent switches
        switch = self._next_switch
        self._next_switch += 1
        self._solver.add([-switch, *literals.tolist()])
        try:
            return self.solution([*assumed, switch], progress)
        finally:
            self._solver.add([-switch])

    def preferred(self, assumed: list[int], wishes: Literals, rivals: Literals, progress: Progress) -> Truth:
        """Grants each wish in turn if it still fits. Wishes with the same rival number exclude each other.

        Asks for all the best wishes at once, so that only a refused wish costs solver calls.
        """
        granted = list(assumed)
        alive = self._bounds(frozenset(assumed))[1][wishes]
        wishes, rivals = wishes[alive], rivals[alive]
        while True:
            turns = np.sort(np.unique(rivals, return_index=True)[1])
            tried = wishes[turns].tolist()
            count = len(tried)
            while not self._solver.solve(granted + tried[:count], progress):
                core = self._solver.core().difference(granted)
                count = max(tried.index(literal) for literal in core)
            if count == len(tried):
                return self._last_solution()
            granted += [*tried[:count], -tried[count]]
            known = self.truth_of(self._solver.implied(granted))
            later = slice(turns[count] + 1, None)
            wishes, rivals, done = wishes[later], rivals[later], rivals[turns[:count]]
            alive = ~known[-wishes] & (wishes != tried[count]) & ~np.isin(rivals, done)
            wishes, rivals = wishes[alive], rivals[alive]

    def sampled(self, assumed: list[int], wishes: Literals, progress: Progress) -> Truth:
        """A solution with as long a run of the first wishes as fits, leaning toward the others."""
        tried = wishes.tolist()
        self._solver.steer(tried)
        while not self._solver.solve(assumed + tried, progress):
            core = self._solver.core().difference(assumed)
            del tried[max(tried.index(literal) for literal in core) :]
            self._solver.steer(wishes.tolist())
        return self._last_solution()

    def _last_solution(self) -> Truth:
        model = self._solver.model(self._top)
        return np.concatenate([[False], model, ~model[::-1]])
