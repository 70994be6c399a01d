"""Which values a decision rests on, and the fewest changes that would turn it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from neurosym.core.graph import ConditionGraph
from neurosym.solvers.budget import Budget
from neurosym.solvers.cheapest import Cheapest, assignment
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Optimiser, Oracle


def sufficient(
    graph: ConditionGraph,
    offered: Mapping[str, bool],
    goal: bool,
    budget: Budget,
    fixed: Mapping[str, bool] | None = None,
) -> dict[str, bool]:
    """A minimal part of the conditions' values `offered` that gives the goal a value, as all of them do."""
    circuit = Circuit(graph, fixed or {})
    if graph.root in circuit.values:
        return {}
    cheapest = Cheapest(circuit, lambda key, value: 1 if offered.get(key) == value else None, 1, budget)
    if circuit.independent:
        ways = cheapest.ways(graph.root, goal)
    else:
        formula = Formula()
        world = World(circuit, formula)
        formula.add(world.literal(graph.root, not goal))
        settled = {
            world.literal(key, value): way
            for key in circuit.children
            if key in circuit.closed and key in world.literals
            for value in (True, False)
            for way in cheapest.ways(key, value)
        }
        with Oracle(formula, budget) as oracle:
            ways = [settled[literal] for literal in oracle.minimal_core(settled)]
    needed = {key for way in ways for key in assignment(way)}
    return {key: offered[key] for key in graph.conditions if key in needed}


def what_if(
    graph: ConditionGraph, facts: Sequence[Sequence[str]], goal: bool, budget: Budget
) -> tuple[dict[str, bool], dict[str, bool]] | None:
    """Give the goal a value by changing the fewest facts, each of which is some keys of `graph.values`.

    Returns the values that change and the unknown conditions that must then go a certain way, or None
    if the goal cannot have that value.
    """
    known = graph.values
    uses = Counter(key for fact in facts for key in fact)
    joint = [
        fact for fact in facts if len(fact) > 1 or any(uses[k] > 1 or k not in graph.conditions for k in fact)
    ]
    circuit = Circuit(graph, {}, tied=(key for fact in joint for key in fact))
    in_joint = {key for fact in joint for key in fact}
    # One fact outweighs any number of the values inside facts, which only break ties.
    fact_cost = len(in_joint) + 1

    def price(key: str, value: bool) -> int:
        return fact_cost if key not in in_joint and known.get(key, value) != value else 0

    cheapest = Cheapest(circuit, price, 1, budget)
    if circuit.independent and not circuit.tied:
        new = assignment(cheapest.ways(graph.root, goal)[0])
    else:
        formula = Formula()
        world = World(circuit, formula)
        formula.add(world.literal(graph.root, goal))
        costs: Counter[int] = Counter()
        for fact in joint:
            changed = [world.literal(key, not known[key]) for key in fact]
            costs[formula.any(changed)] += fact_cost
            costs.update(changed)
        modules = [key for key in world.literals if key in circuit.closed]
        for key in modules:
            for value in (True, False):
                costs[world.literal(key, value)] += cheapest.ways(key, value)[0][0]
        with Optimiser(formula, costs, budget) as optimiser:
            model = optimiser.best()
        if model is None:
            return None
        new = {key: world.literal(key) in model for key in in_joint}
        for key in modules:
            new |= assignment(cheapest.ways(key, world.literal(key) in model)[0])

    change = {key: new[key] for key, value in known.items() if new.get(key, value) != value}
    unknown = {key: value for key, value in new.items() if key not in known}
    return change, sufficient(graph, unknown, goal, budget, fixed={**known, **change})
