"""neurosym ask: answer one question."""

import argparse
import sys
from pathlib import Path
from typing import Any

from neurosym.cli import options
from neurosym.cli.streams import print_data, tell, to_json, warn

_STANDARD_OUTPUT = Path("-")


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "ask",
        help="answer one question, with the tree that proves it",
        description="Answer one question about a set of rules, with the tree that proves the answer.",
        epilog='example: neurosym ask grant.md --question "Can I get it?" --scenario "I am 70."',
    )
    options.add_rules(parser)
    add_case(parser)
    parser.add_argument(
        "--history",
        type=options.words,
        action="append",
        nargs=2,
        default=[],
        metavar=("QUESTION", "ANSWER"),
        help="a follow-up question and its answer; may be repeated",
    )
    options.add_assumptions(parser)
    options.add_model(parser)
    options.add_span_model(parser)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the answer as JSON")
    output.add_argument(
        "--html",
        type=options.path,
        nargs="?",
        const=_STANDARD_OUTPUT,
        metavar="FILE",
        help="write the answer as a web page, to FILE or else to standard output",
    )
    options.add_export(output)
    return parser


def add_case(parser: argparse.ArgumentParser) -> None:
    """The arguments that `chat` takes too."""
    parser.add_argument(
        "-q", "--question", type=options.words, default="", help="optional for a .rules file with one result"
    )
    parser.add_argument("-s", "--scenario", type=options.words, default="", help="the situation, in English")
    parser.add_argument(
        "--fact",
        type=_fact,
        action="append",
        default=[],
        metavar="ID=VALUE",
        help="something known for certain, such as resident=yes or age=70; may be repeated",
    )
    parser.add_argument("--result", type=options.words, metavar="ID", help="the result to ask about")


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.outputs import check_output, model_files, with_documents, write_whole
    from neurosym.core.case import Case, Turn

    case = Case(
        arguments.rules,
        arguments.question,
        arguments.scenario,
        tuple(Turn(*turn) for turn in arguments.history),
        facts_of(arguments.fact),
        arguments.result,
        arguments.as_of,
        arguments.assume_no_exclusions,
    )
    page = arguments.html if arguments.html != _STANDARD_OUTPUT else None
    if page:
        check_output(page, [*with_documents([arguments.rules]), *model_files(arguments.model)])
    answer = options.load_reasoner(arguments)._answer(case)
    warn(answer.warnings)
    if arguments.json:
        print(to_json(answer.to_dict(), 2, sys.stdout.encoding))
    elif arguments.html:
        from neurosym.report.html import answer_page

        if page:
            write_whole(page, answer_page(answer, case))
            tell(f"Wrote {page}.")
        else:
            print_data(answer_page(answer, case))
    elif arguments.export:
        from neurosym.report.export import export

        print_data(export(arguments.export, answer))
    else:
        from neurosym.report.terminal import print_answer

        print_answer(answer, sys.stdout)
    return 0


def _fact(argument: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in options.words(argument).partition("="))
    if not name or not value:
        raise argparse.ArgumentTypeError(
            f"{argument!r} is not of the form ID=VALUE, like resident=yes or age=70"
        )
    return name, value


def facts_of(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """A name with several values keeps them all, since they may clash."""
    values: dict[str, tuple[str, ...]] = {}
    for name, value in dict.fromkeys(pairs):
        values[name] = (*values.get(name, ()), value)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}
