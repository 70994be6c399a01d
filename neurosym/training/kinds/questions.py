"""How a recipe trains the T5 that words follow-up questions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from neurosym.core.lessons import Schedule
from neurosym.models.questions.config import QuestionConfig, QuestionLesson, parse_config
from neurosym.training.kinds import Data, Kind, Source

if TYPE_CHECKING:
    from neurosym.datasets.entries import Split
    from neurosym.models.questions.model import QuestionModel, QuestionObjective

_GENERATED = 1000
SOURCES = {
    "sharc-trees": Source(("questions",), needs_path=True),
    "bank": Source(("questions",)),
    "written": Source(("questions",)),
}


def _build(config: QuestionConfig) -> QuestionModel:
    from neurosym.models.questions.model import QuestionModel

    return QuestionModel(config)


def _lessons(data: Data, split: Split, seed: int, model: QuestionModel) -> list[QuestionLesson]:
    from neurosym.training import questions

    if data.source == "bank":
        count = data.count or _GENERATED
        found = questions.from_bank(count if split == "train" else min(count, 100), seed, split)
    elif data.source == "sharc-trees" and data.path:
        found = questions.from_trees(data.path, split)
    else:
        found = questions.from_written(split)
    return [lesson for lesson in questions.as_lessons(found) if model.reads(lesson.prompt)][: data.count]


def _objective(model: QuestionModel, schedule: Schedule) -> QuestionObjective:
    from neurosym.models.questions.model import QuestionObjective

    return QuestionObjective(model, schedule)


KIND = Kind(parse_config, ("generator",), SOURCES, _build, _lessons, _objective)
