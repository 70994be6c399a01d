"""Runs a recipe from its first stage to a folder that holds the trained model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError
from neurosym.models.training.loop import Lessons, Trainer
from neurosym.training.kinds import Data, find_kind
from neurosym.training.recipe import Recipe, Stage


def train(
    recipe: Recipe, folder: Path, report: Callable[[str], None], watch: Callable[[Any], None] | None = None
) -> Trainer:
    """Goes on from the folder's checkpoint, if it has one. `watch` gets the model before the first stage."""
    folder.mkdir(parents=True, exist_ok=True)
    kind = find_kind(recipe.kind)
    trainer = Trainer(
        partial(kind.build, recipe.model), kind.objective, recipe.seed, recipe.precision, folder, report
    )
    if recipe.start:
        trainer.start_from(recipe.start)
    if watch:
        watch(trainer.model)
    for stage in recipe.stages:
        trainer.run_stage(
            stage.name, recipe.fingerprint(stage), stage.schedule, partial(_prepare, recipe, stage, trainer)
        )
    # The other processes are done here. To wait for a long calibration would run into their time limit.
    trainer.accelerator.wait_for_everyone()
    if kind.calibrate and recipe.calibration and trainer.accelerator.is_main_process:
        with trainer.precision():
            trainer.model.config = kind.calibrate(trainer.model, recipe.calibration, recipe.seed, report)
    trainer.finish(recipe.kind)
    return trainer


def _prepare(recipe: Recipe, stage: Stage, trainer: Trainer) -> list[Lessons]:
    make, sources = find_kind(recipe.kind).lessons, []
    for data in stage.data:
        name = _name(data)
        trainer.report(f"Stage {stage.name}: preparing {name}.")
        train, validation = (
            make(data, split, recipe.seed, trainer.model) for split in ("train", "validation")
        )
        if not train:
            raise InputError(f"In stage {stage.name!r}, the data {name} gives nothing to train on.")
        trainer.report(
            f"Stage {stage.name}: {len(train):,} lessons to train on and {len(validation):,} to validate on."
        )
        sources.append(Lessons(name, data.weight, train, validation))
    return sources


def _name(data: Data) -> str:
    options = [f"{key}={value}" for key, value in data.options.items() if not isinstance(value, Path)]
    return " ".join([data.source, data.task, *([data.path.name] if data.path else []), *options])
