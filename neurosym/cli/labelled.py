"""The labelled cases or data set that a command scores."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from neurosym.cli import options
from neurosym.core.errors import InputError

if TYPE_CHECKING:
    from neurosym.core.case import Example


def add_labelled(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases", type=options.path, metavar="CASES", help="cases with a decision each, or a data set's file"
    )
    options.add_dataset(parser)
    parser.add_argument("--rules", type=options.path, help="the rules for cases that name none")
    parser.add_argument(
        "--validation",
        action="store_true",
        help="of a data set's training file, take the validation fifth, and add irrelevant questions "
        "to ShARC or other sections to ConditionalQA's partial documents",
    )
    parser.add_argument(
        "--without-shortcuts",
        action="store_true",
        help="change ShARC's histories and scenarios so that they do not hint at the labels",
    )


def read_labelled(arguments: argparse.Namespace) -> list[Example]:
    options.check_dataset(arguments)
    if arguments.without_shortcuts and arguments.dataset != "sharc":
        raise InputError("--without-shortcuts is for --dataset sharc.")
    if arguments.dataset == "conditionalqa":
        return _read_conditionalqa(arguments)
    if arguments.dataset is None:
        from neurosym.cases import read_examples

        if arguments.validation:
            raise InputError("--validation is for a data set. Name it with --dataset.")
        return read_examples(arguments.cases, arguments.rules)
    from neurosym.datasets.sharc_scoring import read_for_scoring

    return read_for_scoring(arguments.cases, arguments.validation, arguments.without_shortcuts)


def _read_conditionalqa(arguments: argparse.Namespace) -> list[Example]:
    from neurosym.datasets.conditionalqa.files import as_example, read_questions
    from neurosym.datasets.conditionalqa.splits import take_split

    questions = read_questions(arguments.cases, arguments.documents, labelled=True)
    if arguments.validation and not (questions := take_split(questions, validation=True)):
        raise InputError(f"{arguments.cases} has no question on a page of the validation fifth.")
    return [as_example(question) for question in questions]
