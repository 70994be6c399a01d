"""neurosym evaluate: score the answers to labelled cases."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from neurosym.cli import options
from neurosym.cli.streams import tell, to_json
from neurosym.core.errors import InputError, ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.core.answer import Answer
    from neurosym.core.case import Example


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "evaluate",
        help="score the answers to labelled cases",
        description="Answer labelled cases as `ask` would, and print the scores, in percent.",
        epilog="example: neurosym evaluate sharc_dev.json --dataset sharc",
    )
    parser.add_argument(
        "cases", type=options.path, metavar="CASES", help="cases with a decision each, or a data set's file"
    )
    options.add_dataset(parser)
    parser.add_argument("--rules", type=options.path, help="the rules for cases that name none")
    parser.add_argument(
        "--validation",
        action="store_true",
        help="of a ShARC training file, take the validation fifth and add irrelevant questions",
    )
    parser.add_argument(
        "--without-shortcuts",
        action="store_true",
        help="change ShARC's histories and scenarios so that they do not hint at the labels",
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    options.add_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.progress import track
    from neurosym.evaluation import summarise
    from neurosym.pipeline import Reasoner

    examples = _examples(arguments)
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


def _examples(arguments: argparse.Namespace) -> list[Example]:
    if arguments.dataset is None:
        from neurosym.cases import read_examples

        if arguments.validation or arguments.without_shortcuts:
            raise InputError("--validation and --without-shortcuts are for --dataset sharc.")
        return read_examples(arguments.cases, arguments.rules)
    from neurosym.datasets import sharc, shortcuts

    examples = sharc.read_examples(arguments.cases)
    if arguments.validation:
        held = [example for example in examples if sharc.is_validation(str(example.case.rules))]
        examples = shortcuts.add_irrelevant(held, shortcuts.IRRELEVANT_SHARE, seed=0)
    return shortcuts.remove_shortcuts(examples, seed=0) if arguments.without_shortcuts else examples
