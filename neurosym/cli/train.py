"""neurosym train: run a training recipe."""

import argparse

from neurosym.cli import options
from neurosym.cli.streams import tell
from neurosym.core.errors import InputError


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "train",
        help="train a model from a recipe",
        description="Train a model from a TOML recipe. Run the same command again to resume a stopped run.",
        epilog="example: neurosym train recipes/treasoner.toml --data data -o runs/treasoner",
    )
    parser.add_argument("recipe", type=options.path, metavar="RECIPE", help="a TOML file")
    parser.add_argument(
        "-o", "--output", type=options.path, required=True, metavar="DIR", help="the folder for the model"
    )
    parser.add_argument(
        "--data", type=options.path, metavar="DIR", help="the folder that {data} stands for in the recipe"
    )
    parser.add_argument("--seed", type=int, help="use this seed, not the recipe's")
    options.add_device(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from dataclasses import replace

    from neurosym.models.backbone import locate
    from neurosym.models.settings import CHECKPOINT_FILE, settings_file
    from neurosym.training.recipe import read_recipe

    recipe, folder = read_recipe(arguments.recipe, arguments.data), arguments.output
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The output {folder} is a file. Name a folder.")
    if settings_file(folder, recipe.kind).exists() and not (folder / CHECKPOINT_FILE).exists():
        raise InputError(f"{folder} holds a model already, and no run to resume. Name another folder.")
    locate(recipe.model.backbone)
    from neurosym.models.training.processes import training_on
    from neurosym.training.run import train

    with training_on(arguments.device) as main:
        train(recipe if arguments.seed is None else replace(recipe, seed=arguments.seed), folder, tell)
    if main:
        tell(f"The model is in {folder}.")
    return 0
