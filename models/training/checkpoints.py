"""Writes weights and training state as safetensors, each file in one step."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from neurosym.core.errors import ModelError
from neurosym.models.config import CHECKPOINT_FILE, CONFIG_FILE, WEIGHTS_FILE
from neurosym.models.treasoner import TReasoner

_FORMAT = 1


@dataclass(frozen=True)
class Checkpoint:
    # A hash of the recipe up to each stage that has been started, and the steps done in the last of them.
    stages: tuple[str, ...]
    step: int
    weights: Mapping[str, Tensor]
    # The weights that the stage started from. Its lessons were made with them.
    start: Mapping[str, Tensor]
    optimizer: Mapping[str, Tensor]


def snapshot(model: TReasoner) -> dict[str, Tensor]:
    return {name: parameter.detach().cpu().clone() for name, parameter in model.own_parameters().items()}


def write_checkpoint(folder: Path, checkpoint: Checkpoint) -> None:
    groups = {"weights": checkpoint.weights, "start": checkpoint.start, "optimizer": checkpoint.optimizer}
    tensors = {
        f"{group}/{name}": t.cpu().clone() for group, found in groups.items() for name, t in found.items()
    }
    progress = {"format": _FORMAT, "stages": checkpoint.stages, "step": checkpoint.step}
    _replace(folder / CHECKPOINT_FILE, save(tensors, {"progress": json.dumps(progress)}))


def read_checkpoint(folder: Path) -> Checkpoint | None:
    path = folder / CHECKPOINT_FILE
    if not path.exists():
        return None
    groups: dict[str, dict[str, Tensor]] = {"weights": {}, "start": {}, "optimizer": {}}
    try:
        with safe_open(path, "pt") as file:
            progress = json.loads((file.metadata() or {})["progress"])
            if progress["format"] != _FORMAT:
                raise ValueError(
                    f"its format is {progress['format']}, and this release reads format {_FORMAT}"
                )
            for key in list(file.keys()):
                group, _, name = key.partition("/")
                groups[group][name] = file.get_tensor(key)
        return Checkpoint(tuple(progress["stages"]), progress["step"], **groups)
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(
            f"The checkpoint {path} cannot be read ({error}). Train into another folder."
        ) from error


def export(model: TReasoner, folder: Path) -> None:
    """Write what `--model` loads: the settings, and the trained weights at half precision."""
    _replace(folder / WEIGHTS_FILE, save({name: tensor.half() for name, tensor in snapshot(model).items()}))
    _replace(folder / CONFIG_FILE, model.config.to_json().encode())


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
