"""Quantities, and the limits that conditions put on them."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Limit:
    """An interval of one named quantity. Its condition holds exactly when the quantity lies inside."""

    quantity: str
    unit: str
    low: Fraction | None = None
    high: Fraction | None = None
    low_strict: bool = False
    high_strict: bool = False
