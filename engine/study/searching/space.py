"""The search space: which attribute may stand in which component."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.study.arrays import Flags, Floats
from engine.study.ratings import Ratings
from engine.study.settings import ATTRIBUTE_ROLES, Role
from engine.text.wording import listed
from engine.text.words import fold

_OF_USER, _OF_ITEM = (Role.CONTEXT, Role.USER_FEATURE), (Role.CONTEXT, Role.ITEM_FEATURE)
_PLACES: dict[str, tuple[tuple[Role, ...], ...]] = {
    "prefilter": (_OF_USER, (), ()),
    "dcr": (_OF_USER, _OF_ITEM, _OF_ITEM),
    "dcw": (_OF_USER, _OF_ITEM, _OF_ITEM),
    "item_dcr": (_OF_ITEM, _OF_USER, _OF_USER),
    "latent": (ATTRIBUTE_ROLES, _OF_ITEM, _OF_USER),
}
_EVENT_PLACES: dict[str, tuple[tuple[Role, ...], ...]] = {
    "prefilter": (_OF_USER, (), ()),
    "dcr": (_OF_USER, (Role.CONTEXT,), (Role.CONTEXT,)),
    "latent": ((), (Role.ITEM_FEATURE,), _OF_USER),
}
EVENT_METHODS = tuple(_EVENT_PLACES)


@dataclass(frozen=True, eq=False)
class Space:
    """A position has a number for each place that is allowed, component by component."""

    allowed: Flags  # components × attributes
    costly: bool = False  # whether each position takes a pass of its own over the rows

    @property
    def bits(self) -> int:
        return int(self.allowed.sum())

    def weights(self, position: Floats) -> Floats:
        weights = np.zeros(self.allowed.shape)
        weights[self.allowed] = position
        return weights

    def position(self, number: int) -> Floats:
        """Positions are numbered as binary numbers, the first bit highest."""
        return np.array([number >> bit & 1 for bit in reversed(range(self.bits))], float)

    def options(self, component: int) -> list[tuple[float, ...]]:
        """Every set of attributes for one component, in the order in which positions are numbered."""
        return list(product(*((0.0, 1.0) if allowed else (0.0,) for allowed in self.allowed[component])))


def space_of(ratings: Ratings, method: str, roles: tuple[Role, ...] = ATTRIBUTE_ROLES) -> Space:
    places = (_EVENT_PLACES if ratings.implicit else _PLACES)[method]
    return Space(
        np.array([ratings.having(*place) & ratings.having(*roles) for place in places]), ratings.implicit
    )


def parse_relaxation(text: str, ratings: Ratings, method: str) -> Floats:
    """The weights that `a,b;c;` stands for."""
    sets = text.split(";")
    if len(sets) != 3:
        raise InputError(
            tr('"{text}" is not a relaxation', text=text),
            mend=tr('Write three sets, C1;C2;C3, as in "a,b;c;".'),
        )
    names = [attribute.name for attribute in ratings.attributes]
    places = {fold(name): place for place, name in enumerate(names)}
    allowed = space_of(ratings, method).allowed
    weights = np.zeros(allowed.shape)
    for component, members in enumerate(sets):
        for name in filter(None, map(str.strip, members.split(","))):
            if (place := places.get(fold(name))) is None:
                mend = did_you_mean(name, names) or tr(
                    "Those are {names}.", names=listed(names, 12) or tr("none")
                )
                raise InputError(
                    tr('the relaxation names "{name}", which is no context or feature', name=name), mend=mend
                )
            if not allowed[component, place]:
                role = ratings.attributes[place].role
                raise InputError(
                    tr(
                        '"{name}" cannot stand in C{component} of {method}, as its role is {role}',
                        name=name,
                        component=component + 1,
                        method=method,
                        role=tr(role),
                    ),
                    mend=tr("Move it, or make it a context."),
                )
            weights[component, place] = 1
    return weights
