"""Restate all that is known as clauses over the conditions of the printed tree."""

from collections import defaultdict
from collections.abc import Sequence

from neurosym.core.graph import Clause, ConditionGraph
from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import TRUE, Formula, World

_RESOLVENT_STEPS = 20


def project(graph: ConditionGraph, keep: Sequence[str], budget: Budget) -> list[Clause]:
    """Clauses over `keep` that allow just what the constraints, definitions and other values allow."""
    kept = set(keep)
    outside = {key: value for key, value in graph.values.items() if key not in kept}
    definitions = [key for key in keep if key not in graph.conditions]
    if not definitions and not outside and all(key in kept for clause in graph.constraints for key in clause):
        return list(graph.constraints)

    formula = Formula()
    world = World(Circuit(graph, outside, tied=keep), formula)
    names = {}
    for key in keep:
        if key in graph.conditions:
            names[world.literal(key)] = key
        else:
            names[variable := formula.new()] = key
            formula.equate(variable, world.literal(key))

    clauses = _Clauses(budget)
    for clause in formula.plain_clauses():
        if TRUE not in clause:
            clauses.add(frozenset(clause) - {-TRUE})
    hidden = {abs(literal) for literal in clauses.containing} - names.keys()
    while hidden:
        budget.spend(len(hidden))
        variable = min(hidden, key=clauses.growth)
        hidden.remove(variable)
        clauses.eliminate(variable)
    order = {variable: index for index, variable in enumerate(names)}
    rows = sorted(sorted((order[abs(x)], x) for x in clause) for clause in clauses.all())
    return [{names[abs(x)]: x > 0 for _, x in row} for row in rows]


class _Clauses:
    """A clause set for Davis-Putnam elimination, in which no clause contains another."""

    def __init__(self, budget: Budget) -> None:
        self.containing: defaultdict[int, set[frozenset[int]]] = defaultdict(set)
        self.budget = budget

    def all(self) -> set[frozenset[int]]:
        return set().union(*self.containing.values())

    def growth(self, variable: int) -> int:
        positive, negative = len(self.containing[variable]), len(self.containing[-variable])
        return positive * negative - positive - negative

    def add(self, clause: frozenset[int]) -> None:
        self.budget.spend(_RESOLVENT_STEPS)
        if not clause or any(-literal in clause for literal in clause):
            return
        neighbours = sorted((self.containing[literal] for literal in clause), key=len)
        if clause in neighbours[0]:
            return
        self.budget.spend(sum(map(len, neighbours)))
        if any(other <= clause for others in neighbours for other in others):
            return
        for weaker in [other for other in neighbours[0] if clause < other]:
            self._remove(weaker)
        for others in neighbours:
            others.add(clause)

    def eliminate(self, variable: int) -> None:
        positive, negative = list(self.containing[variable]), list(self.containing[-variable])
        for clause in positive + negative:
            self._remove(clause)
        for first in positive:
            for second in negative:
                self.add((first | second) - {variable, -variable})

    def _remove(self, clause: frozenset[int]) -> None:
        for literal in clause:
            self.containing[literal].remove(clause)
