"""neurosym predict: answer a file of cases."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurosym.cli import options
from neurosym.cli.streams import tell, to_json, warn
from neurosym.core.errors import ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.cases import BadCase
    from neurosym.core.case import Case
    from neurosym.pipeline import Reasoner

# The output has them all.
_MESSAGES_SHOWN = 10


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "predict",
        help="answer a file of cases",
        description="Answer each case of a JSON Lines file, and write one answer a line, in the same order.",
        epilog="example: neurosym predict cases.jsonl -o answers.jsonl",
    )
    parser.add_argument(
        "cases", type=options.path, metavar="CASES", help="a JSON Lines file, one case a line"
    )
    parser.add_argument(
        "-o", "--output", type=options.path, required=True, metavar="OUT", help="the file for the answers"
    )
    parser.add_argument("--rules", type=options.path, help="the rules for cases that name none")
    options.add_dataset(parser)
    options.add_assumptions(parser)
    options.add_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from contextlib import closing

    from neurosym.cases import read_cases
    from neurosym.cli.outputs import line_writer
    from neurosym.cli.progress import track
    from neurosym.pipeline import Reasoner

    if arguments.dataset:
        return _run_sharc(arguments)
    # The cases are gone through twice, which a pipe does not allow.
    kept = None if arguments.cases.is_file() else list(read_cases(arguments.cases, arguments.rules))
    total = _survey(kept or read_cases(arguments.cases, arguments.rules), arguments)
    reasoner = Reasoner.load(arguments.model)
    if arguments.rules:
        reasoner._rulebook(arguments.rules)
    failed = 0
    shown: set[str] = set()
    cases = track(kept or read_cases(arguments.cases, arguments.rules), total, "cases")
    with line_writer(arguments.output) as write, closing(cases):
        for case in cases:
            row = _answer(reasoner, case, arguments)
            write(to_json(row))
            failed += "error" in row
            if "error" in row and failed <= _MESSAGES_SHOWN:
                tell(f"error: {'' if case.id is None else f'case {case.id}: '}{row['error']}")
            fresh = [warning for warning in row.get("warnings", ()) if warning not in shown]
            warn(fresh := fresh[: _MESSAGES_SHOWN - len(shown)])
            shown.update(fresh)
    tell(f"Answered {total - failed:,} of {total:,} cases in {arguments.output}.")
    if failed:
        tell(f"{failed:,} failed. Each has a line with its error.")
    return 1 if failed else 0


def _run_sharc(arguments: argparse.Namespace) -> int:
    """The official file is one JSON array, so it is written when all is done, or on Ctrl-C with what is."""
    from neurosym.cli.outputs import write_whole
    from neurosym.cli.progress import track
    from neurosym.datasets import sharc
    from neurosym.pipeline import Reasoner

    cases = sharc.read_cases(arguments.cases)
    _survey(cases, arguments)
    reasoner = Reasoner.load(arguments.model)
    rows, failed = [], 0
    try:
        for case in track(cases, len(cases), "cases"):
            row = _answer(reasoner, case, arguments)
            if "error" in row:
                failed += 1
                tell(f"error: case {case.id}: {row['error']}")
            rows.append(sharc.prediction(case.id, row.get("decision", "inquire"), row.get("follow_up")))
    finally:
        if rows:
            write_whole(arguments.output, "[\n" + ",\n".join(map(to_json, rows)) + "\n]\n")
    tell(f"Answered {len(cases) - failed:,} of {len(cases):,} cases in {arguments.output}.")
    return 1 if failed else 0


def _survey(cases: Iterable[Case | BadCase], arguments: argparse.Namespace) -> int:
    """Count the cases, and make sure that the output is none of the files that they need."""
    from neurosym.cli.outputs import check_output, model_files, with_documents

    total = 0
    files: set[Path] = set()
    for case in cases:
        total += 1
        if isinstance(case.rules, Path):
            files.add(case.rules)
    if arguments.rules and arguments.rules not in files:
        warn([f"{arguments.rules} is not used: --rules is only for cases that name no rules."])
        files.add(arguments.rules)
    check_output(
        arguments.output, [arguments.cases, *with_documents(sorted(files)), *model_files(arguments.model)]
    )
    return total


def _answer(reasoner: Reasoner, case: Case | BadCase, arguments: argparse.Namespace) -> dict[str, Any]:
    from dataclasses import replace

    from neurosym.cases import BadCase

    if isinstance(case, BadCase):
        return {"id": case.id, "error": case.error}
    assume = case.assume_no_exclusions or arguments.assume_no_exclusions
    case = replace(case, as_of=case.as_of or arguments.as_of, assume_no_exclusions=assume)
    try:
        return {"id": case.id, **reasoner._answer(case).to_dict()}
    except ModelError:
        raise
    except NeurosymError as error:
        return {"id": case.id, "error": str(error)}
    except Exception as error:
        # A fault in one case must not cost the rest of a long run.
        return {"id": case.id, "error": f"neurosym failed on this case: {type(error).__name__}: {error}"}
