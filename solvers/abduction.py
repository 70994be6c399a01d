"""The decision, every forced value, and the exact set of conditions to check."""

import random
from collections.abc import Callable, Hashable, Mapping

from neurosym.core.abduction import Abduction
from neurosym.core.errors import InputError
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Oracle

# What is learnt about one variable is long and of no use for the next, and it slows every later call.
_CALLS_PER_SOLVER = 200


def abduce(graph: ConditionGraph, budget: Budget) -> Abduction:
    """Solve a graph whose values and constraints are consistent and name its own conditions only."""
    values = forced_values(graph, graph.values, budget)
    if values[graph.root] is not None:
        return Abduction("yes" if values[graph.root] else "no", values, ())
    circuit = open_circuit(graph, values)
    # Constraints can tie variables so that none changes alone. Then all that the goal rests on is asked.
    found = _pivotal(circuit, graph.variable, budget) or [
        key for key, _ in circuit.helpful([graph.root], True)
    ]
    variables = {graph.variable(key) for module in found for key in circuit.leaves(module)}
    to_check = [key for key in graph.conditions if values[key] is None and graph.variable(key) in variables]
    return Abduction("inquire", values, tuple(to_check))


def decisive(graph: ConditionGraph, abduction: Abduction, budget: Budget) -> set[str]:
    """The conditions that can turn an open goal with no other changing, not even one on their quantity."""
    circuit = open_circuit(graph, abduction.values)
    return {key for module in _pivotal(circuit, str, budget) for key in circuit.leaves(module)}


def open_circuit(graph: ConditionGraph, values: Mapping[str, bool | None]) -> Circuit:
    """The nodes that can still go either way, given all the forced values."""
    forced = {key: value for key, value in values.items() if value is not None}
    return Circuit(graph, known_conditions(graph, values), proved=forced)


def known_conditions(graph: ConditionGraph, values: Mapping[str, bool | None]) -> dict[str, bool]:
    return {key: value for key in graph.conditions if (value := values[key]) is not None}


def forced_values(graph: ConditionGraph, known: Mapping[str, bool], budget: Budget) -> dict[str, bool | None]:
    """For each node, the value that it has in every possible world, or None."""
    circuit = Circuit(graph, known)
    values = {key: circuit.values.get(key) for key in graph.vertices}
    doubtful = [key for key in circuit.children if key not in circuit.closed or key in circuit.tied]
    if not doubtful and not circuit.constraints:
        return values

    formula = Formula()
    world = World(circuit, formula)
    literals = {key: world.literal(key) for key in doubtful}
    inputs = [literal for key, literal in world.literals.items() if key in circuit.closed]
    chance = random.Random(0)
    with Oracle(formula, budget) as oracle:
        if not oracle.solve():
            raise InputError("The constraints contradict each other.")
        constant = oracle.model() & {sign * literal for literal in literals.values() for sign in (1, -1)}
        scatter = True
        for literal in literals.values():
            held = literal if literal in constant else -literal
            if held not in constant:
                continue
            # A model far from the last one clears many nodes at once, until only stubborn ones are left.
            if scatter:
                oracle.prefer([x if chance.random() < 0.5 else -x for x in inputs])
            if oracle.solve([-held]):
                before = len(constant)
                constant &= oracle.model()
                scatter = before - len(constant) > 1 or chance.random() < 0.1
            else:
                oracle.add(held)
                scatter = False
    for key, literal in literals.items():
        if literal in constant or -literal in constant:
            values[key] = literal in constant
    return values


def _pivotal(circuit: Circuit, variable: Callable[[str], Hashable], budget: Budget) -> list[str]:
    """The modules for which two worlds, differing only in that variable, disagree on the goal."""
    if circuit.independent:
        return [circuit.root]
    formula = Formula()
    first, second = World(circuit, formula), World(circuit, formula)
    formula.add(first.literal(circuit.root))
    formula.add(second.literal(circuit.root, False))

    # For each node, literals that allow it to hold in the first world only, and in the second only.
    moves: dict[str, list[int]] = {}
    selectors: dict[Hashable, int] = {}
    # Unconstrained modules with the same parents are interchangeable, so one call answers for them all.
    alike: dict[Hashable, tuple[int, list[str]]] = {}
    for key, children in circuit.children.items():
        if key not in first.literals:
            continue
        here, there = first.literal(key), second.literal(key)
        if key in circuit.closed:
            name = variable(key) if key in circuit.tied else key
            if name not in selectors:
                selectors[name] = formula.new()
            moves[key] = [formula.all([selectors[name], sign * here, -sign * there]) for sign in (1, -1)]
            kind = selectors[name] if key in circuit.tied else tuple(circuit.parents[key])
            alike.setdefault(kind, (selectors[name], []))[1].append(key)
        elif circuit.is_not(key):
            moves[key] = moves[children[0]][::-1]
        else:
            # Redundant, but the solver could take for ever to find that a count moves only with its inputs.
            moves[key] = [formula.any([moves[child][way] for child in children]) for way in (0, 1)]
        formula.add(-here, there, moves[key][0])
        formula.add(here, -there, moves[key][1])
    formula.at_most_one(list(selectors.values()))

    found: list[str] = []
    last_model: list[int] = []
    queries = list(alike.values())
    for start in range(0, len(queries), _CALLS_PER_SOLVER):
        with Oracle(formula, budget) as oracle:
            oracle.prefer(last_model)
            kept = False
            for selector, keys in queries[start : start + _CALLS_PER_SOLVER]:
                if oracle.solve([selector]):
                    found += keys
                    if not kept:
                        last_model, kept = list(oracle.model()), True
    return found
