"""neurosym read: show how a document is read, and write the reading as a .rules file."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.cli import options
from neurosym.cli.streams import print_data, tell, warn
from neurosym.core.errors import InputError

if TYPE_CHECKING:
    from neurosym.core.rulebook import Rulebook


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "read",
        help="show how a document is read, and save the reading to correct it",
        description="Show a document's rules, the passages that were not read, and any faults in the rules.",
        epilog="example: neurosym read grant.md -o grant.rules",
    )
    options.add_rules(parser)
    parser.add_argument(
        "-o", "--output", type=options.path, metavar="FILE.rules", help="also save the reading"
    )
    parser.add_argument("--force", action="store_true", help="overwrite the output even if it was edited")
    options.add_export(parser)
    options.add_model(parser)
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.cli.outputs import write_whole
    from neurosym.core.quantity import constraints
    from neurosym.core.rulebook import conditions
    from neurosym.grammar.rules_file import write_rules
    from neurosym.report.export import export
    from neurosym.report.reading import print_rulebook
    from neurosym.solvers.checks import check

    if arguments.output:
        _check_output(arguments)
    rulebook = options.load_reasoner(arguments)._rulebook(arguments.rules)
    warn(rulebook.warnings)
    if arguments.output:
        write_whole(arguments.output, write_rules(_relocated(rulebook, arguments.rules, arguments.output)))
        tell(f"Wrote {arguments.output}.")
    clauses = constraints(conditions(*(result.rule for result in rulebook.results)))
    if arguments.export:
        print_data(export(arguments.export, rulebook, clauses))
    else:
        print_rulebook(rulebook, check(rulebook, clauses), sys.stdout)
    return 0


def _check_output(arguments: argparse.Namespace) -> None:
    from neurosym.cli.outputs import check_output, model_files, with_documents
    from neurosym.grammar.files import read_text
    from neurosym.grammar.rules_file import is_edited

    output: Path = arguments.output
    check_output(output, [*with_documents([arguments.rules]), *model_files(arguments.model)])
    if arguments.export and output.suffix.lower() != ".rules":
        raise InputError(f"-o saves a .rules file. To save the export, redirect it: > {output}")
    if arguments.force or not output.is_file() or not output.stat().st_size:
        return
    try:
        edited = is_edited(read_text(output))
    except InputError:
        edited = True
    if edited:
        raise InputError(f"{output} was written or edited by hand. Choose another name, or use --force.")


def _relocated(rulebook: Rulebook, rules: Path, output: Path) -> Rulebook:
    """The reading, with its document's path relative to the output, so that the two can move together."""
    from dataclasses import replace

    from neurosym.grammar.files import read_text
    from neurosym.grammar.rules_file import is_rules, parse_rules

    document = rules if rules.is_file() else None
    if document and is_rules(text := read_text(rules), rules.name):
        # Parsed afresh, so that a warning about a changed document is not saved with it.
        rulebook = parse_rules(text, str(rules))
        recorded = rulebook.source and rulebook.source.path
        document = rules.resolve().parent / recorded if recorded else None
    if rulebook.source is None:
        return rulebook
    path = _relative(document, output) if document else None
    return replace(rulebook, source=replace(rulebook.source, path=path))


def _relative(document: Path, output: Path) -> str:
    document = document.parent.resolve() / document.name
    try:
        return Path(os.path.relpath(document, output.resolve().parent)).as_posix()
    except ValueError:
        # On Windows there is no relative path to another drive.
        return document.as_posix()
