"""The offer that is being worked on: what it is now, its undo steps, its file, and whether the two differ."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from itertools import count

from engine.configuring.configuration import Configuration
from engine.offers.items import Item, Position
from engine.offers.offer import Offer
from engine.offers.storing import OfferFile, Work

_UNDO_STEPS = 200


class OfferDocument:
    """Holds no view and does no slow work: whoever saves or records tells it afterwards."""

    def __init__(self, offer: Offer, file: OfferFile | None = None, on_file: Offer | None = None) -> None:
        """`on_file` is what the file holds, if opening it again would give just that."""
        self.offer, self.file = offer, file
        # The key of the position that is being configured. One that is not in the offer joins it with its
        # first choice. It is None while another position is being loaded.
        self.current: int | None = None
        self._on_file = (Work.of(on_file), on_file.holds_prices) if on_file else None
        self._blank_terms = Offer().terms
        self._keys = count(offer.next_key)
        self._undo: deque[Offer] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[Offer] = deque()
        self._gesture: Hashable = None

    @property
    def position(self) -> Position | None:
        """The one that is being configured."""
        item = self.offer.item(self.current or 0)
        return item if isinstance(item, Position) else None

    @property
    def untouched(self) -> Position | None:
        """The only item, if it is a position of which nothing is chosen or said. It gives way to others."""
        only = self.offer.positions[0] if len(self.offer.items) == len(self.offer.positions) == 1 else None
        return only if only and only == Position(key=only.key) and not only.is_complete else None

    @property
    def is_unsaved(self) -> bool:
        offer = self.offer
        is_empty = all(item == Position(key=item.key) for item in offer.items) and len(offer.items) < 2
        if is_empty and not self.file and offer.terms == self._blank_terms:
            return False
        return (Work.of(offer), offer.holds_prices) != self._on_file

    def copy(self) -> "OfferDocument":
        """For a duplicate of the offer, on the same position."""
        twin = OfferDocument(self.offer.duplicate())
        twin.current, twin._keys = self.current, self._keys
        return twin

    def follow_company(self) -> None:
        """A new offer takes the company's tax, validity and language, unless it was given its own."""
        old, self._blank_terms = vars(self._blank_terms), Offer().terms
        usual = {
            key: new for key, new in vars(self._blank_terms).items() if getattr(self.offer, key) == old[key]
        }
        if not self.file:
            self.offer = replace(self.offer, **usual)

    def new_key(self) -> int:
        return next(self._keys)

    # Edits. Each is one undo step.

    def edit(self, offer: Offer, gesture: Hashable = None) -> None:
        """Edits in a row with the same `gesture`, such as the letters of a note, are one step."""
        if (Work.of(offer), offer.holds_prices) != (Work.of(self.offer), self.offer.holds_prices):
            if gesture is None or gesture != self._gesture:
                self._undo.append(self.offer)
            self._redo.clear()
            self._gesture = gesture
        self.offer = offer

    def change_item(self, key: int, changes: dict[str, object], *, is_typing: bool = False) -> None:
        if item := self.offer.item(key):
            changed = replace(item, **changes)  # type: ignore[arg-type]
            self.edit(self.offer.with_item(changed), (key, *changes) if is_typing else None)

    def add(self, items: Iterable[Item], after: int | None = None) -> list[int]:
        """Behind the item with the key `after`, or else behind their kind. Returns their keys."""
        new, offer = [replace(item, key=self.new_key()) for item in items], self.offer
        if after is None and (blank := self.untouched) and any(isinstance(item, Position) for item in new):
            offer = offer.without(blank.key)
        behind = offer.item(after or 0)
        for number, item in enumerate(new, 1):
            offer = offer.with_item(item, offer.items.index(behind) + number if behind else None)
        offer.check_currency()
        self.edit(offer)
        return [item.key for item in new]

    def duplicate(self, key: int) -> list[int]:
        """The copy was never quoted, so it has today's prices."""
        item = self.offer.item(key)
        if isinstance(item, Position) and item.configuration:
            item = replace(item, promise=None)
        return self.add([item], key) if item else []

    def move(self, key: int, steps: int) -> None:
        if (item := self.offer.item(key)) and (place := self.offer.items.index(item) + steps) >= 0:
            self.edit(self.offer.without(key).with_item(item, place))

    def follow(self, configuration: Configuration) -> None:
        """Gives the current position these choices. One visit to a position is one undo step."""
        if self.current is None:
            return
        old = self.position or Position(key=self.current)
        if self.position or configuration.entries:
            self.edit(self.offer.with_item(old.configured(configuration)), ("configuring", self.current))

    def follow_product(self, positions: Iterable[Position]) -> None:
        """Takes these as an edited product has them. Undo would only lead back to the old product."""
        for position in positions:
            if isinstance(own := self.offer.item(position.key), Position) and position.configuration:
                self.offer = self.offer.with_item(
                    replace(own, prices=position.prices).configured(position.configuration)
                )
        self._undo.clear()
        self._redo.clear()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self) -> None:
        self._step(self._undo, self._redo)

    def redo(self) -> None:
        self._step(self._redo, self._undo)

    def _step(self, source: deque[Offer], target: deque[Offer]) -> None:
        """Records are never undone."""
        if source:
            target.append(self.offer)
            then, self._gesture = source.pop(), None
            self.offer = replace(
                self.offer, **vars(then.terms), items=then.items, holds_prices=then.holds_prices
            )

    # What came of slow work. The offer may have been edited meanwhile.

    def was_saved(self, saved: Offer, file: OfferFile) -> None:
        self.offer = self.offer.with_records(saved)
        self.file, self._on_file = file, (Work.of(saved), saved.holds_prices)

    def was_recorded(self, change: Callable[[Offer], Offer], on_file: Offer | None) -> None:
        """A quote was sent, or the status set. `on_file` is what the file holds, if it took the record."""
        self.offer = change(self.offer)
        if on_file:
            self.offer = self.offer.with_records(on_file)
        else:
            self._on_file = None
