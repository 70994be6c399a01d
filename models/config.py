"""TReasoner's settings. Nothing here needs torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurosym.models.backbone import DEFAULT_BACKBONE
from neurosym.models.settings import parse_settings, read_settings

KIND = "treasoner"
INPUTS = ("statement", "paper", "passage")
# The parts that can be trained.
PARTS = ("entailment", "relevance", "structure", "reasoner")


@dataclass(frozen=True)
class Config:
    backbone: str = DEFAULT_BACKBONE
    # How many of the encoder's top layers get LoRA adapters, and their rank.
    adapted_layers: int = 0
    rank: int = 16
    # "statement" sets the evidence beside the condition as a statement. "paper" is equation 1 of the
    # TReasoner paper, and "passage" the joint input of its appendix C.
    input: str = "statement"
    reasoning_width: int = 64
    reasoning_layers: int = 4
    # Whether the reasoning module is told each node's parent, negation and k.
    structured: bool = True
    # The parts that have been trained. The cue words and the solver stand in for the others.
    trained: tuple[str, ...] = ()
    # What validation data chose: see `Thresholds`, `NeuralReading.weight` and `neurosym.calibration`.
    entailed_threshold: float = 0.6
    contradicted_threshold: float = 0.8
    relevance_threshold: float = 0.5
    neural_weight: float = 1.0
    calibration: tuple[float, ...] = ()


def parse_config(values: dict[str, Any]) -> Config:
    """Raises ValueError, naming the setting at fault."""
    config = parse_settings(Config, values)
    if config.input not in INPUTS:
        raise ValueError(f"input must be one of {', '.join(INPUTS)}")
    if config.reasoning_width % 4 or not (config.reasoning_width and config.reasoning_layers and config.rank):
        raise ValueError("reasoning_width must be a multiple of 4, and no size may be 0")
    return config


def read_config(folder: Path) -> Config:
    return read_settings(folder, KIND, parse_config)
