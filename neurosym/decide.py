"""From a soft reading to an answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from neurosym.confidence import decision_probability
from neurosym.core.abduction import DEFAULT_BUDGET
from neurosym.core.answer import Answer, Candidate, Disagreement, OpenCondition, Output, ResultInfo
from neurosym.core.case import Decision
from neurosym.core.errors import InputError
from neurosym.core.graph import Clause, ConditionGraph, Fact
from neurosym.core.reading import SoftReading
from neurosym.core.rulebook import Condition, Group, Node, Result, Rulebook, walk
from neurosym.crosscheck import disagreements, neural_output, reconcile
from neurosym.decode import assume_exclusions_false, decode, fact_states
from neurosym.reasons import optional, valued, with_reasons
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.solvers.consistency import clash
from neurosym.solvers.projection import project
from neurosym.tree import build_tree

__all__ = ["DEFAULT_BUDGET", "decide"]


def decide(
    reading: SoftReading,
    *,
    constraints: Sequence[Mapping[str, bool]] = (),
    facts: Sequence[Fact] = (),
    rulebook: Rulebook | None = None,
    assume_no_exclusions: bool = False,
    max_explanations: int = 10,
    budget: int | None = DEFAULT_BUDGET,
    phrase: Callable[[Condition], str] | None = None,
    calibrate: Callable[[float, Decision, bool | None], float] | None = None,
) -> Answer:
    """Decide a reading exactly, and explain the decision.

    With `rulebook`, a fact about a definition that the result does not use still bears on the conditions
    that they share. `phrase` turns a condition into a question. `calibrate` maps the raw confidence, the
    decision and `agree` to the confidence. `budget` is in solver steps; None is no limit.
    """
    if max_explanations < 0 or (budget is not None and budget < 0):
        raise InputError("The number of explanations and the solver's budget cannot be negative.")
    if reading.result is None:
        answer = Answer("irrelevant", reading.relevance, warnings=reading.warnings)
        return _calibrated(answer, calibrate)

    result = reading.result
    structure = _structure(result, reading.negated, constraints, facts, rulebook)
    info = ResultInfo(result.id, result.text, result.line, reading.negated)
    warnings = list(dict.fromkeys([*reading.warnings, *result.warnings]))
    steps = Budget(budget)
    if clashing := clash(structure, facts, steps):
        return _conflict(structure, facts, clashing, info, warnings, steps)

    first = decoding = decode(structure, reading.states, facts, steps)
    symbolic = abduction = abduce(decoding.graph, steps)
    first_values = symbolic.values
    neural = None
    differences: list[Disagreement] = []
    if reading.neural is not None:
        neural = neural_output(reading.neural)
        differences = disagreements(neural, decoding.graph, symbolic, steps)
        with optional("weighing the neural decision, so the symbolic one stands", budget, warnings) as share:
            decoding, abduction = reconcile(reading.neural, decoding, symbolic, facts, share)
    # The neural reasoner knows nothing of the assumptions, so they come after the cross-check.
    if assume_no_exclusions:
        unedited = decoding is first
        decoding = assume_exclusions_false(decoding, abduction.values, reading.negated, steps)
        abduction = abduce(decoding.graph, steps)
        first = decoding if unedited else assume_exclusions_false(first, first_values, reading.negated, steps)
        first_values = abduction.values if unedited else abduce(first.graph, steps).values
        symbolic = symbolic if neural else abduction

    graph, decision = decoding.graph, abduction.decision
    assumed = {key: False for key, state in decoding.states.items() if state.basis == "assumption"}
    if_result_holds = "no" if reading.negated else "yes"
    chance = decision_probability(first, first_values, decision)
    if reading.neural is not None and decision != symbolic.decision and not assume_no_exclusions:
        # The states did not give this decision, so it is as sure as the side that did.
        chance = max(chance, reading.neural.decisions[decision])
    answer = Answer(
        decision,
        reading.relevance * chance,
        info,
        answers=(Candidate(if_result_holds if decision == "inquire" else decision, abduction.to_check),),
        to_check=tuple(OpenCondition(key, graph.text(key)) for key in abduction.to_check),
        constraints=tuple(graph.constraints),
        assumptions=valued(graph, assumed),
        neural=neural,
        symbolic=Output(symbolic.decision, symbolic.to_check),
        agree=None if neural is None else not differences,
        disagreements=tuple(differences),
        changes=decoding.changes,
        warnings=(*warnings, *(_unread(c) for c in graph.conditions.values() if c.opaque)),
        tree=build_tree(graph, decoding.states, abduction.values, abduction.to_check),
    )
    answer = with_reasons(answer, decoding, abduction, facts, max_explanations, phrase or _question, budget)
    return _calibrated(answer, calibrate)


def _structure(
    result: Result,
    negated: bool,
    constraints: Sequence[Clause],
    facts: Sequence[Fact],
    rulebook: Rulebook | None,
) -> ConditionGraph:
    goal = Group("not", (result.rule,)) if negated else result.rule
    named = {key for fact in facts for key in fact.values}.union(*constraints)
    others: list[Node] = []
    if rulebook is not None and named:
        nodes = walk(*rulebook.rules)
        others = [node for node in nodes if isinstance(node, Group) and node.id in named]
    return replace(ConditionGraph.of(goal, *others), constraints=tuple(constraints))


def _conflict(
    structure: ConditionGraph,
    facts: Sequence[Fact],
    clashing: Sequence[Fact],
    info: ResultInfo,
    warnings: Sequence[str],
    budget: Budget,
) -> Answer:
    """Anything follows from a contradiction, so the tree shows only the values that were given."""
    graph = structure.edited({}, goal_only=True)
    given = {item for fact in facts for item in fact.values.items()}
    states = {key: state for key, state in fact_states(facts).items() if (key, not state.value) not in given}
    return Answer(
        "conflict",
        1.0,
        info,
        constraints=tuple(project(structure, list(graph.conditions), budget)),
        conflict=tuple(fact.shown for fact in clashing),
        symbolic=Output("conflict"),
        warnings=tuple(warnings),
        tree=build_tree(graph, states, {key: state.value for key, state in states.items()}),
    )


def _calibrated(answer: Answer, calibrate: Callable[[float, Decision, bool | None], float] | None) -> Answer:
    confidence = answer.confidence
    if calibrate is not None:
        confidence = calibrate(confidence, answer.decision, answer.agree)
    return replace(answer, confidence=round(min(1.0, max(0.0, float(confidence))), 4))


def _question(condition: Condition) -> str:
    return f"Is this true: {condition.statement.rstrip('.?;, ') or condition.id}?"


def _unread(condition: Condition) -> str:
    where = "A passage" if condition.line is None else f"The passage at line {condition.line}"
    return f"{where} could not be read, so it counts as one condition, '{condition.id}': {condition.text}"
