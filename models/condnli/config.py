"""The settings of a CondNLI model. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Any

from neurosym.models.backbone import DEFAULT_BACKBONE
from neurosym.models.settings import parse_settings

PARTS = ("entailment", "reasoner")


@dataclass(frozen=True)
class Config:
    backbone: str = DEFAULT_BACKBONE
    # If not 0, only so many of the backbone's lowest layers are kept. Templates need few.
    encoder_layers: int = 0
    adapted_layers: int = 0
    rank: int = 16
    # "paper" is equation 1 of the TReasoner paper. "pairs" takes it apart into NLI pairs.
    input: str = "paper"
    # For "pairs", the sentence encoder that finds what each fact, and the question, is about.
    retriever: str = "sentence-transformers/all-MiniLM-L6-v2"
    reasoning_width: int = 64
    reasoning_layers: int = 3
    trained: tuple[str, ...] = ()
    # See `NeuralReading.weight`.
    neural_weight: float = 1.0


def parse_config(values: dict[str, Any]) -> Config:
    config = parse_settings(Config, values)
    if config.input not in ("paper", "pairs"):
        raise ValueError("input must be paper or pairs")
    if config.reasoning_width % 4 or not (config.reasoning_width and config.reasoning_layers and config.rank):
        raise ValueError("reasoning_width must be a multiple of 4, and no size may be 0")
    return config
