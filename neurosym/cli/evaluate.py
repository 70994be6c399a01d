"""neurosym evaluate: score the answers to labelled cases."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.cli import options
from neurosym.cli.labelled import add_labelled, read_labelled
from neurosym.cli.streams import tell, to_json
from neurosym.core.errors import ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.core.case import Example

E = TypeVar("E", bound="Example")
T = TypeVar("T")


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
    options.add_span_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    examples = read_labelled(arguments)
    score = _score_conditionalqa if arguments.dataset == "conditionalqa" else _score_cases
    scores = score(examples, arguments)
    if arguments.json:
        print(to_json(scores))
    else:
        _print(scores)
    return 1 if scores["failed"] else 0


def _score_cases(examples: Sequence[Example], arguments: argparse.Namespace) -> dict[str, Any]:
    from neurosym.evaluation import summarise
    from neurosym.pipeline import Reasoner

    reasoner = Reasoner.load(arguments.model, arguments.span_model)
    answers = _answer_all(examples, lambda example: reasoner._answer(example.case))
    return summarise(examples, answers, sharc=arguments.dataset == "sharc")


def _score_conditionalqa(examples: Sequence[Example], arguments: argparse.Namespace) -> dict[str, Any]:
    from neurosym.datasets.conditionalqa.adapter import Adapter, summarise
    from neurosym.datasets.conditionalqa.files import Labelled

    labelled = [example for example in examples if isinstance(example, Labelled)]
    adapter = Adapter(arguments.model, arguments.span_model)
    predictions = _answer_all(labelled, lambda example: adapter.predict(example.source, example.case))
    return summarise([example.source for example in labelled], predictions)


def _answer_all(examples: Sequence[E], answer: Callable[[E], T]) -> list[T | None]:
    from neurosym.cli.progress import track

    answers: list[T | None] = []
    for example in track(examples, len(examples), "cases"):
        try:
            answers.append(answer(example))
        except ModelError:
            raise
        except NeurosymError as error:
            tell(f"error: case {example.case.id}: {error}")
            answers.append(None)
    return answers


def _print(scores: dict[str, Any], indent: str = "") -> None:
    for name, value in scores.items():
        words = indent + name.replace("_", " ")
        if isinstance(value, dict):
            print(words)
            _print(value, indent + "  ")
        elif name != "format" and value is not None:
            print(f"{words:24}{value:>7}")
