"""The goal as a graph, with what is known about it."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Fact:
    """One thing that the user gave, such as `age=70`, and the conditions or definitions that it settles."""

    name: str
    shown: str
    values: Mapping[str, bool]
