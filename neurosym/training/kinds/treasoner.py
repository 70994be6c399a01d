"""How a recipe trains TReasoner."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from neurosym.core.lessons import Lesson, Schedule
from neurosym.models.config import PARTS, Config, parse_config
from neurosym.training.kinds import Data, Kind, Source

if TYPE_CHECKING:
    from neurosym.datasets.entries import Split
    from neurosym.models.training.losses import Objective
    from neurosym.models.treasoner import TReasoner

SOURCES = {
    "bank": Source(("states",)),
    "scenes": Source(("states",)),
    "multinli": Source(("states",), needs_path=True),
    "sharc": Source(("states", "relevance", "decisions"), needs_path=True),
    "sharc-trees": Source(("structure", "relevance"), needs_path=True),
    "nested": Source(("structure", "relevance", "decisions")),
    "formulas": Source(("decisions",)),
    "cases": Source(("relevance", "decisions"), needs_path=True),
}


def _build(config: Config) -> TReasoner:
    from neurosym.models.treasoner import TReasoner

    return TReasoner(config)


def _lessons(data: Data, split: Split, seed: int, model: TReasoner) -> list[Lesson]:
    from neurosym.training.sources import lessons

    return lessons(data, split, seed, model)


def _objective(model: TReasoner, schedule: Schedule) -> Objective:
    from neurosym.models.training.losses import Objective

    return Objective(model, schedule)


def _calibrate(model: TReasoner, data: Sequence[Data], seed: int, report: Callable[[str], None]) -> Config:
    from neurosym.training.tuning import tune

    return tune(model, data, seed, report)


KIND = Kind(
    parse_config,
    PARTS,
    SOURCES,
    _build,
    _lessons,
    _objective,
    free_settings=(
        "entailed_threshold",
        "contradicted_threshold",
        "relevance_threshold",
        "neural_weight",
        "calibration",
    ),
    loss_weights=("circuit", "consistency"),
    calibration_sources=("sharc", "nested", "cases"),
    calibrate=_calibrate,
)
