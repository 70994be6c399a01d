"""How a recipe trains the fusion-in-decoder model on ConditionalQA."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from neurosym.core.errors import InputError
from neurosym.core.lessons import Schedule
from neurosym.core.spans import SpanLesson
from neurosym.models.spans.config import PARTS, FusionConfig, parse_config
from neurosym.training.kinds import Data, Kind, Source

if TYPE_CHECKING:
    from neurosym.datasets.conditionalqa.files import Question
    from neurosym.datasets.entries import Split
    from neurosym.models.spans.fusion import FusionModel
    from neurosym.models.spans.objective import FusionObjective

# The loss on these is only logged, and each costs a run of T5.
_VALIDATION_LESSONS = 24


def _build(config: FusionConfig) -> FusionModel:
    from neurosym.models.spans.fusion import FusionModel

    return FusionModel(config)


def _questions(data: Data, validation: bool, seed: int) -> list[Question]:
    from neurosym.datasets.conditionalqa.files import read_questions
    from neurosym.datasets.conditionalqa.splits import take_split

    if data.path is None or "documents" not in data.options:
        raise InputError("In the recipe, conditionalqa needs both path and documents.")
    questions = take_split(read_questions(data.path, data.options["documents"], labelled=True), validation)
    Random(seed).shuffle(questions)
    return questions[: data.count]


def _lessons(data: Data, split: Split, seed: int, model: FusionModel) -> list[SpanLesson]:
    from neurosym.datasets.conditionalqa.lessons import answer_lesson, condition_lesson

    questions = _questions(data, split == "validation", seed)
    make = answer_lesson if data.task == "answers" else condition_lesson
    if split == "validation" and data.task == "answers":
        questions = questions[:_VALIDATION_LESSONS]
    words = data.options.get("words", model.config.retrieved_words)
    return [lesson for question in questions if (lesson := make(question, words))]


def _objective(model: FusionModel, schedule: Schedule) -> FusionObjective:
    from neurosym.models.spans.objective import FusionObjective

    return FusionObjective(model)


def _calibrate(
    model: FusionModel, data: Sequence[Data], seed: int, report: Callable[[str], None]
) -> FusionConfig:
    from neurosym.datasets.conditionalqa.conventions import choose_thresholds, read_question

    questions = [question for entry in data for question in _questions(entry, True, seed)]
    if not questions:
        raise InputError("The data of [[calibration]] has no page in the validation fifth.")
    report(f"Choosing thresholds on {len(questions):,} questions.")
    return choose_thresholds([read_question(question, model) for question in questions], model.config)


KIND = Kind(
    parse_config,
    PARTS,
    {
        "conditionalqa": Source(
            ("conditions", "answers"), needs_path=True, options={"documents": Path, "words": int}
        )
    },
    _build,
    _lessons,
    _objective,
    free_settings=("condition_threshold", "span_condition_threshold", "further_answer_threshold"),
    calibration_sources=("conditionalqa",),
    calibrate=_calibrate,
)
