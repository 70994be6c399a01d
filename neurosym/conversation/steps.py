"""What each turn of a conversation changed. Undoing a turn is dropping its step."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from neurosym.core.case import FactValue
from neurosym.core.reading import State


@dataclass(frozen=True)
class Step:
    # Empty for a correction, and for what was said when no question was open.
    question: str
    reply: str
    # By condition id. A state with no value takes back what was read or said before.
    states: Mapping[str, State] = field(default_factory=dict)
    # Corrections, by name. None takes a fact back.
    facts: Mapping[str, str | None] = field(default_factory=dict)
    # The ids of conditions that the person cannot answer.
    skipped: tuple[str, ...] = ()
    # Quantities whose value is not to be asked for again, though limits on them may be.
    measured: tuple[str, ...] = ()


@dataclass(frozen=True)
class Told:
    """All the steps together, the later overruling the earlier."""

    facts: Mapping[str, FactValue]
    states: Mapping[str, State]
    skipped: frozenset[str]
    measured: frozenset[str]


def add_up(first_facts: Mapping[str, FactValue], steps: Iterable[Step]) -> Told:
    facts = dict(first_facts)
    states: dict[str, State] = {}
    skipped: set[str] = set()
    measured: set[str] = set()
    for step in steps:
        facts |= step.facts
        states |= step.states
        skipped = (skipped - step.states.keys()) | set(step.skipped)
        measured = (measured - step.facts.keys()) | set(step.measured)
    kept = {name: value for name, value in facts.items() if value is not None}
    return Told(kept, states, frozenset(skipped), frozenset(measured))


def said(value: bool, evidence: str, sure: float = 1.0) -> State:
    """The state of a condition that the person has answered."""
    return State(sure * value, sure * (not value), 1 - sure, value, "history", evidence)
