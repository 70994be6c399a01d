"""Compare the neural reasoner with the solver, and find the most probable graph given both."""

from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.abduction import Abduction, Edits, Prices, Verdict
from neurosym.core.answer import Change, Disagreement, Output
from neurosym.core.graph import ConditionGraph, Fact
from neurosym.core.reading import Basis, NeuralReading, State
from neurosym.decode import Decoding, cost, decode, log_ratio, probability, state_change
from neurosym.solvers.abduction import abduce, known_conditions
from neurosym.solvers.budget import Budget
from neurosym.solvers.counterfactuals import sufficient
from neurosym.solvers.repair import repair, restructure

# In a tie the first wins, and a needless question does the least harm.
_VERDICTS: tuple[Verdict, ...] = ("inquire", "no", "yes")
_REASON = "the neural reasoner's decision makes this more probable"


def neural_output(neural: NeuralReading) -> Output:
    decision = max(_VERDICTS, key=lambda verdict: neural.decisions.get(verdict, 0.0))
    asked = [key for key, chance in neural.to_check.items() if chance > 0.5 and decision == "inquire"]
    return Output(decision, tuple(asked))


def disagreements(
    neural: Output, graph: ConditionGraph, symbolic: Abduction, budget: Budget
) -> list[Disagreement]:
    asked, needed = set(neural.to_check), set(symbolic.to_check)
    found = [
        Disagreement(key, "needless", "asked though it cannot matter")
        for key in neural.to_check
        if key not in needed
    ]
    found += [
        Disagreement(key, "missed", "missed though it can matter")
        for key in symbolic.to_check
        if key not in asked
    ]
    if neural.decision != symbolic.decision:
        against: list[str | None] = []
        if "inquire" not in (neural.decision, symbolic.decision):
            known = known_conditions(graph, symbolic.values)
            against += sufficient(graph, known, symbolic.decision == "yes", budget)
        text = f"decided {neural.decision}, which the states do not support"
        found += [Disagreement(key, "unsupported", text) for key in against or [None]]
    return found


def reconcile(
    neural: NeuralReading, decoding: Decoding, symbolic: Abduction, facts: Sequence[Fact], budget: Budget
) -> tuple[Decoding, Abduction]:
    """Edit the graph where the neural reasoner's gain in log-probability pays for the edits."""
    best, best_gain = (decoding, symbolic), 0.0
    prices = _prices(decoding)
    for wanted in _VERDICTS:
        chances = neural.decisions.get(wanted, 0.0), neural.decisions.get(symbolic.decision, 0.0)
        gain = neural.weight * log_ratio(*chances)
        if gain <= best_gain:
            continue

        def gives_wanted(edits: Edits, wanted: Verdict = wanted) -> bool:
            edited = _apply(decoding, edits, facts, budget)
            return edited is not None and abduce(edited.graph, budget).decision == wanted

        edits = repair(decoding.graph, prices, wanted, gain - best_gain, gives_wanted, budget)
        if edits is not None and (edited := _apply(decoding, edits, facts, budget)):
            best, best_gain = (edited, abduce(edited.graph, budget)), gain - prices.total(edits)
    return best


def _prices(decoding: Decoding) -> Prices:
    graph, whole = decoding.graph, decoding.whole
    # Editing a definition would change the meaning of what is known about it.
    named = {*whole.values, *(key for clause in whole.constraints for key in clause)}
    locked = whole.below(key for key in named if key in whole.vertices and key not in whole.conditions)
    values: dict[str, dict[bool | None, int]] = {}
    dropped = {}
    for key, condition in graph.conditions.items():
        state = decoding.states.get(key, State())
        if condition.opaque or state.basis not in (None, "scenario"):
            continue
        values[key] = {
            value: cost(probability(state, state.value), probability(state, value))
            for value in (True, False, None)
            if value != state.value and probability(state, value) > 0
        }
        if condition.doubt > 0 and key not in locked:
            dropped[key] = cost(1 - condition.doubt, condition.doubt)
    turned = {
        key: cost(1 - vertex.source.doubt, vertex.source.doubt)
        for key, vertex in graph.vertices.items()
        if vertex.kind in ("all", "any") and vertex.source.doubt > 0 and key not in locked
    }
    return Prices(values, turned, dropped)


def _apply(decoding: Decoding, edits: Edits, facts: Sequence[Fact], budget: Budget) -> Decoding | None:
    """Decode again with the edits, or give None if they clash with what is known outside the tree."""
    graph = decoding.graph
    states = dict(decoding.states)
    changes = list(decoding.changes)
    for key, value in edits.values.items():
        changes.append(state_change(graph, key, states[key].value, value, _REASON))
        # The evidence was for the state that is given up.
        evidence = states[key].evidence if states[key].value is None else ""
        basis: Basis | None = None if value is None else "scenario"
        states[key] = replace(states[key], value=value, basis=basis, evidence=evidence)
    for key in edits.turned:
        group, source = graph.vertices[key], graph.vertices[key].source
        text = source.text or f"the group that starts with: {_first_text(graph, key)}"
        after = "any" if group.kind == "all" else "all"
        changes.append(Change("type", source.id, text, source.line, group.kind, after, _REASON))
    for key in edits.dropped:
        line = graph.conditions[key].line
        changes.append(Change("optional", key, graph.text(key), line, "a condition", "left out", _REASON))
    edited = decode(restructure(decoding.whole, edits), states, facts, budget)
    return None if edited.changes else replace(edited, changes=tuple(changes))


def _first_text(graph: ConditionGraph, key: str) -> str:
    while graph.vertices[key].children:
        key = graph.vertices[key].children[0]
    return graph.text(key)
