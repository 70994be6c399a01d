"""Proofs by cases, for groups whose value does not rise from their children's."""

from collections import Counter
from collections.abc import Iterator, Mapping

from neurosym.core.abduction import Abduction
from neurosym.core.answer import ProofCase, ProofStep
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.abduction import known_conditions
from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.encoding import Formula, World
from neurosym.solvers.oracle import Oracle

_NODE_STEPS = 30
# Enough to stop a proof long before it is too long to read or to recurse through.
_CASE_STEPS = 10_000
_SPLIT_STEPS = 2_000


def proof(graph: ConditionGraph, abduction: Abduction, budget: Budget) -> list[ProofStep]:
    """The steps that the decision rests on. Each may use the values that earlier ones proved."""
    values = abduction.values
    known = known_conditions(graph, values)
    if values[graph.root] is None or graph.evaluate(known)[graph.root] is not None:
        return []
    paths = _gaps(graph, values)
    circuit = Circuit(graph, known)
    formula = Formula()
    world = World(circuit, formula)
    constrained = {key: world.literal(key) for key in graph.conditions if key in circuit.tied}

    def cases(group: str, inside: list[str], suppose: dict[str, bool]) -> Iterator[ProofCase]:
        budget.spend(_CASE_STEPS + _SPLIT_STEPS * len(suppose) + _NODE_STEPS * len(inside))
        assumed = [world.literal(key, value) for key, value in suppose.items() if key in constrained]
        then = {
            key: value
            for key in inside
            if assumed and key in constrained and key not in suppose
            for value in (True, False)
            if not oracle.solve([*assumed, world.literal(key, not value)])
        }
        here: dict[str, bool | None] = {**suppose, **then}
        for key in inside:
            if key != group and values[key] is not None:
                here[key] = values[key]
            elif graph.vertices[key].children:
                here[key] = graph.vertices[key].rise(here)
        if here[group] is not None:
            yield ProofCase(suppose, then)
            return
        split = _split(graph, group, inside, here, circuit.tied)
        for value in (True, False):
            yield from cases(group, inside, {**suppose, split: value})

    order = {key: index for index, key in enumerate(graph.vertices)}
    steps = []
    with Oracle(formula, budget) as oracle:
        for group in sorted(paths, key=order.__getitem__):
            inside = sorted(graph.below([group]), key=order.__getitem__)
            steps.append(ProofStep(paths[group], bool(values[group]), tuple(cases(group, inside, {}))))
    return steps


def _gaps(graph: ConditionGraph, values: Mapping[str, bool | None]) -> dict[str, tuple[int, ...]]:
    """The groups under the root whose forced value is needed and does not rise, each with a path to it."""
    gaps = {}
    paths: dict[str, tuple[int, ...]] = {graph.root: ()}
    plain = graph.evaluate(known_conditions(graph, values))
    for key, vertex in reversed(graph.vertices.items()):
        if key not in paths or plain[key] is not None:
            continue
        rises = vertex.children and vertex.rise(values) is not None
        if values[key] is not None and not rises:
            gaps[key] = paths[key]
        for index, child in enumerate(vertex.children):
            if not rises or vertex.kind == "not" or values[child] == values[key]:
                paths.setdefault(child, (*paths[key], index))
    return gaps


def _split(
    graph: ConditionGraph, group: str, inside: list[str], here: Mapping[str, bool | None], tied: set[str]
) -> str:
    """The open condition to split on: one that pulls both ways or is constrained, and is used most."""
    uses: Counter[tuple[str, bool]] = Counter({(group, True): 1})
    for key in reversed(inside):
        vertex = graph.vertices[key]
        if here.get(key) is None:
            for child in vertex.children:
                for sign in (True, False):
                    uses[child, sign != (vertex.kind == "not")] += uses[key, sign]
    return max(
        (key for key in inside if key in graph.conditions and here.get(key) is None),
        key=lambda key: (
            min(uses[key, True], uses[key, False]),
            key in tied and uses[key, True] + uses[key, False],
        ),
    )
