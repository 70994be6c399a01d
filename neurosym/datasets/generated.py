"""A made-up case together with the reading that it was made from."""

from collections.abc import Mapping
from dataclasses import dataclass

from neurosym.core.answer import Answer
from neurosym.core.case import Example
from neurosym.core.quantity import constraints
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Result, Rulebook, conditions
from neurosym.decide import decide


@dataclass(frozen=True)
class Generated:
    example: Example
    # Each condition's `text` is an exact substring of the rule text, on the condition's `line`.
    rulebook: Rulebook
    # None when no result answers the question.
    result: Result | None
    # Whether the answer to the question is yes when the result does not hold.
    negated: bool
    # For every condition of the rulebook, by id, what the scenario alone says.
    states: Mapping[str, bool | None]


def solve(result: Result | None, negated: bool, values: Mapping[str, bool | None]) -> Answer:
    """The solver's answer when these values are certain."""
    states = {
        name: State(float(value), float(not value), 0.0, value, "scenario")
        for name, value in values.items()
        if value is not None
    }
    clauses = constraints(conditions(result.rule)) if result else []
    return decide(SoftReading(result, negated, states=states), constraints=clauses, max_explanations=0)
