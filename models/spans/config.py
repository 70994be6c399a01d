"""The settings of the fusion-in-decoder model. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Any

from neurosym.models.settings import parse_settings

KIND = "conditionalqa"
PARTS = ("network", "reasoner", "multi")
HEADS = 4


@dataclass(frozen=True)
class FusionConfig:
    backbone: str = "google/flan-t5-base"
    # How many top layers of the encoder, and of the decoder, get LoRA adapters, and their rank.
    adapted_layers: int = 3
    rank: int = 16
    # Neighbouring conditions are encoded together, up to this many tokens. With 1, each is encoded alone
    # beside its parents and the question, as in the paper.
    passage_tokens: int = 448
    reasoning_width: int = 64
    reasoning_layers: int = 3
    trained: tuple[str, ...] = ()
    # How much of a ConditionalQA page is read for a question.
    retrieved_words: int = 300
    # What validation data chose: see `neurosym.datasets.conditionalqa.conventions`.
    condition_threshold: float = 0.5
    span_condition_threshold: float = 0.5
    further_answer_threshold: float = 0.5


def parse_config(values: dict[str, Any]) -> FusionConfig:
    """Raises ValueError, naming the setting at fault."""
    config = parse_settings(FusionConfig, values)
    for name in ("rank", "passage_tokens", "reasoning_width", "reasoning_layers", "retrieved_words"):
        if not getattr(config, name):
            raise ValueError(f"{name} must be above 0")
    if config.reasoning_width % HEADS:
        raise ValueError(f"reasoning_width must be a multiple of {HEADS}")
    return config
