"""How a recipe trains the TReasoner paper's model on CondNLI."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.core.context import ContextLesson
from neurosym.core.errors import InputError
from neurosym.core.lessons import Schedule
from neurosym.datasets import condnli
from neurosym.models.condnli.config import PARTS, Config, parse_config
from neurosym.models.goal import MAX_NODES
from neurosym.training.kinds import Data, Kind, Source

if TYPE_CHECKING:
    from neurosym.datasets.entries import Split
    from neurosym.models.condnli.model import ContextReasoner, Objective

_COUNT = 5000
# Validation within a stage is only a progress report, so it is kept short.
_VALIDATION = 100


def examples(data: Data, split: Split | None, count: int | None = None) -> tuple[ContextLesson, ...]:
    """They do not depend on the run's seed. With no split, all of the file's NLI pairs are drawn on."""
    return _examples(data.path, split, count or data.count or _COUNT, **data.options)


# A study trains on the same examples many times, and the solver labels each.
@lru_cache(maxsize=16)
def _examples(
    path: Path | None,
    split: Split | None,
    count: int,
    conditions: int = 6,
    min_conditions: int = 1,
    templates: int = 0,
    pairs: int = 0,
) -> tuple[ContextLesson, ...]:
    if conditions >= MAX_NODES:
        raise InputError(f"The reasoning module takes fewer than {MAX_NODES} conditions, not {conditions}.")
    made = condnli.generate(
        count,
        ("train", "validation", None).index(split),
        conditions=conditions,
        min_conditions=min_conditions,
        nli=path and condnli.pool(condnli.read_multinli(path), split, pairs or None),
        templates=templates or None,
    )
    return tuple(example.lesson for example in made)


def _lessons(data: Data, split: Split, seed: int, model: ContextReasoner) -> tuple[ContextLesson, ...]:
    return examples(data, split, None if split == "train" else min(_VALIDATION, data.count or _COUNT))


def _build(config: Config) -> ContextReasoner:
    from neurosym.models.condnli.model import ContextReasoner

    return ContextReasoner(config)


def _objective(model: ContextReasoner, schedule: Schedule) -> Objective:
    from neurosym.models.condnli.model import Objective

    return Objective(model, schedule)


_OPTIONS = dict.fromkeys(("conditions", "min_conditions", "templates", "pairs"), int)
KIND = Kind(
    parse_config,
    PARTS,
    {"condnli": Source(("labels",), options=_OPTIONS)},
    _build,
    _lessons,
    _objective,
    free_settings=("neural_weight",),
)
