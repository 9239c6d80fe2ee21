"""Marks an offer as won, lost, sent or a draft. A won offer's positions become orders."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.configuring.configuration import Configuration
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.offers.items import Position
from engine.offers.offer import Offer, Status
from engine.offers.opening import reopen
from engine.offers.saving.file_format import read_offer
from engine.offers.specification import fingerprint
from engine.offers.storing import OfferFile
from engine.orders.history import record_order
from engine.orders.recorded import withdraw_orders
from engine.text.wording import listed


class Won(NamedTuple):
    orders: int = 0  # how many were new
    only_here: bool = False  # colleagues who share the product will not see them
    left_out: tuple[int, ...] = ()  # the numbers of positions that are no complete product of today

    def __str__(self) -> str:
        said = [
            plural("Recorded {count:,} order.", "Recorded {count:,} orders.", self.orders)
            if self.orders
            else tr("There was no new order to record.")
        ]
        if self.left_out:
            said.append(
                plural(
                    "Position {names} is not recorded, as it is unfinished or no longer fits.",
                    "Positions {names} are not recorded, as they are unfinished or no longer fit.",
                    len(self.left_out),
                    names=listed(map(str, self.left_out)),
                )
            )
        if self.only_here:
            said.append(
                tr("The product’s folder cannot be written, so only training on this computer will see it.")
            )
        return " ".join(said)


def record_orders(offer: Offer, progress: Progress = UNWATCHED) -> Won:
    """Each position but the alternatives, with its instances; once, however often this is called."""
    results, left_out = [], []
    for number, item in enumerate(offer.items, 1):
        progress.report(tr("Recording orders"), number, len(offer.items))
        if not isinstance(item, Position) or item.alternative:
            continue
        if item.configuration and item.is_complete:
            whole, *_ = [record_order(*order, offer.customer) for order in _orders(offer, item.configuration)]
            results.append(whole)
        else:
            left_out.append(number)
    return Won(sum(each.is_new for each in results), any(each.only_here for each in results), tuple(left_out))


def withdraw_won_orders(offer: Offer, progress: Progress = UNWATCHED) -> None:
    """For an offer that is no longer won."""
    for position in offer.positions:
        progress.check()
        for kb, _product, key in _orders(offer, position.configuration) if position.configuration else ():
            withdraw_orders(kb, [key])


def _orders(
    offer: Offer, configuration: Configuration
) -> Iterator[tuple[KnowledgeBase, Mapping[str, str], str]]:
    """With their keys: the whole product, and then each instance for its component's own recommender."""
    kb, product = configuration.kb, configuration.settled
    yield kb, product, (key := f"{offer.key} {fingerprint(product)}")
    for each in kb.instances.values():
        if each.component.file and each.exists_in(product):
            yield each.component.kb, each.values_in(product), f"{key} {each.id}"


def marking(status: Status) -> Callable[[Offer], Offer]:
    def marked(offer: Offer) -> Offer:
        return replace(
            offer, status=status, ordered=(offer.ordered or date.today()) if status is Status.WON else None
        )

    return marked


def mark_file(path: Path, status: Status, progress: Progress = UNWATCHED) -> Won | None:
    """Changes nothing else in the file. Only for an offer that is or was won are its products opened."""
    saved, won = read_offer(path), None
    if status is Status.WON:
        won = record_orders(reopen(saved, path, progress=progress).offer(), progress)
    elif saved.status is Status.WON:
        withdraw_won_orders(reopen(saved, path, progress=progress).offer(), progress)
    if OfferFile(path).record(saved.key, marking(status)) is None:
        raise InputError(tr("this offer is no longer there"), file=path)
    return won
