"""The past orders behind a suggestion, and the sentence that tells of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.base.messages import plural, tr


@dataclass(frozen=True)
class Evidence:
    """Of the past orders that share the other choices, how many have each value of one variable."""

    matching: int
    counts: Mapping[str, int]
    has_history: bool = True
    has_orders: bool = True  # false for a net without its private orders
    own_matching: Mapping[str, int] = field(default_factory=dict)  # as `counts`, for the offer's customer
    own: Mapping[str, int] = field(default_factory=dict)  # of all that customer's orders
    new: frozenset[str] = frozenset()  # the values that were added since training

    def sentence(self, value: str, is_rare: bool = False) -> str:
        """The customer's own orders speak first, then all matching orders, then the net."""
        own = self._of_the_customer(value)
        if value not in self.new:
            return own or self._of_everyone(value, is_rare)
        if own or not (count := self.counts.get(value, 0)):
            return " ".join([tr("This is new."), own or tr("It has a fair share until orders say more.")])
        return plural(
            "This is new, and {count:,} order like this one has it already.",
            "This is new, and {count:,} orders like this one have it already.",
            count,
        )

    def _of_the_customer(self, value: str) -> str:
        """Nothing for a value that the customer has never ordered."""
        alike, total = sum(self.own_matching.values()), sum(self.own.values())
        if value not in self.own:
            return ""
        if total == 1:
            return tr("This customer's only order has this.")
        if value in self.own_matching and 1 < alike < total:
            return plural(
                "{count:,} of this customer's {total:,} orders like this one has this.",
                "{count:,} of this customer's {total:,} orders like this one have this.",
                self.own_matching[value],
                total=alike,
            )
        return plural(
            "{count:,} of this customer's {total:,} orders has this.",
            "{count:,} of this customer's {total:,} orders have this.",
            self.own[value],
            total=total,
        )

    def _of_everyone(self, value: str, is_rare: bool) -> str:
        if not self.has_history:
            return tr("The history says nothing about this.")
        if not self.has_orders:
            return tr("This is an estimate from past orders.")
        if not self.matching:
            return tr("No past order has all of these choices; the estimate comes from similar orders.")
        count = self.counts.get(value, 0)
        if self.matching == 1:
            return (
                tr("The only order like this one has this.")
                if count
                else tr("The only order like this one has another value.")
            )

        if not count:
            return tr("None of the {matching:,} orders like this one has this.", matching=self.matching)
        if is_rare:
            return plural(
                "Only {count:,} of {matching:,} orders like this one has this.",
                "Only {count:,} of {matching:,} orders like this one have this.",
                count,
                matching=self.matching,
            )
        return plural(
            "{count:,} of {matching:,} orders like this one has this.",
            "{count:,} of {matching:,} orders like this one have this.",
            count,
            matching=self.matching,
        )
