"""Runs a recipe from its first stage to a folder that `--model` loads."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from neurosym.core.errors import InputError
from neurosym.models.training.loop import Source, Trainer
from neurosym.training.recipe import Recipe, Stage
from neurosym.training.sources import lessons
from neurosym.training.tuning import tune


def train(recipe: Recipe, folder: Path, report: Callable[[str], None]) -> None:
    """Goes on from the folder's checkpoint, if it has one."""
    folder.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(recipe.model, recipe.seed, recipe.precision, folder, report)
    for stage in recipe.stages:
        trainer.run_stage(
            stage.name, recipe.fingerprint(stage), stage.schedule, partial(_prepare, recipe, stage, trainer)
        )
    if recipe.calibration and trainer.accelerator.is_main_process:
        with trainer.precision():
            trainer.model.config = tune(trainer.model, recipe.calibration, recipe.seed, report)
    trainer.finish()


def _prepare(recipe: Recipe, stage: Stage, trainer: Trainer) -> list[Source]:
    sources = []
    for data in stage.data:
        name = " ".join([data.source, data.task, *([data.path.name] if data.path else [])])
        trainer.report(f"Stage {stage.name}: preparing {name}.")
        train, validation = (
            lessons(data, split, recipe.seed, trainer.model) for split in ("train", "validation")
        )
        if not train:
            raise InputError(f"In stage {stage.name!r}, the data {name} gives nothing to train on.")
        trainer.report(
            f"Stage {stage.name}: {len(train):,} lessons to train on and {len(validation):,} to validate on."
        )
        sources.append(Source(name, data.weight, train, validation))
    return sources
