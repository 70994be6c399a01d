"""neurosym study: train each variant of a recipe, and compare the sides on each test."""

import argparse

from neurosym.cli import options
from neurosym.cli.streams import tell
from neurosym.core.errors import InputError


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "study",
        help="run an experiment from a recipe",
        description="Train each variant of a recipe on each seed, then compare the neural, symbolic and "
        "final answers on each of its tests. Run the same command again to resume.",
        epilog="example: neurosym study recipes/studies/layers.toml --data data -o runs/layers",
    )
    parser.add_argument(
        "recipe", type=options.path, metavar="RECIPE", help="a TOML file with a [study] table"
    )
    parser.add_argument(
        "-o", "--output", type=options.path, required=True, metavar="DIR", help="the folder to write to"
    )
    parser.add_argument(
        "--data", type=options.path, metavar="DIR", help="the folder that {data} stands for in the recipe"
    )
    parser.add_argument(
        "--cache",
        type=options.path,
        metavar="FILE",
        help="keep the encoder's outputs here, to share them between studies (default: in DIR)",
    )
    options.add_device(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.comparisons import prepare_study, write_comparison, write_study
    from neurosym.experiments.design import read_study
    from neurosym.experiments.tables import study_table
    from neurosym.models.backbone import locate

    study, folder = read_study(arguments.recipe, arguments.data), arguments.output
    prepare_study(folder, [arguments.recipe])
    for backbone in {recipe.model.backbone for recipe in study.variants.values()}:
        locate(backbone)
    from neurosym.experiments.study import run_study
    from neurosym.models.training.processes import join

    if join(arguments.device).num_processes > 1:
        raise InputError("A study runs in one process. Start it without accelerate launch.")
    summary = run_study(study, folder, arguments.cache or folder / "encoder.cache", write_comparison, tell)
    write_study(folder, summary)
    print(study_table(summary), end="")
    tell(f"The summary, the plot and each run's comparisons are in {folder}.")
    return 1 if any(row["failed"] for row in summary["rows"]) else 0
