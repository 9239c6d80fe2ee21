"""The latent model: regularised effects of users, items and attributes, with factors where they help.

Its terms are the user, the item and their pair, and then each attribute overall, per user and per item.
Every penalty is chosen on validation rows, by descending the gradient of their error. A second stage
corrects the sum of the effects, where that helps.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, Ints, combined, dot, sums
from engine.study.folds import Holdout, sample_of_users
from engine.study.intervals import clearly_worse
from engine.study.methods import correction
from engine.study.methods.effects import Effects
from engine.study.methods.factors import factor_part
from engine.study.methods.relaxing import as_choice
from engine.study.results import Choice
from engine.study.searching.search import Searcher
from engine.study.searching.space import Space

_PLAIN = 3  # the terms that hold no attribute
_FIRST_PENALTIES = np.log([3, 3, 3, 100, 30, 30])  # where the descent starts, by kind of term
_PENALTY_RANGE = (-5.0, 14.0)  # logarithms
_FACTOR_PENALTIES = (16.0, 8.0, 4.0, 2.0)
_SEARCH_ROWS = 60_000
_SLOPE_TOLERANCE = 0.02  # a descent needs only a rough direction
_FLAT = 0.5  # log-likelihood per e-fold of a penalty; validation rows cannot tell less from chance


class Model:
    """The plain terms and those `allowed`, fitted to what an `offset` for each known and held row leaves."""

    def __init__(self, holdout: Holdout, allowed: Flags, progress: Progress, offset: Floats | None = None):
        known, held = holdout.known, holdout.held
        self.holdout, self._allowed = holdout, allowed
        user, item = np.concatenate((known.user, held.user)), np.concatenate((known.item, held.item))
        codes = np.concatenate((known.codes, held.codes), axis=1)
        owners = (user // (known.users // known.parts), user, item)
        places = np.argwhere(allowed)
        terms = [[user], [item], [user, item], *([owners[c], codes[a]] for c, a in places)]
        self.effects = Effects([combined(term, len(user)) for term in terms], len(known), progress)
        self.kinds = np.concatenate((np.arange(_PLAIN), _PLAIN + places[:, 0]))
        expected = known.value.mean() + (np.zeros(len(user)) if offset is None else offset)
        self.target, self.expected = known.value - expected[: len(known)], expected[len(known) :]
        self._last: Floats | None = None

    def fit(self, penalties: Floats) -> Floats:
        self._last = self.effects.fit(self.target, penalties, self._last)
        return self._last

    def predict(self, penalties: Floats) -> Floats:
        predicted = self.expected + self.effects.held @ self.fit(penalties)
        return np.asarray(predicted.clip(*self.holdout.known.scale))

    @cached_property
    def _clues(self) -> correction.Clues:
        return correction.Clues(self.holdout)

    def first_stage(self, choice: Choice) -> tuple[Floats, Floats]:
        """The held-out rows' predictions within the ratings' range, and the clues for correcting them."""
        known, effects = self.holdout.known, self.effects
        fitted = self.fit(self.penalties(choice.penalties, choice.array))
        part = np.minimum(self.kinds, _PLAIN)[effects.term]  # all the attributes are one part
        parts = np.array([effects.held @ (fitted * (part == number)) for number in range(_PLAIN + 1)])
        parts[_PLAIN - 1] += self.expected - known.value.mean()  # the factors are about the pair, too
        predicted = (known.value.mean() + parts.sum(axis=0)).clip(known.value.min(), known.value.max())
        return predicted, self._clues.of(predicted, parts)

    def corrected(self, choice: Choice) -> Floats:
        if not choice.correction:
            return self.predict(self.penalties(choice.penalties, choice.array))
        predicted, clues = self.first_stage(choice)
        return (predicted + correction.correction(clues, choice.correction)).clip(*self.holdout.known.scale)

    def losses(self, penalties: Floats) -> Floats:
        return (self.predict(penalties) - self.holdout.held.value) ** 2

    def packed(self, penalties: Floats) -> tuple[float, ...]:
        """With a place for every attribute in every component, as a choice holds them."""
        return (
            *penalties[:_PLAIN].tolist(),
            *Space(self._allowed).weights(penalties[_PLAIN:]).ravel().tolist(),
        )

    def penalties(self, packed: Sequence[float], weights: Floats) -> Floats:
        """Those of this model's terms; infinite where `weights` leave a term out."""
        own = np.where(weights > 0, np.reshape(packed[_PLAIN:], weights.shape), np.inf)[self._allowed]
        return np.concatenate((packed[:_PLAIN], own))

    def tuned(self) -> Floats:
        """The penalties that predict the held-out rows best. Those of a kind are held loosely together."""
        from scipy.optimize import minimize

        effects, kinds, count = self.effects, self.kinds, len(_FIRST_PENALTIES)
        truth = self.holdout.held.value - self.expected
        adjoint = None

        def penalties_at(point: Floats) -> Floats:
            logarithms = (_FIRST_PENALTIES + point[:count])[kinds] + point[count:]
            return np.asarray(np.exp(logarithms.clip(*_PENALTY_RANGE)))

        def loss(point: Floats) -> tuple[float, Floats]:
            # A Gaussian likelihood and prior. One more solve gives the gradient for all penalties at once.
            nonlocal adjoint
            fitted = self.fit(penalties := penalties_at(point))
            errors = effects.held @ fitted - truth
            variance = dot(errors, errors) / len(errors) + 1e-100
            adjoint = effects.solve(effects.held.T @ errors, penalties, adjoint, _SLOPE_TOLERANCE)
            slope = -penalties * sums(effects.term, adjoint * fitted) / variance
            pull = point * np.where(np.arange(len(point)) < count, 0.1, 0.5)
            value = (len(errors) * np.log(variance) + dot(pull, point)) / 2
            return value, np.concatenate((sums(kinds, slope, count), slope)) + pull

        limits = {"maxfun": 18, "maxiter": 15, "maxls": 4, "gtol": _FLAT}
        return penalties_at(
            minimize(loss, np.zeros(count + len(kinds)), jac=True, method="L-BFGS-B", options=limits).x
        )


def _factors(plain: Model, penalties: Sequence[float], seed: int, progress: Progress) -> Floats:
    of_users, of_items, penalty = penalties
    without_pairs = np.array([of_users, of_items, np.inf])
    residual = plain.target - plain.effects.known @ plain.effects.fit(plain.target, without_pairs)
    return factor_part(plain.holdout, residual, penalty, seed, progress)


class _Objective:
    """A search leaves terms out of one fit of them all, which is quick. Simplifying fits again each time."""

    def __init__(self, model: Model, space: Space) -> None:
        self._model, self._space = model, space
        self.user: Ints = model.holdout.held.person
        penalties = model.tuned()
        self._packed = model.packed(penalties)
        parts = model.fit(penalties)[model.effects.held_levels]
        left = model.holdout.held.value - model.expected - parts[:, :_PLAIN].sum(axis=1)
        columns = np.column_stack((left, -parts[:, _PLAIN:]))
        self._products = np.einsum("ra,rb->ab", columns, columns) / len(left)

    def _rmse(self, positions: Floats) -> Floats:
        used = np.column_stack((np.ones(len(positions)), positions))
        return np.asarray(np.sqrt(abs((np.einsum("pa,ab->pb", used, self._products) * used).sum(axis=1))))

    def error(self, weights: Floats) -> float:
        return float(self._rmse(weights[self._space.allowed][None])[0])

    def every_error(self, space: Space) -> Floats:
        numbers = np.array_split(np.arange(2**space.bits), 1 + (2**space.bits >> 16))
        return np.concatenate([self._rmse(n[:, None] >> np.arange(space.bits)[::-1] & 1) for n in numbers])

    def losses(self, weights: Floats) -> Floats:
        return self._model.losses(self._model.penalties(self._packed, weights))


class LatentSearch:
    """One fold's choices. Factors are decided first, so that variants differ only in their attributes."""

    def __init__(self, validation: Holdout, seed: int, rng: np.random.Generator, progress: Progress) -> None:
        known, held = validation.known, validation.held
        self._validation, self._progress = validation, progress
        drawn = sample_of_users(held, _SEARCH_ROWS // 4, rng) if len(known) > _SEARCH_ROWS else None
        kept = [np.ones(len(r), bool) if drawn is None else drawn[r.user] for r in (known, held)]
        kept[0][0] = True  # users who are all new would leave nothing to learn from
        self._sample = Holdout(known[kept[0]], held[kept[1]])
        nothing = np.zeros((3, len(known.attributes)), bool)
        penalties = Model(self._sample, nothing, progress).tuned()
        plain = Model(validation, nothing, progress)
        self._factors: tuple[float, ...] = ()
        self._offset = self._whole_offset = None
        without_factors = plain.losses(penalties)
        least = float(without_factors.mean())
        for penalty in _FACTOR_PENALTIES:
            factors = (*penalties[:2].tolist(), penalty)
            offset = _factors(plain, factors, seed, progress)
            errors = Model(validation, nothing, progress, offset).losses(penalties)
            if errors.mean() > 1.001 * least:
                break
            if errors.mean() < least and clearly_worse(without_factors, errors, held.person):
                self._factors, self._offset = factors, offset[np.concatenate(kept)]
                self._whole_offset, least = offset, float(errors.mean())

    def choose(self, space: Space, searcher: Searcher) -> Choice:
        weights = np.zeros(space.allowed.shape)
        if space.bits:
            model = Model(self._sample, space.allowed, self._progress, self._offset)
            weights = searcher.best(_Objective(model, space), space)
        model = Model(self._sample, weights > 0, self._progress, self._offset)
        choice = replace(as_choice(weights), penalties=model.packed(model.tuned()), factors=self._factors)
        # A sample of users would show the second stage items with too few ratings.
        whole, held = (
            Model(self._validation, weights > 0, self._progress, self._whole_offset),
            self._validation.held,
        )
        predicted, clues = whole.first_stage(choice)
        return replace(choice, correction=correction.fitted(clues, held.value - predicted, held.person))


def predict_by_effects(
    holdout: Holdout, choices: Sequence[Choice], seed: int, progress: Progress
) -> list[tuple[Floats, Flags]]:
    """The `choices` come from one search, and so agree on the factors."""
    known, held = holdout.known, holdout.held
    allowed = np.sum([choice.weights for choice in choices], axis=0) > 0
    offset = None
    if factors := choices[0].factors:
        plain = Model(holdout, np.zeros_like(allowed), progress)
        offset = _factors(plain, factors, seed, progress)
    model = Model(holdout, allowed, progress, offset)
    covered = np.isin(held.user, known.user) | np.isin(held.item, known.item)
    predicted = {choice: model.corrected(choice) for choice in dict.fromkeys(choices)}
    return [(predicted[choice], covered) for choice in choices]
