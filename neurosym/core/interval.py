"""Exact intervals of the number line."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor


@dataclass(frozen=True)
class Interval:
    """An end that is None is unbounded."""

    low: Fraction | None = None
    high: Fraction | None = None
    low_strict: bool = False
    high_strict: bool = False

    @classmethod
    def point(cls, value: Fraction | int) -> Interval:
        return cls(Fraction(value), Fraction(value))

    @classmethod
    def compare(cls, operator: str, value: Fraction) -> Interval:
        """The numbers x for which `x operator value` holds; the operator is <, <=, >, >= or =."""
        if operator == "=":
            return cls.point(value)
        if operator.startswith("<"):
            return cls(high=value, high_strict=operator == "<")
        return cls(low=value, low_strict=operator == ">")

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high and not self.is_empty

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and (self.low_strict or self.high_strict))

    def __and__(self, other: Interval) -> Interval:
        lows = [(i.low, i.low_strict) for i in (self, other) if i.low is not None]
        highs = [(i.high, not i.high_strict) for i in (self, other) if i.high is not None]
        low, low_strict = max(lows) if lows else (None, False)
        high, high_closed = min(highs) if highs else (None, True)
        return Interval(low, high, low_strict, not high_closed)

    def __add__(self, other: Interval) -> Interval:
        low = None if self.low is None or other.low is None else self.low + other.low
        high = None if self.high is None or other.high is None else self.high + other.high
        return Interval(
            low,
            high,
            low is not None and (self.low_strict or other.low_strict),
            high is not None and (self.high_strict or other.high_strict),
        )

    def times(self, least: Fraction | int, most: Fraction | int | None = None) -> Interval:
        """Multiply by a positive factor, or by one that is only known to lie between two."""
        return replace(
            self,
            low=None if self.low is None else self.low * least,
            high=None if self.high is None else self.high * (most or least),
        )

    def complement(self) -> Interval | None:
        """None if what lies outside is not one interval."""
        if self.high is None and self.low is not None:
            return Interval(high=self.low, high_strict=not self.low_strict)
        if self.low is None and self.high is not None:
            return Interval(low=self.high, low_strict=not self.high_strict)
        return None

    def completed(self) -> Interval:
        """The numbers whose whole part lies inside: "over 65" starts at 66, and "up to 75" ends before 76."""
        low = high = None
        if self.low is not None:
            low = Fraction(floor(self.low) + 1 if self.low_strict else ceil(self.low))
        if self.high is not None:
            high = Fraction(ceil(self.high) if self.high_strict else floor(self.high) + 1)
        return Interval(low, high, False, high is not None)

    def within(self, other: Interval) -> bool | None:
        """True if wholly inside `other`, false if wholly outside, and None if it lies across an end."""
        shared = self & other
        if shared.is_empty:
            return False
        return True if shared == self & self else None
