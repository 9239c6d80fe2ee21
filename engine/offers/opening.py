"""Finds the products of a saved offer, and sets its positions beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.configuring.configurator import Configurator
from engine.configuring.opening import open_product
from engine.offers.changes import Change
from engine.offers.items import Item, Position
from engine.offers.offer import Offer
from engine.offers.places import ProductPlace
from engine.offers.reopening import Remedy, Reopening

_CHANGES_TOLD = 12


class ProductNotFound(InputError):
    def __init__(self, place: ProductPlace, offer: Path) -> None:
        product, where = place.name or tr("this product"), place.example or place.knowledge_base
        super().__init__(
            tr('the knowledge base of {product} is no longer at "{place}"', product=product, place=where)
            if where
            else tr("the knowledge base of {product} is not named", product=product),
            file=offer,
            mend=tr("Say where it is now."),
        )


class ProductChanged(InputError):
    """Saved choices that today's product does not allow. `opened` has the changes and the remedies."""

    def __init__(self, opened: "OpenedOffer") -> None:
        super().__init__(
            tr("the product has changed. {account}", account=opened.account()),
            file=opened.path,
            mend=tr(
                "Open it in the window to choose a repair; `kitwright quote` still exports it as it was."
            ),
        )
        self.opened = opened


class ProductChangedWarning(UserWarning):
    """Names, prices or forced values are no longer as quoted."""


@dataclass
class OpenedOffer:
    """A saved offer beside today's products. The file is never touched."""

    saved: Offer
    path: Path
    reopenings: dict[int, Reopening] = field(default_factory=dict)  # by the position's key
    missing: dict[ProductPlace, InputError] = field(default_factory=dict)  # products that did not open
    notes: list[str] = field(default_factory=list)

    def numbered(self) -> list[tuple[int, Reopening]]:
        """With each position's number, as the quote prints it."""
        items = enumerate(self.saved.items, 1)
        return [(number, self.reopenings[item.key]) for number, item in items if item.key in self.reopenings]

    @property
    def changes(self) -> list[tuple[int, Change]]:
        return [(number, change) for number, reopening in self.numbered() for change in reopening.changes]

    @property
    def needs_remedy(self) -> bool:
        return any(reopening.needs_remedy for reopening in self.reopenings.values())

    def told(self) -> list[str]:
        if len(self.saved.items) == 1:
            return [str(change) for _, change in self.changes]
        return [tr("Position {number}: {change}", number=n, change=change) for n, change in self.changes]

    def account(self) -> str:
        told = self.told()
        rest = len(told) - _CHANGES_TOLD
        more = [plural("And {count:,} more change.", "And {count:,} more changes.", rest)] if rest > 0 else []
        return " ".join([*told[:_CHANGES_TOLD], *more])

    def offer(self, remedies: Mapping[int, Remedy] | None = None, *, holds_prices: bool = True) -> Offer:
        """Under today's names. A position that needs a remedy and is given none stands as it was quoted."""

        def today(item: Item) -> Item:
            reopening, remedy = self.reopenings.get(item.key), (remedies or {}).get(item.key)
            return (
                reopening.position(remedy) if reopening and (remedy or not reopening.needs_remedy) else item
            )

        # Where no price has changed, there is no promise to keep and nothing to mark.
        last = self.saved.quotes[-1].items if self.saved.quotes else ()
        has_marks = any(item.is_new or any(line.is_new for line in item.specification.lines) for item in last)
        holds_prices = holds_prices and bool(last and (self.changes or has_marks))
        return replace(self.saved, items=tuple(map(today, self.saved.items)), holds_prices=holds_prices)


def reopen(
    saved: Offer,
    path: Path,
    found: Mapping[ProductPlace, Path | str] | None = None,
    progress: Progress = UNWATCHED,
    kind: type[Configurator] = Configurator,
) -> OpenedOffer:
    """Opens each product once. `found` says where some are that have moved."""
    opened, configurators = OpenedOffer(saved, path), {}
    for place in dict.fromkeys(position.place for position in saved.positions):
        try:
            if (file := (found or {}).get(place) or place.find()) is None:
                raise ProductNotFound(place, path)
            configurators[place], notes = open_product(
                file, place.find_model(), progress, kind, place.most_instances
            )
            opened.notes += notes
        except InputError as error:
            opened.missing[place] = error
    for done, position in enumerate(saved.positions):
        progress.report(tr("Checking the positions"), done, len(saved.positions))
        if position.place in configurators:
            opened.reopenings[position.key] = Reopening(
                position, configurators[position.place], saved.language
            )
    return opened


def moved_to(saved: Offer, knowledge_base: Path | str | None) -> dict[ProductPlace, Path | str]:
    """Which product a user means by naming one file: the offer's only one, or else the missing one."""
    if not knowledge_base:
        return {}
    places = list(dict.fromkeys(position.place for position in saved.positions))
    meant = places if len(places) < 2 else [place for place in places if not place.find()]
    if len(meant) > 1 or (places and not meant):
        cause = tr('this offer has several products, so it is unclear which "{name}" is', name=knowledge_base)
        raise InputError(
            cause, mend=tr("Put those that have moved beside the offer, or open it in the window.")
        )
    return dict.fromkeys(meant, knowledge_base)


def following_edit(
    positions: tuple[Position, ...], configurator: Configurator, language: str
) -> list[Position]:
    """Those of these positions that the edited product still allows, configured by it."""
    unpromised = (replace(position, promise=None) for position in positions)
    reopenings = (Reopening(position, configurator, language) for position in unpromised)
    pairs = zip(positions, reopenings, strict=True)
    return [replace(each.position(), promise=old.promise) for old, each in pairs if not each.needs_remedy]
