"""The kinds of model that a recipe can train. Each has a module here, which defines `KIND`.

Those modules are imported to check a recipe, so they import torch only within their functions.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any

from neurosym.core.lessons import Schedule

if TYPE_CHECKING:
    from neurosym.datasets.entries import Split
    from neurosym.models.trainable import Trainable


@dataclass(frozen=True)
class Source:
    # What it can teach. The last is the default.
    tasks: tuple[str, ...]
    needs_path: bool = False
    # The further keys that a data entry may have, with their types. A `Path` is found as `path` is.
    options: Mapping[str, type] = field(default_factory=dict)


@dataclass(frozen=True)
class Data:
    """One entry of a recipe's data."""

    source: str
    task: str = "decisions"
    path: Path | None = None
    # How many to generate, or at most to take from a file.
    count: int | None = None
    # Its share of the stage's batches.
    weight: float = 1.0
    # Those of the source's options that the entry gives.
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Kind:
    # Makes `Settings` of the recipe's [model] table. Raises ValueError.
    parse: Callable[[dict[str, Any]], Any]
    parts: tuple[str, ...]
    sources: Mapping[str, Source]
    # The model for some settings, with fresh heads.
    build: Callable[[Any], Trainable]
    # The lessons of one data entry, given the split, the seed and the model.
    lessons: Callable[[Data, Split, int, Any], Sequence[Any]]
    # A torch module that holds the model and gives a batch's named losses, which are summed. A name that
    # ends with "accuracy" is only reported.
    objective: Callable[[Any, Schedule], Any]
    # The settings that training does not depend on, which may change when a run is resumed.
    free_settings: tuple[str, ...] = ()
    # The fields of `Schedule`, beyond the common ones, that its stages may set.
    loss_weights: tuple[str, ...] = ()
    # The sources that [[calibration]] takes, and what makes final settings of the model, that data, the
    # seed and a function to report to.
    calibration_sources: tuple[str, ...] = ()
    calibrate: Callable[[Any, Sequence[Data], int, Callable[[str], None]], Any] | None = None


def find_kind(name: str) -> Kind:
    if name not in (names := [module.name for module in iter_modules(__path__)]):
        raise ValueError(f"kind must be one of {', '.join(names)}")
    kind: Kind = import_module(f"{__name__}.{name}").KIND
    return kind
