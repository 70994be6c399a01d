"""The parts of an answer that explain its decision. One that runs out of budget becomes a warning."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from neurosym.core.abduction import Abduction
from neurosym.core.answer import Answer, ValuedCondition, WhatIf
from neurosym.core.errors import BudgetError
from neurosym.core.graph import ConditionGraph, Fact
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition
from neurosym.decode import Decoding
from neurosym.solvers.abduction import known_conditions
from neurosym.solvers.budget import Budget
from neurosym.solvers.counterfactuals import sufficient, what_if
from neurosym.solvers.explanations import explanations
from neurosym.solvers.proof import proof
from neurosym.solvers.questions import next_question

# Each optional part may spend this share of the budget.
_SHARE = 10


@contextmanager
def optional(what: str, limit: int | None, warnings: list[str]) -> Iterator[Budget]:
    try:
        yield Budget(None if limit is None else limit // _SHARE)
    except BudgetError:
        warnings.append(f"The solver used up its budget while {what}. The tree still proves the decision.")


def with_reasons(
    answer: Answer,
    decoding: Decoding,
    abduction: Abduction,
    facts: Sequence[Fact],
    max_explanations: int,
    phrase: Callable[[Condition], str],
    limit: int | None,
) -> Answer:
    graph = decoding.graph
    warnings = list(answer.warnings)

    answer = replace(answer, explanations_cut=True)
    with optional("listing explanations, so none are given", limit, warnings) as budget:
        found = explanations(graph, abduction, max_explanations + 1, budget)
        cut = len(found) > max_explanations
        answer = replace(answer, explanations=tuple(found[:max_explanations]), explanations_cut=cut)

    if abduction.decision == "inquire":
        first = next_condition(graph, abduction, decoding.states, limit, warnings)
        return replace(answer, follow_up=phrase(graph.conditions[first]), warnings=tuple(warnings))

    if abduction.decision == "no":
        with optional("finding which conditions force the no", limit, warnings) as budget:
            failed = sufficient(graph, known_conditions(graph, abduction.values), False, budget)
            answer = replace(answer, why_not=valued(graph, failed))
    with optional("finding what would turn the decision", limit, warnings) as budget:
        answer = replace(answer, what_if=_turn(decoding.whole, facts, abduction.decision == "no", budget))
    with optional("writing out the proof by cases", limit, warnings) as budget:
        answer = replace(answer, proof=tuple(proof(graph, abduction, budget)))
    return replace(answer, warnings=tuple(warnings))


def valued(graph: ConditionGraph, values: Mapping[str, bool]) -> tuple[ValuedCondition, ...]:
    return tuple(ValuedCondition(key, graph.text(key), value) for key, value in values.items())


def next_condition(
    graph: ConditionGraph,
    abduction: Abduction,
    states: Mapping[str, State],
    limit: int | None,
    warnings: list[str],
) -> str:
    """The condition to ask about with a yes or no question, while the goal is open."""
    first = min(abduction.to_check, key=lambda key: graph.conditions[key].opaque)
    with optional("choosing the best first question", limit, warnings) as budget:
        chances = {key: chance_of_yes(states.get(key, State())) for key in abduction.to_check}
        (first,) = next_question(graph, abduction, chances, budget)
    return first


def chance_of_yes(state: State) -> float:
    """Where the scenario is silent, yes and no are as likely as each other.

    A slight leaning is dropped, so that the model's noise does not upset the document's order.
    """
    chance = round(state.entailed + state.unknown / 2, 2)
    return 0.5 if 0.45 < chance < 0.55 else min(0.95, max(0.05, chance))


def _turn(whole: ConditionGraph, facts: Sequence[Fact], goal: bool, budget: Budget) -> WhatIf | None:
    """Each fact of the user's counts once, and so does all that was read about one variable."""
    units = [list(fact.values) for fact in facts if fact.values]
    given = {key for unit in units for key in unit}
    read: dict[Hashable, list[str]] = {}
    for key in whole.values:
        if key not in given:
            read.setdefault(whole.variable(key), []).append(key)
    found = what_if(whole, [*units, *read.values()], goal, budget)
    if found is None:
        return None
    change, unknown = found
    # A limit of some other result that moves with the same fact is of no interest here.
    shown = {key: change[key] for key in whole.vertices if key in change}
    for unit in [*units, *read.values()]:
        if shown.keys().isdisjoint(unit):
            shown |= {key: change[key] for key in unit if key in change}
    return WhatIf("yes" if goal else "no", valued(whole, shown), valued(whole, unknown))
