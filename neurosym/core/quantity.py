"""Quantities, the limits that conditions put on them, and what those limits imply for each other."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from neurosym.core.interval import Interval
from neurosym.core.units import COUNT, DATE, dimension, is_signed, scale

if TYPE_CHECKING:
    from neurosym.core.rulebook import Condition

# The people whose `..._age` is counted in completed units, as `age` is. A thing's age is not rounded down.
AGED_PEOPLE = frozenset(
    {"partner", "child", "son", "daughter", "baby", "parent", "mother", "father", "sibling", "grandchild"}
    | {"grandparent", "relative", "dependant", "person"}
)

_Literal = tuple[str, bool]


@dataclass(frozen=True)
class Limit:
    """An interval of one named quantity. Its condition holds exactly when the quantity lies inside."""

    quantity: str
    unit: str
    low: Fraction | None = None
    high: Fraction | None = None
    low_strict: bool = False
    high_strict: bool = False

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.high, self.low_strict, self.high_strict)

    @property
    def is_age(self) -> bool:
        """Whether the quantity is a person's age."""
        words = self.quantity.split("_")
        if "age" not in words or dimension(self.unit) != "time":
            return False
        return words[0] == "age" or words[words.index("age") - 1] in AGED_PEOPLE

    @property
    def extent(self) -> Interval:
        """Where the limit holds, on the one scale that all units of its dimension share."""
        return self.locate(self.interval, self.unit)

    def locate(self, interval: Interval, unit: str) -> Interval:
        """Put values of this quantity on the scale of `extent`. Someone aged 65 is anywhere from 65 to 66."""
        ends = (interval.low, interval.high)
        if unit in (DATE, COUNT) or (self.is_age and all(end is None or end % 1 == 0 for end in ends)):
            interval = interval.completed()
        return (interval if is_signed(unit) else interval & Interval(Fraction(0))).times(scale(unit)[1])


def separate(conditions: Iterable[Condition]) -> list[Condition]:
    """Rename quantities so that limits in units that cannot be compared never share a name.

    The first keeps the name, and a later one gets its dimension added, as in `income` and `income_usd_year`.
    """
    conditions = list(conditions)
    taken = {condition.limit.quantity for condition in conditions if condition.limit}
    names: dict[str, dict[str, str]] = defaultdict(dict)
    separated = []
    for condition in conditions:
        if limit := condition.limit:
            known, kind = names[limit.quantity], dimension(limit.unit)
            if kind not in known:
                name = limit.quantity
                suffix = "_".join(re.findall("[a-z0-9]+", kind.lower().replace("%", "percent"))) or "number"
                while known and name in taken:
                    name = f"{name}_{suffix}"
                taken.add(name)
                known[kind] = name
            if known[kind] != limit.quantity:
                condition = replace(condition, limit=replace(limit, quantity=known[kind]))
        separated.append(condition)
    return separated


def constraints(conditions: Iterable[Condition]) -> list[dict[str, bool]]:
    """Give clauses that allow exactly the truth values which some value of each quantity would give.

    One-sided limits need one clause each. Ranges can need one for each pair, as the bands of a table do.
    """
    quantities: dict[tuple[str, str], dict[str, Limit]] = defaultdict(dict)
    for condition in conditions:
        if limit := condition.limit:
            quantities[limit.quantity, dimension(limit.unit)][condition.id] = limit
    return [clause for limits in quantities.values() for clause in _clauses(*_cells(limits))]


def _cells(limits: dict[str, Limit]) -> tuple[dict[str, int], int]:
    """Cut the line at every limit. Give each condition's cells as a bit mask, and the mask of all cells."""
    first = next(iter(limits.values()))
    extents = [first.locate(Interval(), first.unit), *(limit.extent for limit in limits.values())]
    # A cut lies just before its number (False) or just after it (True).
    lows = [None if e.low is None else (e.low, e.low_strict) for e in extents]
    highs = [None if e.high is None else (e.high, not e.high_strict) for e in extents]
    cuts = sorted({cut for cut in lows + highs if cut is not None})
    masks = []
    for low, high in zip(lows, highs, strict=True):
        start = 0 if low is None else bisect_left(cuts, low) + 1
        stop = len(cuts) + 1 if high is None else bisect_left(cuts, high) + 1
        masks.append((1 << stop) - (1 << start) if stop > start else 0)
    return dict(zip(limits, masks[1:], strict=True)), masks[0]


def _clauses(masks: dict[str, int], everything: int) -> Iterator[dict[str, bool]]:
    top = 1 << everything.bit_length() - 1
    bottom = everything & -everything
    rays: list[tuple[int, str, bool]] = []
    ranges = []
    for name, mask in masks.items():
        if mask in (0, everything):
            yield {name: bool(mask)}
        elif mask & (top | bottom):
            rays.append((mask, name, True) if mask & top else (everything ^ mask, name, False))
        else:
            ranges.append(name)
    # Each one-sided limit, or its negation, says "above here", so they form a chain.
    rays.sort(key=lambda ray: ray[0])
    for (narrow, first, first_sign), (wide, second, second_sign) in pairwise(rays):
        yield {first: not first_sign, second: second_sign}
        if narrow == wide:
            yield {first: first_sign, second: not second_sign}
    literals: dict[_Literal, int] = {}
    classes = [everything]
    for position, name in enumerate([name for _, name, _ in rays] + ranges if ranges else []):
        sides = {(name, True): masks[name], (name, False): everything ^ masks[name]}
        if position >= len(rays):
            for (_, sign), cells in sides.items():
                for reason in _reasons(cells, literals, classes):
                    yield {other: not value for other, value in reason} | {name: sign}
        literals |= sides
        classes = [part for cells in classes for side in sides.values() if (part := cells & side)]


def _reasons(target: int, literals: dict[_Literal, int], classes: list[int]) -> Iterator[list[_Literal]]:
    """Yield sets of literals that force `target`, enough to cover each class of cells that lies inside it.

    A class is a set of cells that the literals cannot tell apart.
    """
    outside, covered, everything = ~target, 0, sum(classes)
    singles = [literal for literal, cells in literals.items() if not cells & outside]
    for literal in sorted(singles, key=lambda literal: -literals[literal].bit_count()):
        if literals[literal] & ~covered:
            covered |= literals[literal]
            yield [literal]
    for cells in classes:
        if cells & outside or not cells & ~covered:
            continue
        holding = [literal for literal, where in literals.items() if where & cells]
        reason, reach = [], -1
        while stray := reach & outside & everything:
            reason.append(min(holding, key=lambda literal: (literals[literal] & stray).bit_count()))
            reach &= literals[reason[-1]]
        covered |= reach
        yield reason
