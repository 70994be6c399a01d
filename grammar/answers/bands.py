"""Makes the bands of one quantity meet, so that each value falls in one of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Node, Offer, all_of, conjuncts
from neurosym.core.units import COUNT, DATE, dimension, scale


def with_bands(offers: Sequence[Offer]) -> list[Offer]:
    """Limits are bands of each other where their answers' other conditions are the same."""
    rules = [list(conjuncts(offer.rule)) for offer in offers]
    groups: dict[object, list[tuple[int, int, Condition, Limit]]] = defaultdict(list)
    for row, rule in enumerate(rules):
        for at, node in enumerate(rule):
            if isinstance(node, Condition) and node.limit is not None:
                others = tuple(_wording(other) for other in rule if other is not node)
                key = node.limit.quantity, dimension(node.limit.unit), others
                groups[key].append((row, at, node, node.limit))
    for members in groups.values():
        for (row, at, node, _), limit in zip(members, tile([m[3] for m in members]), strict=True):
            rules[row][at] = replace(node, limit=limit)
    return [replace(offer, rule=all_of(rule)) for offer, rule in zip(offers, rules, strict=True)]


def _wording(node: Node) -> object:
    return node.statement if isinstance(node, Condition) else (node.kind, *map(_wording, node.children))


def tile(limits: Sequence[Limit]) -> list[Limit]:
    """ "Up to 10 kg" starts where "up to 2 kg" ends, and "2 to 4 years" lasts until "5 years or more"."""
    return [_fitted(limit, [_in_unit(other, limit.unit) for other in limits]) for limit in limits]


def _in_unit(limit: Limit, unit: str) -> Limit:
    if limit.unit == unit:
        return limit
    ends = limit.interval.times(scale(limit.unit)[1] / scale(unit)[1])
    return replace(limit, unit=unit, low=ends.low, high=ends.high)


def _fitted(limit: Limit, bands: list[Limit]) -> Limit:
    low, high = limit.low, limit.high
    top = low if low is not None else high
    bottom = high if high is not None else low
    if top is None or bottom is None:
        return limit
    below = max(
        ((b.high, not b.high_strict) for b in bands if b.high is not None and b.high < top), default=None
    )
    above = min(((b.low, b.low_strict) for b in bands if b.low is not None and b.low > bottom), default=None)
    # Whole numbers leave no gap. A time counts in completed units, and anything else is rounded up.
    whole = limit.unit in (COUNT, DATE, "") or limit.is_age
    timed = dimension(limit.unit) == "time"
    if below and (low is None or (not whole and not timed and below[1] and _adjoin(below[0], low))):
        limit = replace(limit, low=below[0], low_strict=below[1])
    if above and (high is None or (not whole and timed and not above[1] and _adjoin(high, above[0]))):
        limit = replace(limit, high=above[0], high_strict=not above[1])
    return limit


def _adjoin(high: Fraction, low: Fraction) -> bool:
    """Whether the two are next to each other at the precision that they are written to."""
    return any(low - high == step and low % step == 0 for step in (Fraction(1, 10**n) for n in range(4)))
