"""The smallest assignments to unknown conditions that would make the decision yes."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing

import networkx as nx

from neurosym.core.abduction import Abduction
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.abduction import open_circuit
from neurosym.solvers.budget import Budget
from neurosym.solvers.cheapest import Cheapest, Way, assignment
from neurosym.solvers.circuit import Choice, Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Optimiser, Oracle

Clauses = Sequence[dict[str, bool]]


def explanations(
    graph: ConditionGraph, abduction: Abduction, count: int, budget: Budget
) -> list[dict[str, bool]]:
    """Up to `count` explanations, smallest first. A yes has the empty one, and a no has none."""
    if abduction.decision != "inquire":
        return [{}] if abduction.decision == "yes" else []
    order = {key: index for index, key in enumerate(graph.conditions)}
    ways = _Smallest(open_circuit(graph, abduction.values), count, budget).ways(graph.root, True)
    return [dict(sorted(assignment(way).items(), key=lambda item: order[item[0]])) for way in ways]


class _Smallest(Cheapest):
    """Extends the dynamic programme to any circuit: only children that bear on each other need MaxSAT."""

    def __init__(self, circuit: Circuit, count: int, budget: Budget) -> None:
        super().__init__(circuit, lambda key, value: 1, count, budget)
        self.order = {key: index for index, key in enumerate(circuit.children)}
        # Modules that constraints link share a bit. A node has the bits of all the modules under it.
        self.bits: dict[str, int] = {}
        linked: nx.utils.UnionFind[str] = nx.utils.UnionFind()
        for clause in circuit.constraints:
            linked.union(*clause)
        for key, children in circuit.children.items():
            self.bits[key] = 1 << self.order[linked[key]] if key in circuit.closed else 0
            for child in () if key in circuit.closed else children:
                self.bits[key] |= self.bits[child]
        self.clauses: defaultdict[int, list[dict[str, bool]]] = defaultdict(list)
        for clause in circuit.constraints:
            self.clauses[self.bits[next(iter(clause))]].append(clause)

    def _solve(self, key: str, value: bool) -> list[Way]:
        circuit = self.circuit
        if key in circuit.tied:
            return self._search([key], 1, value)
        if key in circuit.closed or circuit.is_not(key):
            return super()._solve(key, value)
        children, need = circuit.children[key], circuit.needed(key, value)
        clusters = self._clusters(children)
        if 1 < need < len(children) and len(clusters) < len(children):
            return self._search(children, need, value)
        parts = []
        for cluster in clusters:
            if len(cluster) == 1:
                parts.append(self.ways(cluster[0], value))
            else:
                parts.append(self._search(cluster, 1 if need == 1 else len(cluster), value))
        return self._choose(min(need, len(parts)), parts)

    def _clusters(self, children: list[str]) -> list[list[str]]:
        """Split children into groups that share no condition and no constraint."""
        clusters: dict[int, list[str]] = {}
        seen = 0
        for child in children:
            bits, members = self.bits[child], []
            for other in [other for other in clusters if other & bits] if bits & seen else ():
                bits |= other
                members += clusters.pop(other)
            clusters[bits] = [*members, child]
            seen |= bits
        return list(clusters.values())

    def _search(self, nodes: list[str], need: int, value: bool) -> list[Way]:
        """The ways to give `need` of these nodes a value. A module's value stands for all its own ways."""
        helpful = self.circuit.helpful(nodes, value)
        components = sorted({self.bits[key] for key, _ in helpful})
        clauses = [clause for bit in components for clause in self.clauses[bit]]
        useful = sorted(_useful(helpful, clauses), key=lambda choice: (self.order[choice[0]], not choice[1]))
        settle = {choice: Cheapest._solve(self, *choice) for choice in useful}

        def world(holds: bool) -> World:
            copy = World(self.circuit, Formula(), clauses)
            goal = copy.formula.at_least(need, [copy.literal(node, value) for node in nodes])
            copy.formula.add(goal if holds else -goal)
            return copy

        sizes = {choice: ways[0][0] for choice, ways in settle.items()}
        found: list[Way] = []
        with closing(_implicants(world(True), world(False), sizes, self.budget)) as implicants:
            for chosen in implicants:
                ways = self.together(settle[choice] for choice in chosen)
                found = self.first(found + ways)
                if len(found) == self.count and found[-1][0] <= ways[0][0]:
                    break
        return found


def _useful(helpful: set[Choice], constraints: Clauses) -> set[Choice]:
    """The module values that help the goal, or that can force such a value through the constraints."""
    containing = defaultdict(list)
    for clause in constraints:
        for choice in clause.items():
            containing[choice].append(clause)
    useful, stack = set(helpful), list(helpful)
    while stack:
        key, value = stack.pop()
        for clause in containing[key, value]:
            triggers = {(other, not held) for other, held in clause.items() if other != key} - useful
            useful |= triggers
            stack.extend(triggers)
    return useful


def _implicants(
    witness: World, failure: World, sizes: dict[Choice, int], budget: Budget
) -> Generator[list[Choice], None, None]:
    """Minimal choices that fit a `witness` and no `failure`, cheapest first: MaxSAT proposes, SAT refutes."""
    proposals = witness.formula
    picks: dict[Choice, int] = {}
    for key, value in sizes:
        # A free module that helps one way only is taken to go the other way unless it is picked. If all
        # are such, the witness is the worst case and no proposal is ever refuted.
        if key in witness.circuit.tied or (key, not value) in sizes:
            picks[key, value] = proposals.new()
            proposals.add(-picks[key, value], witness.literal(key, value))
        else:
            picks[key, value] = witness.literal(key, value)
    literals = {choice: failure.literal(*choice) for choice in sizes}
    one_way = [literals[key, value] for key, value in sizes if (key, not value) not in sizes]

    costs = {picks[choice]: size for choice, size in sizes.items()}
    with Optimiser(proposals, costs, budget) as optimiser, Oracle(failure.formula, budget) as oracle:
        while (model := optimiser.best()) is not None:
            chosen = [choice for choice, pick in picks.items() if pick in model]
            assumed = [literals[choice] for choice in chosen]
            oracle.prefer(one_way)
            if oracle.solve(assumed):
                world = _nearest_miss(oracle, assumed, one_way)
                ruled_out = [picks[choice] for choice in sizes if literals[choice] not in world]
            else:
                yield chosen
                ruled_out = [-picks[choice] for choice in chosen]
            if not ruled_out:
                return
            optimiser.add(*ruled_out)


def _nearest_miss(oracle: Oracle, assumed: list[int], helpful: list[int]) -> set[int]:
    """Grow the last model until nothing more that helps can hold. It then refutes the most proposals."""
    world = oracle.model()
    for literal in helpful:
        if literal not in world and oracle.solve([literal, *assumed, *(x for x in helpful if x in world)]):
            world = oracle.model()
    return world
