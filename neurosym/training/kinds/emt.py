"""How a recipe trains the Explicit Memory Tracker."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from neurosym.core.lessons import Schedule
from neurosym.models.emt.config import DialogueLesson, EmtConfig, parse_config
from neurosym.training.kinds import Data, Kind, Source

if TYPE_CHECKING:
    from neurosym.datasets.entries import Split
    from neurosym.models.emt.model import Emt, EmtObjective

_GENERATED = 1000
_VALIDATION = 400
SOURCES = {
    "sharc": Source(("decisions",), needs_path=True),
    "nested": Source(("decisions",)),
    "cases": Source(("decisions",), needs_path=True),
}


def _build(config: EmtConfig) -> Emt:
    from neurosym.models.emt.model import Emt

    return Emt(config)


def _lessons(data: Data, split: Split, seed: int, model: Emt) -> list[DialogueLesson]:
    from neurosym.training.dialogues import from_examples
    from neurosym.training.sources import examples

    limit = data.count if split == "train" else min(_VALIDATION, (data.count or 5 * _VALIDATION) // 5 + 1)
    found = examples(data, split, seed, limit or _GENERATED)
    return list(from_examples(Random(seed).sample(found, min(len(found), limit or len(found)))))


def _objective(model: Emt, schedule: Schedule) -> EmtObjective:
    from neurosym.models.emt.model import EmtObjective

    return EmtObjective(model, schedule)


KIND = Kind(
    parse_config,
    ("encoder", "tracker"),
    SOURCES,
    _build,
    _lessons,
    _objective,
    free_settings=("entailed_threshold", "contradicted_threshold", "neural_weight"),
)
