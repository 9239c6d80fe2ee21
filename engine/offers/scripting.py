"""The short way to an offer from Python: a configurator that carries its own."""

import warnings
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from engine.base.messages import tr
from engine.configuring.configurator import Configurator
from engine.offers.file_format import read_document
from engine.offers.offer import Offer
from engine.offers.opening import ProductChanged, ProductChangedWarning, reopen
from engine.offers.storing import OfferFile


class OfferingConfigurator(Configurator):
    """A configurator with an `offer`, which can be replaced and saved. It is public as `Configurator`."""

    @property
    def offer(self) -> Offer:
        """The suggestions heed its customer."""
        return self._offer

    @offer.setter
    def offer(self, offer: Offer) -> None:
        self._offer = offer
        self.serve(offer.customer)

    @cached_property
    def _offer(self) -> Offer:
        return Offer()

    @cached_property
    def _files(self) -> dict[Path, OfferFile]:
        return {}

    def save(self, path: Path | str, *, overwrite: bool = False) -> None:
        """Adds a quote to those in the file. Raises `InputError` if another program changed it meanwhile."""
        file = self._files.setdefault(Path(path).resolve(), OfferFile(Path(path)))
        self.offer = file.save(replace(self.offer, configuration=self.configuration()), overwrite=overwrite)


def open_configuration(path: Path | str, knowledge_base: Path | str | None = None) -> OfferingConfigurator:
    """Follows renames. Raises `ProductChanged` rather than drop a choice, and warns of other changes.

    Saving it again keeps the prices as quoted for as long as the choices stay the same.
    """
    saved = read_document(Path(path))
    reopening = reopen(saved, knowledge_base, kind=OfferingConfigurator)
    if reopening.needs_remedy:
        raise ProductChanged(reopening)
    if reopening.changes:
        text = tr("{path}: the product has changed. {account}", path=path, account=reopening.account())
        warnings.warn(ProductChangedWarning(text), stacklevel=2)
    configurator = reopening.configurator
    assert isinstance(configurator, OfferingConfigurator)
    configurator.offer = reopening.as_quoted()
    configurator._files[saved.path.resolve()] = OfferFile(saved.path, saved)
    return configurator
