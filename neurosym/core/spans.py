"""Answers that are words of the document, and what finds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Label = Literal["yes", "no", "irrelevant"]
# The paper's five condition labels, as far as data with marked evidence and conditions tells them apart.
Role = Literal["not_mentioned", "settled", "to_check"]
ELEMENT_CUES = 44


@dataclass(frozen=True)
class Span:
    """The characters `passages[passage][start:end]`. The score is from 0 to 1."""

    passage: int
    start: int
    end: int
    score: float

    def overlaps(self, other: "Span") -> bool:
        return self.passage == other.passage and self.start < other.end and other.start < self.end


class SpanReader(Protocol):
    def __call__(self, question: str, scenario: str, passages: Sequence[str]) -> Sequence[Span]:
        """The answers, best first and none overlapping. There are none if the passages give no answer.

        Give the passages in the document's order: each may be read beside its neighbours.
        """


@dataclass(frozen=True)
class Element:
    """A paragraph, item or row, which appendix B of the TReasoner paper takes for one condition."""

    text: str
    # The headings and the lead-in above it, outermost first. The paper calls them its result.
    parents: tuple[str, ...] = ()
    # What its layout and its words suggest about its being a condition.
    cues: tuple[float, ...] = (0.0,) * ELEMENT_CUES


@dataclass(frozen=True)
class Inquiry:
    question: str
    scenario: str
    elements: tuple[Element, ...]


@dataclass(frozen=True, eq=False)
class SpanLesson:
    """With neither answers nor labels, it teaches the roles from the cues alone, and T5 is not run."""

    inquiry: Inquiry
    # Each span's `passage` is an element. With none, the answer is a label.
    answers: tuple[Span, ...]
    # Each label that is right. "Yes if A, and no if B" has two.
    labels: tuple[Label, ...]
    # One for each element.
    roles: tuple[Role, ...]


@dataclass(frozen=True)
class Decoded:
    """What the fusion-in-decoder model makes of an inquiry."""

    # Each span's `passage` is an element. There are none if the decoder gave [MULTI], for a label.
    spans: tuple[Span, ...]
    labels: Mapping[Label, float]
    # For each element, the probability that it is a condition still to check.
    to_check: tuple[float, ...]
