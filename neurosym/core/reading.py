"""What the models make of one case: probabilities, before any logic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from neurosym.core.rulebook import Result

Basis = Literal["fact", "history", "arithmetic", "scenario", "assumption", "document"]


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


Pair = tuple[str, str]
# For each (premise, hypothesis), the probabilities of entailed, contradicted and unknown.
Judge = Callable[[Sequence[Pair]], list[tuple[float, float, float]]]


@dataclass(frozen=True)
class Evidence:
    """The states of a result's conditions, and what they were read from."""

    states: Mapping[str, State]
    # By condition id, the pair that decided its state, and whether the hypothesis is its opposite.
    pairs: Mapping[str, tuple[Pair, bool]]
    # The yes or no of each follow-up turn that matched no condition.
    unmatched: tuple[bool, ...] = ()


@dataclass(frozen=True)
class Thresholds:
    """The least probability that settles a condition. A wrong yes or no is worse than a needless question."""

    entailed: float = 0.6
    contradicted: float = 0.8

    def value(self, entailed: float, contradicted: float) -> bool | None:
        if entailed > contradicted:
            return True if entailed >= self.entailed else None
        return False if contradicted >= self.contradicted else None


@dataclass(frozen=True)
class Problem:
    """All that the reasoning module is told of one case."""

    result: Result
    negated: bool
    evidence: Evidence
    # The question, the scenario and each follow-up turn, for the papers' own inputs.
    told: tuple[str, ...] = ()

    @property
    def query(self) -> str:
        return " ".join(self.told)
