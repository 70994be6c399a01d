"""neurosym audit: check a file of recorded decisions against the rules."""

from __future__ import annotations

import argparse
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurosym.audit.options import REVIEW_BELOW, Options
from neurosym.cli import options
from neurosym.cli.streams import printable, tell, warn

if TYPE_CHECKING:
    from neurosym.audit.summary import Summary


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "audit",
        help="find the recorded decisions that the rules do not support",
        description="Check each recorded decision against the rules, and write findings.csv, report.html and "
        "records.jsonl. The columns are id, decision, and a scenario, or one for each condition or quantity, "
        "or both. The same command resumes a run that was interrupted.",
        epilog="example: neurosym audit decisions.csv --rules grant.rules -o audit",
    )
    add = parser.add_argument
    add("cases", type=options.path, metavar="CASES", help="a CSV, XLSX or JSON Lines file, one case a row")
    add("--rules", type=options.path, help="the rules, for cases that name none of their own")
    add("-o", "--output", type=options.path, required=True, metavar="DIR", help="the folder to write")
    add("-q", "--question", type=options.words, default="", help="the question, for cases that give none")
    add("--result", type=options.words, metavar="ID", help="the result that the decisions are about")
    add("--against", type=options.path, metavar="OLD_RULES", help="list the cases whose outcome has turned")
    add(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="HEADING=NAME",
        help="what a column holds, as in Outcome=decision; with no NAME, leave it out; may be repeated",
    )
    add("--sheet", type=options.words, metavar="NAME", help="the sheet of an XLSX workbook")
    add("--date-order", choices=("dmy", "mdy"), help="how to read a date such as 01/02/2024")
    add("--decimal", choices=("point", "comma"), help="the decimal mark, for a number such as 1.234")
    add(
        "--review-below",
        type=_probability,
        default=REVIEW_BELOW,
        metavar="P",
        help="the confidence under which a case is left for review (default: %(default)s)",
    )
    add("--force", action="store_true", help="replace the audit in DIR, finished or not")
    options.add_assumptions(parser)
    options.add_model(parser)
    options.add_scheduler(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.audit.findings import notes
    from neurosym.audit.folder import UNFINISHED
    from neurosym.audit.run import audit
    from neurosym.cluster import ClusterError

    given: dict[str, Any] = vars(arguments) | {"columns": tuple(arguments.column)}
    chosen = Options(**{field.name: given[field.name] for field in fields(Options)})
    try:
        summary = audit(chosen, arguments.output, arguments.force)
    except (KeyboardInterrupt, ClusterError):
        if (arguments.output / UNFINISHED).exists():
            tell(f"To resume, run the command again{' without --force' if arguments.force else ''}.")
        raise
    warn(summary.warnings)
    for record in summary.first_errors:
        tell(f"error: {_label(record)}: {' '.join(notes(record))}")
    if more := summary.failed - len(summary.first_errors):
        tell(f"{more:,} more rows have errors, each named in the findings.")
    _print_totals(summary)
    if arguments.against:
        _print_turned(summary, arguments.against, arguments.output)
    tell(f"Wrote findings.csv, report.html and records.jsonl in {arguments.output}.")
    return 1 if summary.failed else 0


def _print_totals(summary: Summary) -> None:
    from neurosym.audit.findings import FINDINGS

    width = len(f"{summary.total:,}")
    for finding, meaning in FINDINGS.items():
        print(f"{summary.findings[finding]:{width},} {finding:13} {meaning}")
    print(f"{summary.total:,} in all")
    if summary.claims:
        wrong, total = summary.claims[False], summary.claims.total()
        print(f"The claimed unsatisfied conditions are wrong in {wrong:,} of the {total:,} cases checked.")


def _print_turned(summary: Summary, old_rules: Path, output: Path) -> None:
    from neurosym.audit.folder import TURNED

    count = summary.turns.total()
    print(printable(f"\nCases whose outcome has turned since {old_rules.name}: {count:,}"))
    for record in summary.first_turned:
        print(printable(f"  {_label(record)}: was {record['against']['decision']}, is {record['decision']}"))
    if more := count - len(summary.first_turned):
        print(printable(f"  and {more:,} more, all in {output / TURNED}"))


def _label(record: Any) -> str:
    return f"row {record['row']}" + ("" if record["id"] is None else f", case {record['id']}")


def _column(argument: str) -> tuple[str, str]:
    heading, equals, name = options.words(argument).rpartition("=")
    if not equals or not heading.strip():
        raise argparse.ArgumentTypeError(
            f"{argument!r} is not of the form HEADING=NAME, like Outcome=decision"
        )
    return heading.strip(), name.strip()


def _probability(argument: str) -> float:
    try:
        if 0 <= float(argument) <= 1:
            return float(argument)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{argument!r} is not a number from 0 to 1")
