"""The arguments that several commands take."""

from __future__ import annotations

import argparse
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from neurosym.core.errors import InputError

if TYPE_CHECKING:
    from neurosym.pipeline import Reasoner

Commands: TypeAlias = "argparse._SubParsersAction"


def words(argument: str) -> str:
    """An argument as it was typed, even where the locale could not decode it."""
    data = argument.encode("utf-8", "surrogateescape")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def path(argument: str) -> Path:
    if not argument:
        raise argparse.ArgumentTypeError("the file name is empty")
    return Path(argument)


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rules", type=path, metavar="RULES", help="a text, Markdown, HTML, PDF, Word or .rules file"
    )


def add_dataset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dataset", choices=("sharc", "conditionalqa"), help="read this data set's official format"
    )
    parser.add_argument("--documents", type=path, metavar="FILE", help="ConditionalQA's file of documents")


def check_dataset(arguments: argparse.Namespace) -> None:
    if arguments.dataset == "conditionalqa" and arguments.documents is None:
        raise InputError("--dataset conditionalqa needs its file of documents. Give it with --documents.")
    if arguments.dataset != "conditionalqa" and arguments.documents is not None:
        raise InputError("--documents is for --dataset conditionalqa.")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="MODEL", help="a model's name on the Hugging Face hub, or a folder"
    )
    add_device(parser)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        type=_device,
        help="where models run: cpu, cuda or cuda:N (default: auto, which is CUDA where there is one)",
    )


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        type=_address,
        metavar="ADDRESS",
        help="answer the cases on a Dask cluster that you trust, such as tcp://host:8786",
    )


def load_reasoner(arguments: argparse.Namespace) -> Reasoner:
    from neurosym.pipeline import Reasoner
    from neurosym.readings import on_disk

    return on_disk(Reasoner.load(arguments.model, getattr(arguments, "span_model", None), arguments.device))


def add_span_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--span-model",
        metavar="MODEL",
        help="what finds answers that are not yes or no: a hub name, a folder, or conditionalqa "
        "(weights for research use only)",
    )


def add_export(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--export", choices=("dot", "node-link", "dimacs"), help="print the tree in this format instead"
    )


def add_assumptions(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as-of", type=_date, metavar="YYYY-MM-DD", help="the day on which ages and durations are counted"
    )
    parser.add_argument(
        "--assume-no-exclusions",
        action="store_true",
        help="take it that no exclusion applies unless one is stated, and list what was assumed",
    )


def _device(argument: str) -> str:
    from neurosym.models.devices import check_device

    try:
        check_device(argument)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return argument


def _address(argument: str) -> str:
    if not argument.strip():
        raise argparse.ArgumentTypeError("the address is empty")
    return argument.strip()


def _date(argument: str) -> date:
    from neurosym.cases import parse_date

    try:
        return parse_date(argument)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
