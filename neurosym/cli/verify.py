"""neurosym verify: check that stored decisions follow from their trees."""

import argparse
from collections import Counter

from neurosym.cli import options
from neurosym.cli.streams import printable, warn

_SCOPE = (
    "This proves the logic: each decision and its conditions follow from the record's tree, values and "
    "constraints. It does not prove that the English of the rules or of a scenario was read rightly."
)


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "verify",
        help="check the records of an audit, with no model",
        description=f"Check records with a small checker that shares no code with the solver. {_SCOPE}",
        epilog="example: neurosym verify audit/records.jsonl",
    )
    parser.add_argument(
        "records",
        type=options.path,
        metavar="RECORDS",
        help="an audit's folder or its records.jsonl, or answers from 'predict' or 'ask --json'",
    )
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.audit.folder import RECORDS, UNFINISHED
    from neurosym.audit.verify import verify

    path = arguments.records / RECORDS if arguments.records.is_dir() else arguments.records
    if path.name == RECORDS and (path.parent / UNFINISHED).exists():
        warn(["The audit is unfinished, so these are not all of its records."])
    counts: Counter[str] = Counter()
    for verdict in verify(path):
        if verdict.faults:
            counts["failed"] += 1
            case = "" if verdict.id is None else f", case {verdict.id}"
            print(printable(f"line {verdict.line}{case}: {'; '.join(verdict.faults)}."))
        elif verdict.decision is None:
            counts["error"] += 1
        else:
            counts["form" if verdict.decision in ("conflict", "irrelevant") else "proved"] += 1
    print(f"Records: {counts.total():,}. Proved: {counts['proved']:,}. Failed: {counts['failed']:,}.")
    if counts["form"]:
        print(f"Conflict or irrelevant, with no proof to check but their form: {counts['form']:,}.")
    if counts["error"]:
        print(f"Error records passed over: {counts['error']:,}.")
    print(_SCOPE)
    return 1 if counts["failed"] else 0
