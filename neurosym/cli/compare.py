"""neurosym compare: set the neural reasoner, the solver and the final answer side by side."""

import argparse
from pathlib import Path

from neurosym.cli import options
from neurosym.cli.labelled import add_labelled, read_labelled
from neurosym.cli.streams import tell, warn
from neurosym.core.errors import InputError


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "compare",
        help="compare the neural reasoner with the solver",
        description="Answer labelled cases, and set the neural, symbolic and final answers side by side: "
        "a summary, a table, plots, and the cases that differ.",
        epilog="example: neurosym compare cases.jsonl -o comparison",
    )
    add_labelled(parser)
    parser.add_argument(
        "-o", "--output", type=options.path, required=True, metavar="DIR", help="the folder to write to"
    )
    parser.add_argument(
        "--trees",
        type=options.path,
        metavar="FILE",
        help="ShARC's follow-up trees, from which to derive each utterance's whole set to check",
    )
    options.add_model(parser)
    options.add_span_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.comparisons import prepare_comparison, write_comparison
    from neurosym.cli.progress import track
    from neurosym.experiments.answering import answer_all
    from neurosym.experiments.gold_sets import complete_labels
    from neurosym.experiments.statistics import summarise
    from neurosym.experiments.tables import comparison_table

    if arguments.trees and arguments.dataset != "sharc":
        raise InputError("--trees is for --dataset sharc.")
    examples, sizes = read_labelled(arguments), None
    if not examples:
        raise InputError(f"{arguments.cases} has no cases to compare.")
    if arguments.dataset == "sharc":
        examples, sizes = complete_labels(examples, arguments.cases, arguments.trees)
        if not arguments.trees:
            warn(["ShARC labels only the next question, so without --trees the condition F1 is too low."])
    inputs = {
        arguments.cases,
        arguments.trees,
        arguments.documents,
        *(example.case.rules for example in examples),
    }
    prepare_comparison(arguments.output, (path for path in inputs if isinstance(path, Path)))
    reasoner = options.load_reasoner(arguments)
    answered = answer_all(reasoner, track(examples, len(examples), "cases"), sizes, tell)
    summary = summarise([case.outcome for case in answered])
    write_comparison(arguments.output, summary, answered)
    if not summary["checked"]:
        warn(
            ["The neural reasoner ran on no case. It needs a trained model, and prose or a scenario to read."]
        )
    if summary["rule_texts"] == 1:
        warn(["All the cases are on one rule text, so there are no intervals."])
    print(comparison_table(summary), end="")
    tell(f"The summary, the plots and the cases that differ are in {arguments.output}.")
    return 1 if summary["failed"] else 0
