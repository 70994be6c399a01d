"""Which facts clash, and which guesses and assumptions can stand beside them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from neurosym.core.errors import InputError
from neurosym.core.graph import ConditionGraph, Fact
from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Optimiser, Oracle


def clash(graph: ConditionGraph, facts: Sequence[Fact], budget: Budget) -> list[Fact]:
    """A minimal set of facts that cannot all be true, or nothing if they can."""
    given = {item for fact in facts for item in fact.values.items()}
    keys = {key for key, _ in given}
    if len(keys) == len(given) and _unrelated(graph, keys):
        return []
    formula = Formula()
    world = World(Circuit(graph, {}, tied=keys), formula)
    selectors = {formula.new(): fact for fact in facts}
    for selector, fact in selectors.items():
        for key, value in fact.values.items():
            formula.add(-selector, world.literal(key, value))
    with Oracle(formula, budget) as oracle:
        if oracle.solve(list(selectors)):
            return []
        core = oracle.minimal_core(selectors)
    if not core:
        raise InputError("The constraints contradict each other.")
    return [selectors[selector] for selector in core]


def overruled(
    graph: ConditionGraph, guesses: Mapping[str, bool], weights: Mapping[str, int], budget: Budget
) -> list[str]:
    """The lightest set of guesses to give up so that the rest fit the graph's values and constraints."""
    if not guesses or _unrelated(graph, [*guesses, *graph.values]):
        return []
    formula = Formula()
    world = World(Circuit(graph, graph.values, tied=guesses), formula)
    wrong = {key: world.literal(key, not value) for key, value in guesses.items()}
    costs: Counter[int] = Counter()
    for key, literal in wrong.items():
        costs[literal] += weights[key]
    with Optimiser(formula, costs, budget) as optimiser:
        model = optimiser.best()
    if model is None:
        raise InputError("The constraints contradict each other.")
    return [key for key, literal in wrong.items() if literal in model]


def deniable(graph: ConditionGraph, keys: Sequence[str], budget: Budget) -> list[str]:
    """Take each of these unknown conditions in turn to be false, where that stays consistent."""
    if _unrelated(graph, graph.values):
        return list(keys)
    formula = Formula()
    world = World(Circuit(graph, graph.values, tied=keys), formula)
    denials = {key: world.literal(key, False) for key in keys}
    denied = []
    with Oracle(formula, budget) as oracle:
        for key, literal in denials.items():
            if oracle.solve([literal]):
                oracle.add(literal)
                denied.append(key)
    return denied


def _unrelated(graph: ConditionGraph, keys: Iterable[str]) -> bool:
    return not graph.constraints and all(key in graph.conditions or key not in graph.vertices for key in keys)
