"""Whom a scenario is about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    subject: str = "I"
    possessive: str = "my"
    # The lower-case words that stand for this person in the scenario.
    names: frozenset[str] = frozenset({"i", "me", "we"})
