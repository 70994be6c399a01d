"""From a soft reading and the user's facts to a consistent condition graph."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from neurosym.core.answer import Change
from neurosym.core.graph import ConditionGraph, Fact, Vertex
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition
from neurosym.solvers.budget import Budget
from neurosym.solvers.consistency import deniable, overruled
from neurosym.solvers.projection import project

STATE_NAMES = {True: "entailed", False: "contradicted", None: "unknown"}
# MaxSAT needs whole numbers, so costs are in thousandths of a nat.
COST_SCALE = 1000
_LEAST_PROBABILITY = 1e-9
# Each of these beats any number of those before it, and of readings of the scenario.
_STRONGER_BASES = ("arithmetic", "history", "fact")


@dataclass(frozen=True)
class Decoding:
    # Every definition in full, with all values and constraints, also on ids outside the goal.
    whole: ConditionGraph
    # What is solved and printed. Its values and constraints name its own conditions only.
    graph: ConditionGraph
    states: Mapping[str, State]
    changes: tuple[Change, ...] = ()


def decode(
    structure: ConditionGraph, states: Mapping[str, State], facts: Sequence[Fact], budget: Budget
) -> Decoding:
    """Put in the facts, which must not clash, and the most probable states that fit them."""
    given = fact_states(facts)
    hard = {key: bool(state.value) for key, state in given.items()}
    states = {key: state for key, state in states.items() if _admissible(structure, key, state)}
    # A reading's own copy of a fact shows its arithmetic.
    given |= {key: s for key, s in states.items() if s.basis == "fact" and s.value == hard.get(key)}
    changes = [
        state_change(structure, key, state.value, hard[key], f"you gave {given[key].evidence}")
        for key, state in states.items()
        if key in hard and state.value not in (None, hard[key])
    ]
    guesses = {key: s.value for key, s in states.items() if s.value is not None and key not in hard}
    weights = _weights({key: states[key] for key in guesses})
    for key in overruled(replace(structure, values=hard), guesses, weights, budget):
        changes.append(state_change(structure, key, guesses.pop(key), None, "it clashes with surer evidence"))
        states[key] = replace(states[key], value=None, basis=None, evidence="")
    whole = replace(structure, values=hard | guesses)
    return Decoding(whole, _printable(whole, budget), states | given, tuple(changes))


def assume_exclusions_false(
    decoding: Decoding, values: Mapping[str, bool | None], negated: bool, budget: Budget
) -> Decoding:
    """Deny each unknown exclusion, where that stays consistent. `values` is what is forced so far."""
    graph = decoding.graph
    signs = graph.polarities(graph.root)
    exclusions = [
        key
        for key, condition in graph.conditions.items()
        # An exception to an exclusion stands under two `not`s. Denying it would make the exclusion apply.
        if negated in signs[key] and values[key] is None and not condition.opaque
    ]
    denied = dict.fromkeys(deniable(graph, exclusions, budget), False)
    return replace(
        decoding,
        whole=replace(decoding.whole, values={**decoding.whole.values, **denied}),
        graph=replace(graph, values={**graph.values, **denied}),
        states={**decoding.states, **dict.fromkeys(denied, State(0.0, 1.0, 0.0, False, "assumption"))},
    )


def fact_states(facts: Sequence[Fact]) -> dict[str, State]:
    return {
        key: State(float(value), float(not value), 0.0, value, "fact", fact.shown)
        for fact in facts
        for key, value in fact.values.items()
    }


def probability(state: State, value: bool | None) -> float:
    return state.unknown if value is None else state.entailed if value else state.contradicted


def log_ratio(now: float, instead: float) -> float:
    return COST_SCALE * math.log(max(now, _LEAST_PROBABILITY) / max(instead, _LEAST_PROBABILITY))


def cost(now: float, instead: float) -> int:
    """What a change costs. Thresholds lean towards asking on purpose, so undoing them is never a gain."""
    return max(1, round(log_ratio(now, instead)))


def state_change(
    graph: ConditionGraph, key: str, before: bool | None, after: bool | None, reason: str
) -> Change:
    line = graph.vertices[key].source.line if key in graph.vertices else None
    return Change("state", key, graph.text(key), line, STATE_NAMES[before], STATE_NAMES[after], reason)


def _admissible(graph: ConditionGraph, key: str, state: State) -> bool:
    """Only a fact or a follow-up answer can settle a passage that could not be read."""
    opaque = key in graph.conditions and graph.conditions[key].opaque
    return not opaque or state.basis in ("fact", "history")


def _weights(guesses: Mapping[str, State]) -> dict[str, int]:
    weights = {}
    for key, state in guesses.items():
        chance = probability(state, state.value)
        weights[key] = cost(chance, 1 - chance)
    weaker = sum(weights.values())
    for basis in _STRONGER_BASES:
        tier = [key for key, state in guesses.items() if state.basis == basis]
        for key in tier:
            weights[key] += weaker
        weaker *= len(tier) + 1
    return weights


def _printable(whole: ConditionGraph, budget: Budget) -> ConditionGraph:
    """Show as one condition each definition that has a value which its own conditions do not give it."""
    risen: dict[str, bool | None] = {}
    collapsed = {}
    for key, vertex in whole.vertices.items():
        risen[key] = vertex.rise(risen) if vertex.children else whole.values.get(key)
        if risen[key] is None and key in whole.values:
            risen[key] = whole.values[key]
            leaf = Condition(key, whole.text(key), line=vertex.source.line)
            collapsed[key] = Vertex("condition", (), leaf)
    graph = whole.edited(collapsed, goal_only=True)
    values = {key: whole.values[key] for key in graph.conditions if key in whole.values}
    # A definition that is shown in full gets its value from its conditions, so it adds no constraint.
    rest = {key: value for key, value in whole.values.items() if key in values or key not in graph.vertices}
    constraints = [
        clause
        for clause in project(replace(whole, values=rest), list(graph.conditions), budget)
        if len(clause) > 1 or not clause.items() <= values.items()
    ]
    return replace(graph, values=values, constraints=constraints)
