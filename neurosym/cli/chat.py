"""neurosym chat: ask one question at a time until the answer is settled."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.cli import options
from neurosym.cli.ask import add_case, facts_of
from neurosym.cli.outputs import check_output
from neurosym.core.errors import InputError

if TYPE_CHECKING:
    from neurosym.conversation.dialogue import Conversation

# What `--resume` stands for when it names no file.
_LATEST = Path()


def add_parser(commands: options.Commands) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "chat",
        help="ask one question at a time until the answer is settled",
        description="Ask one question at a time until the answer is settled. Reply with yes, no, don't know, "
        "a number, a date or a sentence; type help for the commands. Every turn is saved.",
        epilog='example: neurosym chat grant.md --question "Can I get it?"',
    )
    parser.add_argument(
        "rules", type=options.path, nargs="?", metavar="RULES", help="a document or a .rules file"
    )
    add_case(parser)
    options.add_assumptions(parser)
    options.add_model(parser)
    options.add_span_model(parser)
    parser.add_argument(
        "--save", type=options.path, metavar="FILE", help="keep the conversation in this new file"
    )
    parser.add_argument(
        "--resume",
        type=options.path,
        nargs="?",
        const=_LATEST,
        metavar="FILE",
        help="go on with a saved conversation; by default, the last one for which no file was named",
    )
    return parser


def run(arguments: argparse.Namespace) -> int:
    from neurosym.conversation.keeper import Keeper, latest, own_folder
    from neurosym.conversation.session import Session, patience

    resumed = latest() if arguments.resume is _LATEST else arguments.resume
    path = arguments.save or resumed
    if arguments.save and not (resumed and os.path.realpath(resumed) == os.path.realpath(path)):
        _check_new(arguments.save)
    with patience():
        conversation = _resume(arguments, resumed) if resumed else _begin(arguments)
    keeper = Keeper(conversation, path, named=bool(arguments.save or (path and path.parent != own_folder())))
    if arguments.save:
        conversation.save(arguments.save)
    Session(conversation, keeper).run()
    return 0


def _check_new(path: Path) -> None:
    """Refuse now what would otherwise be refused after the model has loaded."""
    check_output(path, [])
    if path.exists() and (path.stat().st_size or not path.is_file()):
        raise InputError(
            f"{path} already exists. Name a new file or, if it is a saved conversation, use --resume."
        )


def _begin(arguments: argparse.Namespace) -> Conversation:
    from neurosym import Conversation

    if arguments.rules is None:
        raise InputError("Name the rules, or go on with a saved conversation by --resume.")
    return Conversation(
        arguments.rules,
        arguments.question,
        arguments.scenario,
        facts=facts_of(arguments.fact),
        result=arguments.result,
        as_of=arguments.as_of,
        assume_no_exclusions=arguments.assume_no_exclusions,
        reasoner=options.load_reasoner(arguments),
    )


def _resume(arguments: argparse.Namespace, path: Path) -> Conversation:
    from neurosym import Conversation
    from neurosym.conversation.saved import read_saved

    saved = read_saved(path)
    case = saved.case
    pairs = {
        "--question": (arguments.question.strip(), case.question),
        "--scenario": (arguments.scenario.strip(), case.scenario),
        "--fact": (facts_of(arguments.fact), case.facts),
        "--result": (arguments.result, case.result),
        "--as-of": (arguments.as_of, case.as_of),
        "--assume-no-exclusions": (arguments.assume_no_exclusions, case.assume_no_exclusions),
    }
    for flag, (given, kept) in pairs.items():
        if given and given != kept:
            raise InputError(f"{flag} is not what {path} was saved with. Leave it out, or start afresh.")
    arguments.model = arguments.model or saved.model
    arguments.span_model = arguments.span_model or saved.span_model
    return Conversation.resume(path, rules=arguments.rules, reasoner=options.load_reasoner(arguments))
