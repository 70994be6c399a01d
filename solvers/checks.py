"""Faults in a reading that show before any scenario."""

from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.abduction import DEFAULT_BUDGET
from neurosym.core.errors import BudgetError
from neurosym.core.graph import Clause, ConditionGraph
from neurosym.core.rulebook import Result, Rulebook
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.solvers.projection import project


def check(
    rulebook: Rulebook, constraints: Sequence[Clause] = (), budget: int | None = DEFAULT_BUDGET
) -> list[str]:
    """Name the results that can never hold or always hold, and the conditions that can never matter."""
    findings = []
    for result in rulebook.results:
        try:
            findings += _check_result(result, constraints, Budget(budget))
        except BudgetError:
            findings.append(f"Result '{result.id}' was not checked: the solver used up its budget.")
    return findings


def _check_result(result: Result, constraints: Sequence[Clause], budget: Budget) -> list[str]:
    graph = replace(ConditionGraph.of(result.rule), constraints=constraints)
    graph = replace(graph, constraints=project(graph, list(graph.conditions), budget))
    abduction = abduce(graph, budget)
    if abduction.decision != "inquire":
        fault = "always holds" if abduction.decision == "yes" else "can never hold"
        return [f"Result '{result.id}'{_at(result.line)} {fault}."]
    matter = set(abduction.to_check)
    return [
        f"Condition '{key}'{_at(condition.line)} can never matter to result '{result.id}'."
        for key, condition in graph.conditions.items()
        if key not in matter and abduction.values[key] is not False
    ] + [
        f"Condition '{key}'{_at(condition.line)} of result '{result.id}' can never hold."
        for key, condition in graph.conditions.items()
        if abduction.values[key] is False
    ]


def _at(line: int | None) -> str:
    return "" if line is None else f" (line {line})"
