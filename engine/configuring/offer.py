"""What turns a configuration into an offer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    customer: str = ""
