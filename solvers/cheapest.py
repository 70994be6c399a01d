"""The cheapest ways to settle a module, by dynamic programming over its tree."""

from collections.abc import Callable, Iterable
from itertools import repeat
from operator import itemgetter
from typing import Any

from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit

# A cost, and an assignment as nested lists of (id, value), so that joining two copies nothing.
Way = tuple[int, Any]
# What it costs to give a condition a value; None if it cannot have it.
Price = Callable[[str, bool], int | None]

_WAY_STEPS = 3


class Cheapest:
    """Finds the `count` cheapest minimal assignments that give a module a value."""

    def __init__(self, circuit: Circuit, price: Price, count: int, budget: Budget) -> None:
        self.circuit = circuit
        self.price = price
        self.count = count
        self.budget = budget
        self._found: dict[tuple[str, bool], list[Way]] = {}

    def ways(self, key: str, value: bool) -> list[Way]:
        if (key, value) not in self._found:
            self._found[key, value] = self._solve(key, value)
        return self._found[key, value]

    def _solve(self, key: str, value: bool) -> list[Way]:
        children = self.circuit.children[key]
        if not children:
            cost = self.price(key, value)
            return [] if cost is None else [(cost, (key, value))]
        if self.circuit.is_not(key):
            return self.ways(children[0], not value)
        parts = list(map(self.ways, children, repeat(value)))
        return self._choose(self.circuit.needed(key, value), parts)

    def together(self, parts: Iterable[list[Way]]) -> list[Way]:
        """The cheapest ways to take one from each part."""
        joined: list[Way] = [(0, [])]
        for part in parts:
            joined = self.first(self._join(joined, part))
        return joined

    def first(self, ways: list[Way]) -> list[Way]:
        self.budget.spend(_WAY_STEPS * len(ways))
        return sorted(ways, key=itemgetter(0))[: self.count]

    def _join(self, left: list[Way], right: list[Way]) -> list[Way]:
        # The pair of the i-th and the j-th is no cheaper than i * j others.
        return [
            (cost + more, [assignment, other])
            for rank, (cost, assignment) in enumerate(left, 1)
            for more, other in right[: self.count // rank]
        ]

    def _choose(self, need: int, parts: list[list[Way]]) -> list[Way]:
        parts = sorted(filter(None, parts), key=lambda part: part[0][0])
        if len(parts) <= need:
            return self.together(parts) if len(parts) == need else []
        # Only parts within `count` places of the cut can be swapped in or out.
        sure = max(0, need - self.count)
        swappable = parts[sure : need + self.count]
        by_number = {sure: self.together(parts[:sure])}
        for index, part in enumerate(swappable):
            fewest = need - (len(swappable) - index - 1)
            by_number = {
                n: self.first(by_number.get(n, []) + self._join(by_number.get(n - 1, []), part))
                for n in range(max(sure, fewest), min(need, sure + index + 1) + 1)
            }
        return by_number[need]


def assignment(way: Way) -> dict[str, bool]:
    values, stack = {}, [way[1]]
    while stack:
        item = stack.pop()
        if isinstance(item, list):
            stack.extend(item)
        else:
            values[item[0]] = item[1]
    return values
