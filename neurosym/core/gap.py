"""Signs that a reading of the rules is incomplete."""

from dataclasses import dataclass

from neurosym.core.rulebook import Condition

GAP_FEATURES = 40


@dataclass(frozen=True)
class Stray:
    """A follow-up turn about words of the rules that were not read as a condition."""

    # Those words, as the condition that the asker took them for.
    condition: Condition
    said: bool
    evidence: str


@dataclass(frozen=True)
class Gap:
    strays: tuple[Stray, ...]
    # How the turns cover the rules, each from 0 to about 1. None depends on the order of the turns.
    features: tuple[float, ...]
