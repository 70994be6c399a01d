"""The cheapest edits to a graph's states and types that give a wanted decision, by weighted MaxSAT."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import networkx as nx

from neurosym.core.abduction import Edits, Prices, Verdict
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.budget import Budget
from neurosym.solvers.encoding import TRUE, Formula
from neurosym.solvers.oracle import Optimiser

# Literals for "surely holds" and "may hold". In a world they are the same.
Bounds = tuple[int, int]

_ATTEMPT_STEPS = 100_000


def repair(
    graph: ConditionGraph,
    prices: Prices,
    wanted: Verdict,
    ceiling: float,
    accept: Callable[[Edits], bool],
    budget: Budget,
) -> Edits | None:
    """The cheapest edits under `ceiling` that give the decision and that `accept` confirms, if any.

    A yes or no must rise through the edited tree: edits that would give one only by cases are not found.
    """
    encoding = _Editable(graph, prices)
    formula = encoding.formula
    if wanted == "inquire":
        formula.add(encoding.goal(encoding.world())[0])
        formula.add(-encoding.goal(encoding.world())[0])
    else:
        encoding.world()
        surely, maybe = encoding.goal(encoding.knowledge())
        formula.add(surely if wanted == "yes" else -maybe)

    with Optimiser(formula, encoding.costs, budget) as optimiser:
        while encoding.costs and (model := optimiser.best()) is not None:
            edits = encoding.edits(model)
            if prices.total(edits) >= ceiling:
                break
            if accept(edits):
                return edits
            budget.spend(_ATTEMPT_STEPS)
            optimiser.add(*[-literal if literal in model else literal for literal in encoding.costs])
    return None


def restructure(graph: ConditionGraph, edits: Edits) -> ConditionGraph:
    """The graph with its groups turned and its conditions left out. A `not` goes with its condition."""
    gone = set(edits.dropped)
    changed = {}
    for key, vertex in graph.vertices.items():
        kept = tuple(child for child in vertex.children if child not in gone)
        if vertex.kind == "not" and not kept:
            gone.add(key)
        elif key in edits.turned or kept != vertex.children:
            kind = vertex.kind if key not in edits.turned else "any" if vertex.kind == "all" else "all"
            changed[key] = replace(vertex, kind=kind, children=kept)
    return graph.edited(changed)


class _Editable:
    """A graph in which each priced edit is a variable."""

    def __init__(self, graph: ConditionGraph, prices: Prices) -> None:
        self.graph = graph
        self.formula = formula = Formula()
        self.costs: dict[int, int] = {}
        self.turned = {key: self._priced(cost) for key, cost in prices.turned.items()}
        self.dropped = {key: self._priced(cost) for key, cost in prices.dropped.items()}
        self.moves = {
            key: {value: self._priced(cost) for value, cost in costs.items()}
            for key, costs in prices.values.items()
        }
        self.has: dict[tuple[str, bool | None], int] = {}
        for key in graph.conditions:
            moves = self.moves.get(key, {})
            formula.at_most_one(list(moves.values()))
            self.has |= {(key, value): moves.get(value, -TRUE) for value in (True, False)}
            self.has[key, graph.values.get(key)] = -formula.any(list(moves.values()))

        self.gone: dict[str, int] = {}
        for key, vertex in graph.vertices.items():
            if vertex.kind == "not":
                self.gone[key] = self.gone[vertex.children[0]]
                continue
            self.gone[key] = self.dropped.get(key, -TRUE)
            left = [-self.gone[child] for child in vertex.children]
            if any(literal != TRUE for literal in left):
                fewest = min(max(vertex.threshold, 1), len(left)) if vertex.kind == "at_least" else 1
                formula.add(formula.at_least(fewest, left))
        formula.add(-self.gone[graph.root])

    def _priced(self, cost: int) -> int:
        literal = self.formula.new()
        self.costs[literal] = cost
        return literal

    def world(self) -> dict[str, Bounds]:
        """A world that fits the edited states and the constraints."""
        literals = {key: self.formula.new() for key in self.graph.conditions}
        for key, literal in literals.items():
            self.formula.add(-self.has[key, True], literal)
            self.formula.add(-self.has[key, False], -literal)
        for clause in self.graph.constraints:
            self.formula.add(*[literals[key] if value else -literals[key] for key, value in clause.items()])
        return {key: (literal, literal) for key, literal in literals.items()}

    def knowledge(self) -> dict[str, Bounds]:
        """What the edited states say of each condition, directly or through the constraints."""
        reasons = {choice: [literal] for choice, literal in self.has.items()}
        implies: nx.DiGraph = nx.DiGraph()
        for clause in self.graph.constraints:
            for choice in clause.items():
                others = [(key, not value) for key, value in clause.items() if key != choice[0]]
                if len(others) == 1:
                    implies.add_edge(others[0], choice)
                else:
                    reasons[choice].append(self.formula.all([self.has[other] for other in others]))
        known = {choice: self.formula.any(literals) for choice, literals in reasons.items()}
        # Choices that imply each other are merged, so that none can be its own reason.
        merged = nx.condensation(implies)
        for group in nx.topological_sort(merged):
            members = sorted(merged.nodes[group]["members"])
            sources = [*members, *(other for member in members for other in implies.predecessors(member))]
            known |= dict.fromkeys(members, self.formula.any([known[source] for source in sources]))
        return {key: (known[key, True], -known[key, False]) for key in self.graph.conditions}

    def goal(self, conditions: Mapping[str, Bounds]) -> Bounds:
        bounds = dict(conditions)
        for key, vertex in self.graph.vertices.items():
            if vertex.children:
                surely, maybe = ([bounds[child][side] for child in vertex.children] for side in (0, 1))
                if vertex.kind == "not":
                    bounds[key] = (-maybe[0], -surely[0])
                else:
                    low = self._group(key, surely)
                    bounds[key] = (low, low if surely == maybe else self._group(key, maybe))
        return bounds[self.graph.root]

    def _group(self, key: str, inputs: list[int]) -> int:
        formula, vertex = self.formula, self.graph.vertices[key]
        pairs = list(zip(inputs, (self.gone[child] for child in vertex.children), strict=True))
        counted = [formula.all([literal, -gone]) for literal, gone in pairs]
        if vertex.kind == "at_least":
            return formula.at_least(vertex.threshold, counted)
        every = formula.all([formula.any(pair) for pair in pairs])
        turned = self.turned.get(key, -TRUE)
        is_any = turned if vertex.kind == "all" else -turned
        # No group is empty, so when every child holds, some child does.
        return formula.any([every, formula.all([is_any, formula.any(counted)])])

    def edits(self, model: set[int]) -> Edits:
        return Edits(
            {key: value for key, moves in self.moves.items() for value, x in moves.items() if x in model},
            tuple(key for key, literal in self.turned.items() if literal in model),
            tuple(key for key, literal in self.dropped.items() if literal in model),
        )
