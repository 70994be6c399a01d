"""neurosym evaluate: score the answers to labelled cases."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from neurosym.cli import options
from neurosym.cli.labelled import add_labelled, read_labelled
from neurosym.cli.streams import tell, to_json
from neurosym.core.errors import ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.core.answer import Answer


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "evaluate",
        help="score the answers to labelled cases",
        description="Answer labelled cases as `ask` would, and print the scores, in percent.",
        epilog="example: neurosym evaluate sharc_dev.json --dataset sharc",
    )
    add_labelled(parser)
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    options.add_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.progress import track
    from neurosym.evaluation import summarise
    from neurosym.pipeline import Reasoner

    examples = read_labelled(arguments)
    reasoner = Reasoner.load(arguments.model)
    answers: list[Answer | None] = []
    for example in track(examples, len(examples), "cases"):
        try:
            answers.append(reasoner._answer(example.case))
        except ModelError:
            raise
        except NeurosymError as error:
            tell(f"error: case {example.case.id}: {error}")
            answers.append(None)
    scores = summarise(examples, answers, sharc=arguments.dataset == "sharc")
    if arguments.json:
        print(to_json(scores))
    else:
        for name, value in scores.items():
            if name != "format" and value is not None:
                print(f"{name.replace('_', ' '):22}{value:>7}")
    return 1 if scores["failed"] else 0
