"""The task of the TReasoner paper (section 3.1) in its own terms: results over flat lists of conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from neurosym.core.case import Decision

Relation = Literal["entailment", "contradiction", "neutral"]
Label = Literal["entailed", "contradicted", "neutral", "irrelevant"]
# How a result may bear on a question. None if the question is not about it.
RELATIONS: tuple[Relation | None, ...] = ("entailment", "contradiction", "neutral", None)


@dataclass(frozen=True)
class Stated:
    """A condition as it stands in its list. Its state and its label include the "not"."""

    text: str
    negated: bool

    def __str__(self) -> str:
        return f"not {self.text}" if self.negated else self.text


@dataclass(frozen=True)
class Premise:
    conditions: tuple[Stated, ...]
    result: str
    type: Literal["all", "any"]


@dataclass(frozen=True)
class Context:
    premises: tuple[Premise, ...]
    facts: tuple[str, ...]
    question: str

    @property
    def conditions(self) -> list[tuple[int, Stated]]:
        """Each after the place of its premise. All that is given for each condition is in this order."""
        return [(at, stated) for at, premise in enumerate(self.premises) for stated in premise.conditions]


@dataclass(frozen=True, eq=False)
class ContextLesson:
    context: Context
    label: Label
    # For each condition, one of the paper's five labels.
    conditions: tuple[str, ...]
    # For each premise, one of `RELATIONS`.
    relations: tuple[Relation | None, ...]


@dataclass(frozen=True)
class ContextReading:
    """What the model makes of one context, as probabilities."""

    # From the entailment module: for each condition, entailed, contradicted and unknown; for each premise,
    # each of `RELATIONS`.
    states: Sequence[Sequence[float]]
    relations: Sequence[Sequence[float]]
    # From the reasoning module: each label, and for each condition the label "to check".
    labels: Mapping[Label, float]
    to_check: Sequence[float]


def paper_label(relation: Relation | None, decision: Decision) -> Label:
    """An open answer gets the label that follows if the result holds: "entailed, if B"."""
    if relation is None:
        return "irrelevant"
    if relation == "neutral":
        return "neutral"
    says_yes = decision == "yes" or (decision == "inquire" and relation == "entailment")
    return "entailed" if says_yes else "contradicted"
