"""How each side did on one labelled case, which is all that the statistics need."""

from collections.abc import Mapping
from dataclasses import dataclass

SIDES = ("neural", "symbolic", "final")


@dataclass(frozen=True)
class Guess:
    # None for a case that failed.
    label: str | None
    confidence: float = 0.0
    # How many conditions it gave to check, and how many of those are gold ones.
    offered: int = 0
    matched: int = 0


@dataclass(frozen=True)
class Outcome:
    # Equal for the cases on one rule text, which the bootstrap draws together.
    rules: object
    conditions: int
    label: str
    # How many conditions are to check. None if that is not labelled.
    wanted: int | None
    guesses: Mapping[str, Guess]
    # On the decision and the unsatisfied set alike. None if the neural reasoner did not run.
    agree: bool | None

    @property
    def failed(self) -> bool:
        return self.guesses["final"].label is None

    def is_right(self, side: str) -> bool:
        return self.guesses[side].label == self.label
