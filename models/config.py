"""A trained model's settings, and the files that hold it. Nothing here needs torch."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from neurosym.core.errors import ModelError
from neurosym.models.backbone import DEFAULT_BACKBONE, locate

FORMAT = 1
CONFIG_FILE = "treasoner.json"
WEIGHTS_FILE = "treasoner.safetensors"
CHECKPOINT_FILE = "checkpoint.safetensors"
SHIPPED = Path(__file__).parent / "weights"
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

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n"


def parse_config(values: dict[str, Any]) -> Config:
    """Raises ValueError, naming the setting at fault."""
    defaults = {field.name: field.default for field in fields(Config)}
    for name, value in values.items():
        if name not in defaults:
            raise ValueError(f"there is no setting {name!r}")
        wanted = {tuple: (list, tuple), float: (int, float)}.get(
            type(defaults[name]), (type(defaults[name]),)
        )
        if type(value) not in wanted or (type(value) in (int, float) and value < 0):
            raise ValueError(f"{name} cannot be {value!r}")
    settings: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
    config = Config(**settings)
    if config.input not in INPUTS:
        raise ValueError(f"input must be one of {', '.join(INPUTS)}")
    if config.reasoning_width % 4 or not (config.reasoning_width and config.reasoning_layers and config.rank):
        raise ValueError("reasoning_width must be a multiple of 4, and no size may be 0")
    return config


def read_config(folder: Path) -> Config:
    try:
        values = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8-sig"))
        version = values.pop("format", None) if isinstance(values, dict) else None
        if version != FORMAT:
            raise ValueError(f"its format is {version!r}, and this release reads format {FORMAT}")
        return parse_config(values)
    except ValueError as error:
        raise ModelError(f"{folder / CONFIG_FILE} cannot be used: {error}.") from error


def locate_model(name: str | Path | None) -> None:
    """Fetch what a model needs. Doing this before torch is imported makes a wrong name fail at once."""
    folder = SHIPPED if name is None else Path(name).expanduser()
    trained = (folder / CONFIG_FILE).is_file()
    locate(read_config(folder).backbone if trained else name or DEFAULT_BACKBONE)
