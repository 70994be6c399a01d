"""neurosym evaluate: score the answers to labelled cases."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.cli import options
from neurosym.cli.labelled import add_labelled, read_labelled
from neurosym.cli.streams import tell, to_json

if TYPE_CHECKING:
    from neurosym.bulk import Job, Task
    from neurosym.core.case import Example

E = TypeVar("E", bound="Example")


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
    from neurosym.bulk import Job, Task
    from neurosym.evaluation import summarise

    job = Job(arguments.model, arguments.span_model, arguments.device)
    answers = _results(job, examples, lambda example: Task(example.case))
    return summarise(examples, answers, sharc=arguments.dataset == "sharc")


def _score_conditionalqa(examples: Sequence[Example], arguments: argparse.Namespace) -> dict[str, Any]:
    from neurosym.datasets.conditionalqa.adapter import summarise
    from neurosym.datasets.conditionalqa.files import Labelled
    from neurosym.datasets.conditionalqa.job import QuestionJob, as_task

    labelled = [example for example in examples if isinstance(example, Labelled)]
    job = QuestionJob(arguments.model, arguments.span_model, arguments.device)
    predictions = _results(job, labelled, lambda example: as_task(example.source, example.case))
    return summarise([example.source for example in labelled], predictions)


def _results(job: Job, examples: Sequence[E], task_of: Callable[[E], Task]) -> list[Any]:
    """A case that fails has None."""
    from neurosym.bulk import Failure, answer_all
    from neurosym.cli.progress import track

    results = []
    for example, result in track(answer_all(job, examples, task_of), len(examples), "cases"):
        if isinstance(result, Failure):
            tell(f"error: case {example.case.id}: {result.message}")
        results.append(None if isinstance(result, Failure) else result)
    return results


def _print(scores: dict[str, Any], indent: str = "") -> None:
    for name, value in scores.items():
        words = indent + name.replace("_", " ")
        if isinstance(value, dict):
            print(words)
            _print(value, indent + "  ")
        elif name != "format" and value is not None:
            print(f"{words:24}{value:>7}")
