"""The probability of a decision, from the probabilities of the states and types that it rests on."""

import math
from collections.abc import Mapping, Sequence

from neurosym.core.abduction import Verdict
from neurosym.core.graph import ConditionGraph, Vertex
from neurosym.core.reading import State
from neurosym.decode import Decoding, probability

# The probabilities that a node is known to hold, and known not to.
Chances = tuple[float, float]


def decision_probability(decoding: Decoding, values: Mapping[str, bool | None], decision: Verdict) -> float:
    """Three-valued evaluation over probabilities, taking each use of a condition as independent.

    `values` is what the solver found to be forced. Where that is more than rises through the tree, it is
    as sure as the states that it follows from.
    """
    graph, states = decoding.graph, decoding.states
    sure = {key: probability(s, s.value) for key, s in states.items() if s.value is not None}
    support = _support(decoding, sure)
    chances: dict[str, Chances] = {}
    for key, vertex in graph.vertices.items():
        state, forced = states.get(key, State()), values[key]
        if state.basis == "fact" or (not vertex.children and (forced is None or key in sure)):
            chances[key] = (state.entailed, state.contradicted)
        elif not vertex.children:
            chances[key] = _towards(bool(forced), support.get(key, 1.0))
        elif forced is not None and vertex.rise(values) is None:
            chances[key] = _towards(forced, math.prod(sorted(sure.get(k, 1.0) for k in graph.below([key]))))
        else:
            chances[key] = _group(graph, vertex, chances)
    yes, no = chances[graph.root]
    return min(1.0, max(0.0, {"yes": yes, "no": no, "inquire": 1 - yes - no}[decision]))


def _support(decoding: Decoding, sure: Mapping[str, float]) -> dict[str, float]:
    """For each constrained id, the least sure state that shares a constraint with it."""
    support: dict[str, float] = {}
    for clause in (*decoding.whole.constraints, *decoding.graph.constraints):
        weakest = min((sure.get(key, 1.0) for key in clause), default=1.0)
        for key in clause:
            support[key] = min(support.get(key, 1.0), weakest)
    return support


def _towards(value: bool, chance: float) -> Chances:
    return (chance, 0.0) if value else (0.0, chance)


def _group(graph: ConditionGraph, vertex: Vertex, chances: Mapping[str, Chances]) -> Chances:
    if vertex.kind == "not":
        holds, fails = chances[vertex.children[0]]
        return fails, holds
    count = len(vertex.children)
    items = [(*chances[child], _doubt(graph, child) if count > 1 else 0.0) for child in vertex.children]
    # Something that is no condition at all is met as far as `all` goes, and is no help to the others.
    every = (
        math.prod(doubt + (1 - doubt) * holds for holds, _, doubt in items),
        1 - math.prod(1 - (1 - doubt) * fails for _, fails, doubt in items),
    )
    k = vertex.threshold if vertex.kind == "at_least" else 1
    enough = (
        _at_least(k, [(1 - doubt) * holds for holds, _, doubt in items]),
        1 - _at_least(k, [(1 - doubt) * (1 - fails) for _, fails, doubt in items]),
    )
    if vertex.kind == "at_least":
        return enough
    is_all = 1 - vertex.source.doubt if vertex.kind == "all" else vertex.source.doubt
    return is_all * every[0] + (1 - is_all) * enough[0], is_all * every[1] + (1 - is_all) * enough[1]


def _doubt(graph: ConditionGraph, key: str) -> float:
    while graph.vertices[key].kind == "not":
        key = graph.vertices[key].children[0]
    return graph.conditions[key].doubt if key in graph.conditions else 0.0


def _at_least(k: int, chances: Sequence[float]) -> float:
    """The probability that at least k of these independent events happen."""
    k -= sum(chance >= 1 for chance in chances)
    if k <= 0:
        return 1.0
    exactly = [1.0] + [0.0] * (k - 1)
    for chance in chances:
        if 0 < chance < 1:
            exactly = [a * (1 - chance) + b * chance for a, b in zip(exactly, [0.0, *exactly], strict=False)]
    return 1 - sum(exactly)
