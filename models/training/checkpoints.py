"""Writes weights and training state as safetensors, each file in one step."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from neurosym.core.errors import ModelError
from neurosym.models.settings import CHECKPOINT_FILE, settings_file, weights_file, write_settings
from neurosym.models.trainable import Trainable, part_of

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


def snapshot(model: Trainable) -> dict[str, Tensor]:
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


def read_start(path: Path, model: Trainable) -> dict[str, Tensor]:
    """An exported model's weights, for the parts that `model` counts as trained."""
    try:
        weights = {name: t for name, t in load_file(path).items() if part_of(name) in model.config.trained}
    except (SafetensorError, OSError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    shapes = {name: parameter.shape for name, parameter in model.own_parameters().items()}
    for name, tensor in weights.items():
        if shapes.get(name) != tensor.shape:
            raise ModelError(
                f"The part {part_of(name)} of {path} does not fit the recipe's settings. "
                f'Keep its sizes, or set fresh = ["{part_of(name)}"].'
            )
    return weights


def export(model: Trainable, folder: Path, kind: str) -> None:
    """Write the settings, and the model's own weights at half precision."""
    _replace(weights_file(folder, kind), save({name: t.half() for name, t in snapshot(model).items()}))
    _replace(settings_file(folder, kind), write_settings(model.config).encode())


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
