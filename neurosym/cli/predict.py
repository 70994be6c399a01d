"""neurosym predict: answer a file of cases."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.cli import options
from neurosym.cli.streams import tell, to_json, warn
from neurosym.core.case import Case
from neurosym.core.errors import ModelError, NeurosymError

if TYPE_CHECKING:
    from neurosym.cases import BadCase
    from neurosym.pipeline import Reasoner

# The output has them all.
_MESSAGES_SHOWN = 10
T = TypeVar("T")
Row = dict[str, Any]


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
    options.add_span_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from contextlib import closing

    from neurosym.cases import read_cases
    from neurosym.cli.outputs import line_writer
    from neurosym.cli.progress import track
    from neurosym.pipeline import Reasoner

    options.check_dataset(arguments)
    if arguments.dataset:
        return _run_sharc(arguments) if arguments.dataset == "sharc" else _run_conditionalqa(arguments)
    # The cases are gone through twice, which a pipe does not allow.
    kept = None if arguments.cases.is_file() else list(read_cases(arguments.cases, arguments.rules))
    total = _survey(kept or read_cases(arguments.cases, arguments.rules), arguments)
    reasoner = Reasoner.load(arguments.model, arguments.span_model)
    if arguments.rules:
        # A bad file fails here, once. With a question, only one part of a long document is read.
        reasoner._read_for(Case(arguments.rules, "?"))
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
    from neurosym.datasets import sharc
    from neurosym.pipeline import Reasoner

    cases = sharc.read_cases(arguments.cases)
    _survey(cases, arguments)
    reasoner = Reasoner.load(arguments.model, arguments.span_model)

    def entry(case: Case) -> tuple[Row, Row]:
        row = _answer(reasoner, case, arguments)
        return row, sharc.prediction(case.id, row.get("decision", "inquire"), row.get("follow_up"))

    return _write_array(arguments.output, cases, entry)


def _run_conditionalqa(arguments: argparse.Namespace) -> int:
    from neurosym.datasets.conditionalqa.adapter import Adapter
    from neurosym.datasets.conditionalqa.files import Question, as_case, prediction, read_questions

    questions = read_questions(arguments.cases, arguments.documents)
    _survey((), arguments)
    adapter = Adapter(arguments.model, arguments.span_model)

    def entry(question: Question) -> tuple[Row, Row]:
        row = _guarded(
            question.id,
            lambda: {"replies": adapter.predict(question, _assuming(as_case(question), arguments)).final},
        )
        return row, prediction(question, row.get("replies", ()))

    return _write_array(arguments.output, questions, entry)


def _write_array(output: Path, cases: Sequence[T], entry: Callable[[T], tuple[Row, Row]]) -> int:
    """An official file is one JSON array, so it is written when all is done, or on Ctrl-C with what is.

    `entry` gives a case's own row, which may hold an error, and the official one.
    """
    from neurosym.cli.outputs import write_whole
    from neurosym.cli.progress import track

    rows, failed = [], 0
    try:
        for case in track(cases, len(cases), "cases"):
            row, official = entry(case)
            if "error" in row:
                failed += 1
                tell(f"error: case {row['id']}: {row['error']}")
            rows.append(official)
    except ModelError:
        # It may show only after some cases that needed no model, which must not replace an earlier output.
        rows.clear()
        raise
    finally:
        if rows:
            write_whole(output, "[\n" + ",\n".join(map(to_json, rows)) + "\n]\n")
    tell(f"Answered {len(cases) - failed:,} of {len(cases):,} cases in {output}.")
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
    models = [*model_files(arguments.model), *model_files(arguments.span_model)]
    given = [path for path in (arguments.cases, arguments.documents) if path]
    check_output(arguments.output, [*given, *with_documents(sorted(files)), *models])
    return total


def _answer(reasoner: Reasoner, case: Case | BadCase, arguments: argparse.Namespace) -> Row:
    from neurosym.cases import BadCase

    if isinstance(case, BadCase):
        return {"id": case.id, "error": case.error}
    return _guarded(case.id, lambda: reasoner._answer(_assuming(case, arguments)).to_dict())


def _assuming(case: Case, arguments: argparse.Namespace) -> Case:
    from dataclasses import replace

    assume = case.assume_no_exclusions or arguments.assume_no_exclusions
    return replace(case, as_of=case.as_of or arguments.as_of, assume_no_exclusions=assume)


def _guarded(name: object, answer: Callable[[], Row]) -> Row:
    try:
        return {"id": name, **answer()}
    except ModelError:
        raise
    except NeurosymError as error:
        return {"id": name, "error": str(error)}
    except Exception as error:
        # A fault in one case must not cost the rest of a long run.
        return {"id": name, "error": f"neurosym failed on this case: {type(error).__name__}: {error}"}
