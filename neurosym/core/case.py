"""One question about one set of rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Literal

Decision = Literal["yes", "no", "inquire", "conflict", "irrelevant"]
# True or false for a condition or definition; a number or text such as "£300 a week" for a quantity.
FactValue = bool | int | float | str | date | None


@dataclass(frozen=True)
class Turn:
    question: str
    answer: str


@dataclass(frozen=True)
class Case:
    """A `Path` is a file and a `str` is rule text."""

    rules: Path | str
    question: str = ""
    scenario: str = ""
    history: tuple[Turn, ...] = ()
    facts: Mapping[str, FactValue] = field(default_factory=dict)
    result: str | None = None
    as_of: date | None = None
    assume_no_exclusions: bool = False
    id: str | int | None = None


@dataclass(frozen=True)
class Example:
    """A labelled case."""

    case: Case
    decision: Decision
    # Passages of the rules or follow-up questions, matched to conditions by overlap. None if not labelled.
    to_check: tuple[str, ...] | None = None
    # What the scenario says, as follow-up turns. It is a label, never an input. None if not labelled.
    evidence: tuple[Turn, ...] | None = None
    follow_up: str | None = None
