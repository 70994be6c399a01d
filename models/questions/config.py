"""The question model's settings and its input. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Any

from neurosym.models.settings import parse_settings

KIND = "questions"


@dataclass(frozen=True)
class QuestionConfig:
    backbone: str = "google/flan-t5-small"
    # How many top layers, of the encoder and of the decoder, get LoRA adapters, and their rank.
    adapted_layers: int = 8
    rank: int = 8
    trained: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prompt:
    statement: str
    # The result that the condition belongs to, where the statement needs it.
    context: str = ""


@dataclass(frozen=True)
class QuestionLesson:
    prompt: Prompt
    question: str


def parse_config(values: dict[str, Any]) -> QuestionConfig:
    config = parse_settings(QuestionConfig, values)
    if not config.rank:
        raise ValueError("rank cannot be 0")
    return config
