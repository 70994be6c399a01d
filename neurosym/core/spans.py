"""Answers that are words of the document, and what finds them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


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
