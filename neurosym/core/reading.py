"""What the models make of one case: probabilities, before any logic."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from neurosym.core.rulebook import Result

Basis = Literal["fact", "history", "arithmetic", "scenario", "assumption"]


@dataclass(frozen=True)
class State:
    """What is known of one condition, before any `not` above it. The three probabilities sum to one."""

    entailed: float = 0.0
    contradicted: float = 0.0
    unknown: float = 1.0
    # The probabilities after thresholds, which lean towards asking.
    value: bool | None = None
    basis: Basis | None = None
    # The scenario's words, the follow-up turn or the arithmetic that the state rests on.
    evidence: str = ""


@dataclass(frozen=True)
class NeuralReading:
    """The reasoning module's own output."""

    # Probabilities of "yes", "no" and "inquire", for the question as asked.
    decisions: Mapping[str, float]
    # By condition id, the probability of the label "to check".
    to_check: Mapping[str, float]
    # How much its decision counts against the states and types when the two sides differ.
    weight: float = 1.0


@dataclass(frozen=True)
class SoftReading:
    # None when no result answers the question.
    result: Result | None
    # Whether the answer to the question is yes when the result does not hold.
    negated: bool = False
    # The probability that `result` and `negated` are right.
    relevance: float = 1.0
    # By the id of a condition, or of a definition that the scenario settles outright. Missing means unknown.
    states: Mapping[str, State] = field(default_factory=dict)
    neural: NeuralReading | None = None
    warnings: tuple[str, ...] = ()
