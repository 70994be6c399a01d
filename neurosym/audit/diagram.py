"""Reduced ordered binary decision diagrams (Bryant, 1986), for the checker alone.

Equal functions get equal numbers, so a formula is unsatisfiable exactly when it is FALSE.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

FALSE, TRUE = 0, 1
MAX_STEPS = 1_000_000


class TooLarge(Exception):
    pass


class Diagram:
    def __init__(self) -> None:
        # Each is a variable, the node for when it is false, and the node for when it is true.
        self._nodes: list[tuple[float, int, int]] = [(math.inf, FALSE, FALSE), (math.inf, TRUE, TRUE)]
        self._numbers: dict[tuple[float, int, int], int] = {}
        self._done: dict[tuple[int, int, int], int] = {}

    def variable(self, index: int) -> int:
        return self._node(index, FALSE, TRUE)

    def choose(self, test: int, then: int, otherwise: int) -> int:
        """If, then, else: every other operation is made of it."""
        if test in (FALSE, TRUE) or then == otherwise:
            return then if test == TRUE else otherwise
        if (then, otherwise) == (TRUE, FALSE):
            return test
        key = (test, then, otherwise)
        if key not in self._done:
            if len(self._done) > MAX_STEPS:
                raise TooLarge
            top = min(self._nodes[node][0] for node in key)
            (a, x), (b, y), (c, z) = (self._nodes[n][1:] if self._nodes[n][0] == top else (n, n) for n in key)
            self._done[key] = self._node(top, self.choose(a, b, c), self.choose(x, y, z))
        return self._done[key]

    def negate(self, node: int) -> int:
        return self.choose(node, FALSE, TRUE)

    def at_least(self, k: int, nodes: Sequence[int]) -> int:
        if not 0 < k <= len(nodes):
            return TRUE if k <= 0 else FALSE
        # enough[j] is "at least j of the nodes so far". Only the counts that can still reach k are kept up.
        enough = [TRUE] + [FALSE] * k
        for seen, node in enumerate(sorted(nodes, key=lambda n: -self._nodes[n][0]), 1):
            for j in range(min(k, seen), max(0, k - 1 - len(nodes) + seen), -1):
                enough[j] = self.choose(node, enough[j - 1], enough[j])
        return enough[k]

    def all(self, nodes: Iterable[int]) -> int:
        nodes = list(nodes)
        return self.at_least(len(nodes), nodes)

    def exists(self, indexes: Collection[int], node: int) -> int:
        """True wherever some values of these variables make `node` true."""
        last, found = max(indexes), {}

        def visit(node: int) -> int:
            top, low, high = self._nodes[node]
            if top <= last and node not in found:
                low, high = visit(low), visit(high)
                found[node] = self.choose(low, TRUE, high) if top in indexes else self._node(top, low, high)
            return found.get(node, node)

        return visit(node)

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """Forget the nodes made inside, so that many queries take no more memory than one."""
        size, steps = len(self._nodes), len(self._done)
        yield
        while len(self._nodes) > size:
            del self._numbers[self._nodes.pop()]
        while len(self._done) > steps:
            self._done.popitem()

    def _node(self, top: float, low: int, high: int) -> int:
        if low == high:
            return low
        if (key := (top, low, high)) not in self._numbers:
            self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
        return self._numbers[key]
