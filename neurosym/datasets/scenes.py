"""Whole scenarios, each with several conditions in a rule's own wording. Model-written and model-labelled."""

from collections.abc import Iterator
from importlib.resources import files

from neurosym.datasets.pairs import Pair

_VALUES = {"T ": True, "F ": False, "U ": None}


def load() -> Iterator[Pair]:
    """A scene is a line with the scenario, then a line for each statement that starts with T, F or U."""
    for path in sorted(files(__package__).joinpath("bank").iterdir(), key=lambda path: path.name):
        if path.name.endswith(".scenes"):
            for scene in path.read_text(encoding="utf-8").strip().split("\n\n"):
                scenario, *lines = scene.strip().splitlines()
                yield from (Pair(scenario, line[2:], _VALUES[line[:2]]) for line in lines)
