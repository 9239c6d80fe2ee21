"""The prices that a position was quoted at, which it keeps when its offer is revised."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from msgspec import structs

from engine.offers.lines import CHARGE, Line
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification

_PLACE = re.compile(r"\[\d+\](?=\.|$)")


@dataclass(frozen=True)
class Promise:
    """Its keys are those of today's lines, so it has followed any renames."""

    quoted: Specification
    language: str  # that it was quoted in
    quantity: int
    was_sent: bool
    is_new: bool  # the whole position is still marked as new, as no quote has gone out with it
    basis: str = ""  # the fingerprint of the quoted choices under today's names; empty if they no longer hold
    renamed: Mapping[str, str] = field(default_factory=dict)  # today's key, by the quoted line's
    # What today's formulas make of the quoted choices. A charge that still comes to this is the same line.
    charges: Mapping[str, Decimal | None] = field(default_factory=dict)
    free: frozenset[str] = frozenset()  # lines that the quoted choices have today, and that cost nothing then

    @classmethod
    def made_in(cls, quote: Quote, item: QuotedItem) -> "Promise":
        is_new = item.is_new and not quote.sent
        return cls(item.specification, quote.terms.language, item.terms.quantity, quote.sent, is_new)

    def kept_in(self, today: Specification, language: str, *, is_same_quantity: bool) -> Specification:
        """Lines that stay keep their price. The others have today's, and are marked."""
        if today.basis == self.basis and is_same_quantity:
            quoted = self.quoted if language == self.language else self.quoted.worded_as(today, self.renamed)
            return quoted if quoted.basis == self.basis else replace(quoted, basis=self.basis)
        promised = {self.renamed.get(line.key, line.key): line for line in self.quoted.lines}

        origins = self._origins(today.lines, [*promised, *sorted(self.free - promised.keys())])

        def priced(line: Line) -> Line:
            key = origins.get(line.key, "")
            if old := promised.get(key):
                is_new = old.is_new and not self.was_sent
                return structs.replace(
                    line, cost=old.cost, on_request=old.on_request, per_unit=old.per_unit, is_new=is_new
                )
            if key in self.free:
                return structs.replace(line, cost=None, on_request=False, per_unit=None)
            return structs.replace(line, is_new=True) if line.price else line

        return replace(today, base_price=self.quoted.base_price, lines=tuple(map(priced, today.lines)))

    def _origins(self, lines: Sequence[Line], quoted: Sequence[str]) -> dict[str, str]:
        """For each line that stays, the key that it was quoted under, also if its instance has moved."""

        def fits(line: Line, key: str) -> bool:
            return line.kind != CHARGE or self.charges.get(key) == line.cost

        known = set(quoted)
        found = {line.key: line.key for line in lines if line.key in known and fits(line, line.key)}
        spare: dict[str, list[str]] = {}
        for key in (key for key in quoted if key not in found):
            spare.setdefault(_PLACE.sub("", key), []).append(key)
        for line in (line for line in lines if line.instance and line.key not in found):
            alike = spare.get(_PLACE.sub("", line.key), [])
            if moved := next((key for key in alike if fits(line, key)), None):
                alike.remove(found.setdefault(line.key, moved))
        return found
