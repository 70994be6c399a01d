"""neurosym predict: answer a file of cases."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.cli import options
from neurosym.cli.streams import tell, to_json, warn
from neurosym.core.errors import ModelError

if TYPE_CHECKING:
    from neurosym.bulk import Failure, Job, Task
    from neurosym.cases import BadCase
    from neurosym.core.case import Case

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
    options.add_scheduler(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    options.check_dataset(arguments)
    runs = {None: _run_cases, "sharc": _run_sharc, "conditionalqa": _run_conditionalqa}
    return runs[arguments.dataset](arguments)


def _run_cases(arguments: argparse.Namespace) -> int:
    from neurosym.bulk import Failure, JsonJob
    from neurosym.cases import read_cases
    from neurosym.cli.outputs import line_writer

    # The cases are gone through twice, which a pipe does not allow.
    kept = None if arguments.cases.is_file() else list(read_cases(arguments.cases, arguments.rules))
    total = _survey(kept or read_cases(arguments.cases, arguments.rules), arguments)
    job = JsonJob(arguments.model, arguments.span_model, arguments.device)
    if arguments.rules:
        # A bad file fails here, once.
        job.reasoner._readings.check(arguments.rules)
    failed = 0
    shown: set[str] = set()
    cases = kept or read_cases(arguments.cases, arguments.rules)
    with _answering(job, cases, total, _task, arguments) as answered, line_writer(arguments.output) as write:
        for case, result in answered:
            row: Row = {
                "id": case.id,
                **({"error": result.message} if isinstance(result, Failure) else result),
            }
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
    from neurosym.bulk import JsonJob
    from neurosym.datasets import sharc

    def official(case: Case, answer: Row | None) -> Row:
        answer = answer or {"decision": "inquire"}
        return sharc.prediction(case.id, answer["decision"], answer.get("follow_up"))

    cases = sharc.read_cases(arguments.cases)
    _survey(cases, arguments)
    job = JsonJob(arguments.model, arguments.span_model, arguments.device)
    with _answering(job, cases, len(cases), _task, arguments) as answered:
        return _write_array(arguments.output, answered, official)


def _run_conditionalqa(arguments: argparse.Namespace) -> int:
    from neurosym.datasets.conditionalqa.files import Question, as_case, prediction, read_questions
    from neurosym.datasets.conditionalqa.job import QuestionJob, as_task

    def task(question: Question, arguments: argparse.Namespace) -> Task:
        return as_task(question, _assuming(as_case(question), arguments))

    questions = read_questions(arguments.cases, arguments.documents)
    _survey((), arguments)
    job = QuestionJob(arguments.model, arguments.span_model, arguments.device)
    with _answering(job, questions, len(questions), task, arguments) as answered:
        return _write_array(
            arguments.output,
            answered,
            lambda question, found: prediction(question, found.final if found else ()),
        )


@contextmanager
def _answering(
    job: Job,
    items: Iterable[T],
    total: int,
    task: Callable[[T, argparse.Namespace], Task | Failure],
    arguments: argparse.Namespace,
) -> Iterator[Iterator[tuple[T, Any]]]:
    from neurosym.bulk import answer_all
    from neurosym.cli.progress import track
    from neurosym.cluster import open_runner

    with (
        open_runner(arguments.scheduler) as runner,
        closing(answer_all(job, items, lambda item: task(item, arguments), runner)) as answered,
        closing(track(answered, total, "cases")) as tracked,
    ):
        yield tracked


def _write_array(
    output: Path, answered: Iterable[tuple[Any, Any]], official: Callable[[Any, Any], Row]
) -> int:
    """An official file is one JSON array, so it is written when all is done, or on Ctrl-C with what is.

    `official` makes a row of a case and its result, which is None if it failed.
    """
    from neurosym.bulk import Failure
    from neurosym.cli.outputs import write_whole

    rows, failed = [], 0
    try:
        for case, result in answered:
            if isinstance(result, Failure):
                failed += 1
                tell(f"error: case {case.id}: {result.message}")
            rows.append(official(case, None if isinstance(result, Failure) else result))
    except ModelError:
        # It may show only after some cases that needed no model, which must not replace an earlier output.
        rows.clear()
        raise
    finally:
        if rows:
            write_whole(output, "[\n" + ",\n".join(map(to_json, rows)) + "\n]\n")
    tell(f"Answered {len(rows) - failed:,} of {len(rows):,} cases in {output}.")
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


def _task(case: Case | BadCase, arguments: argparse.Namespace) -> Task | Failure:
    from neurosym.bulk import Failure, Task
    from neurosym.cases import BadCase

    return Failure(case.error) if isinstance(case, BadCase) else Task(_assuming(case, arguments))


def _assuming(case: Case, arguments: argparse.Namespace) -> Case:
    from dataclasses import replace

    assume = case.assume_no_exclusions or arguments.assume_no_exclusions
    return replace(case, as_of=case.as_of or arguments.as_of, assume_no_exclusions=assume)
