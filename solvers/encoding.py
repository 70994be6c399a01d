"""Circuits as clauses."""

from collections.abc import Sequence

from pysat.card import CardEnc, EncType

from neurosym.core.graph import Clause
from neurosym.solvers.circuit import Circuit

TRUE = 1
# A totalizer gives the solver counts to reason with, but its size is inputs times threshold. Past this
# the solver's own cardinality constraints are used.
MAX_TOTALIZER = 10_000
# The solver rescans a clause as its literals fall, so a long one takes quadratic time.
_MAX_FAN_IN = 32


class Formula:
    """Clauses and cardinality constraints. Each gate returns a literal that is equivalent to it."""

    def __init__(self) -> None:
        self.top = TRUE
        self.clauses: list[list[int]] = [[TRUE]]
        # (guard, literals, k): when the guard holds, at least k of the literals do.
        self.bounds: list[tuple[int, list[int], int]] = []

    def new(self) -> int:
        self.top += 1
        return self.top

    def add(self, *literals: int) -> None:
        self.clauses.append(list(literals) or [-TRUE])

    def equate(self, first: int, second: int, unless: int = -TRUE) -> None:
        self.add(unless, -first, second)
        self.add(unless, first, -second)

    def any(self, literals: Sequence[int]) -> int:
        literals = [literal for literal in literals if literal != -TRUE]
        if TRUE in literals:
            return TRUE
        if len(literals) < 2:
            return literals[0] if literals else -TRUE
        if len(literals) > _MAX_FAN_IN:
            starts = range(0, len(literals), _MAX_FAN_IN)
            return self.any([self.any(literals[start : start + _MAX_FAN_IN]) for start in starts])
        gate = self.new()
        self.add(-gate, *literals)
        self.clauses.extend([gate, -literal] for literal in literals)
        return gate

    def all(self, literals: Sequence[int]) -> int:
        return -self.any([-literal for literal in literals])

    def at_least(self, k: int, literals: Sequence[int]) -> int:
        count = len(literals)
        if k <= 0 or k > count:
            return TRUE if k <= 0 else -TRUE
        if k == 1:
            return self.any(literals)
        opposite = [-literal for literal in literals]
        if count - k + 1 < k:
            return -self.at_least(count - k + 1, opposite)
        if count * k <= MAX_TOTALIZER:
            return self._count(literals, k)[k - 1]
        gate = self.new()
        self.bounds += [(gate, list(literals), k), (-gate, opposite, count - k + 1)]
        return gate

    def at_most_one(self, literals: Sequence[int]) -> None:
        earlier = -TRUE
        for literal in literals:
            self.add(-earlier, -literal)
            earlier = self.any([earlier, literal])

    def _count(self, literals: Sequence[int], cap: int) -> list[int]:
        """A totalizer in both directions, which PySAT lacks: output i holds when over i inputs do."""
        if len(literals) == 1:
            return list(literals)
        half = len(literals) // 2
        left = [TRUE, *self._count(literals[:half], cap), -TRUE]
        right = [TRUE, *self._count(literals[half:], cap), -TRUE]
        outputs = [self.new() for _ in range(min(len(literals), cap))]
        for i in range(len(left) - 1):
            for j in range(len(right) - 1):
                if 0 < i + j <= len(outputs):
                    self.add(-left[i], -right[j], outputs[i + j - 1])
                if i + j < len(outputs):
                    self.add(left[i + 1], right[j + 1], -outputs[i + j])
        return outputs

    def native_bounds(self) -> list[tuple[list[int], int]]:
        """As "at most" constraints. The guard is repeated, so that it takes up k places when it holds."""
        return [([guard] * k + [-x for x in literals], len(literals)) for guard, literals, k in self.bounds]

    def plain_clauses(self) -> list[list[int]]:
        """The formula as clauses alone."""
        for guard, literals, k in self.bounds:
            bound = CardEnc.atleast(literals, k, top_id=self.top, encoding=EncType.kmtotalizer)
            self.top = max(self.top, bound.nv)
            self.clauses.extend([-guard, *clause] for clause in bound.clauses)
        self.bounds = []
        return self.clauses


class World:
    """One copy of a circuit and its constraints in a formula. Nodes are encoded when first asked for."""

    def __init__(
        self, circuit: Circuit, formula: Formula, constraints: Sequence[Clause] | None = None
    ) -> None:
        self.circuit = circuit
        self.formula = formula
        self.literals: dict[str, int] = {}
        for clause in circuit.constraints if constraints is None else constraints:
            formula.add(*[self.literal(key, value) for key, value in clause.items()])

    def literal(self, key: str, value: bool = True) -> int:
        if key not in self.literals:
            self.literals[key] = self._encode(key)
        return self.literals[key] if value else -self.literals[key]

    def _encode(self, key: str) -> int:
        circuit = self.circuit
        if key in circuit.values:
            return TRUE if circuit.values[key] else -TRUE
        if key in circuit.closed or key not in circuit.children:
            return self.formula.new()
        inputs = list(map(self.literal, circuit.children[key]))
        return -inputs[0] if circuit.is_not(key) else self.formula.at_least(circuit.need[key], inputs)
