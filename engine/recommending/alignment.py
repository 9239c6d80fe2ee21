"""Translates between the positions of a model and those of today's knowledge base."""

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import Kind
from engine.orders.orders import MISSING, Floats
from engine.recommending.model import Recommender
from engine.recommending.origin import Correspondence
from engine.recommending.sizes import Sizes
from engine.text.wording import listed

_UNORDERED_SIZES = 0.1  # what the sizes that were never ordered share, of the nearest ordered one's amount


class Alignment:
    """Raises `InputError` for another product's model. Arrays run over today's layout, except `today`."""

    def __init__(self, model: Recommender, kb: KnowledgeBase) -> None:
        self._model, self._kb, layout = model, kb, kb.layout
        self.correspondence = Correspondence(model.origin, kb)
        self.today = self.correspondence.positions(model.layout)  # by position in the model
        self._refuse_foreign()
        kept = np.flatnonzero(self.today != MISSING)
        self.then = np.full(len(layout), MISSING)  # the same value's position in the model
        self.then[self.today[kept]] = kept
        self.has_history = (layout.counts(self.spread(model.seen * 1.0) > 0) > 0)[layout.owners]

        names = self.correspondence.variables
        ranges = {
            old: names[old]
            for old in model.sizes.reach
            if old in names and kb.variables[names[old]].kind is Kind.RANGE
        }
        self.sizes = Sizes(layout, {new: model.sizes.reach[old] for old, new in ranges.items()})
        self.stand_in = self.then.copy()  # as `then`, but the nearest size for one that the model lacks
        self.is_far = np.zeros(len(layout), bool)  # whether that one is too far off to be called similar
        for old, new in ranges.items():
            places, numbers = self.sizes.places(new), self.sizes.numbers[new]
            self.stand_in[places] = nearest = model.sizes.nearest(old, numbers)
            theirs = model.sizes.numbers[old][nearest - model.sizes.places(old).start]
            self.is_far[places] = abs(theirs - numbers) > self.sizes.reach[new]
        self._between = np.flatnonzero(self.stand_in != self.then)

        added = (pair for pair in self.correspondence.added_values() if pair[0] not in self.sizes.reach)
        self.is_new = np.zeros(len(layout), bool)
        self.is_new[[layout.position(*pair) for pair in added]] = True

    def spread(self, amounts: Floats) -> Floats:
        """From the model's layout to the knowledge base's."""
        return np.append(amounts, 0).take(self.then)

    def interpolated(self, amounts: Floats) -> Floats:
        """As `spread`, but a size between the ordered ones gets a little of what its neighbour has."""
        found, nearest = self.spread(amounts), self.stand_in[self._between]
        found[self._between] = _UNORDERED_SIZES * amounts[nearest] / np.bincount(nearest)[nearest]
        return found

    def _refuse_foreign(self) -> None:
        """Another product's model shares few names with this one; an old model of this one shares most."""
        model = self._model
        lost = model.layout.counts((self.today == MISSING) & model.seen) > 0
        same_name = bool(model.origin.product) and model.origin.product == self._kb.product.name
        if (self.today == MISSING).all() or (lost.mean() > 0.5 and not same_name):
            product = f'"{model.origin.product}"' if model.origin.product else tr("another product")
            names = listed((model.layout.names[i] for i in np.flatnonzero(lost)), 4)
            raise InputError(
                tr(
                    "this model was trained for {product}; {kb} has no match for its {names}",
                    product=product,
                    kb=self._kb.title,
                    names=names,
                ),
                file=model.path,
                mend=tr('Train one for this product with "kitwright train".'),
            )
