"""Which question to ask next, so that the goal is settled in the fewest expected turns."""

from collections.abc import Collection, Hashable, Mapping

from neurosym.core.abduction import Abduction
from neurosym.core.graph import ConditionGraph
from neurosym.solvers.abduction import decisive, open_circuit
from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit
from neurosym.solvers.estimates import most_promising
from neurosym.solvers.strategy import best_question

_ALWAYS_SEARCHED = 6


def next_question(
    graph: ConditionGraph,
    abduction: Abduction,
    chances: Mapping[str, float],
    budget: Budget,
    *,
    skipped: Collection[str] = (),
    by_value: Collection[str] = (),
) -> tuple[str, ...]:
    """The conditions that the next question settles, or none if nothing that can be asked is left.

    `chances` gives each condition to check its probability of being true, strictly between 0 and 1. Those in
    `skipped` cannot be asked. For a quantity in `by_value`, one question settles all its limits.
    """
    askable = [key for key in abduction.to_check if key not in skipped]
    grouped: dict[Hashable, list[str]] = {}
    # A person can hardly answer for a passage that could not be read, so those come last.
    for key in [key for key in askable if not graph.conditions[key].opaque] or askable:
        limit = graph.conditions[key].limit
        grouped.setdefault(graph.variable(key) if limit and limit.quantity in by_value else key, []).append(
            key
        )
    questions = [tuple(keys) for keys in grouped.values()]
    if len(questions) < 2:
        return questions[0] if questions else ()

    circuit = open_circuit(graph, abduction.values)
    if len(questions) == len(abduction.to_check) and _needs_no_search(circuit, chances):
        return questions[most_promising(circuit, questions, chances, budget)]
    if (best := best_question(circuit, questions, chances)) is not None:
        return questions[best]
    first = questions[most_promising(circuit, questions, chances, budget)]
    # Of the limits on one quantity, ask one that can decide: over 16, in "over 21, or over 16".
    rivals = [keys for keys in questions if graph.variable(keys[0]) == graph.variable(first[0])]
    if len(rivals) == 1:
        return first
    can_decide = decisive(graph, abduction, budget)
    return next((keys for keys in (first, *rivals) if keys[0] in can_decide), first)


def _needs_no_search(circuit: Circuit, chances: Mapping[str, float]) -> bool:
    """Where nothing is shared, the estimate is exact for one group, and all but exact on even chances."""
    groups = sum(len(children) > 1 for children in circuit.children.values())
    even = len(chances) > _ALWAYS_SEARCHED and set(chances.values()) == {0.5}
    return circuit.independent and (groups == 1 or even)
