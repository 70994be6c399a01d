"""The `neurosym` command. Each command imports what it needs when it runs, so that --help is instant."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from neurosym.cli import ask, audit, chat, compare, evaluate, predict, read, study, train, verify
from neurosym.cli.streams import prepare_streams, printable, tell
from neurosym.core.errors import NeurosymError

COMMANDS = (ask, chat, predict, read, audit, verify, train, evaluate, compare, study)
# What a shell reports for a process ended by SIGINT and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version

        print(f"neurosym {version('neurosym-reasoner')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="neurosym",
        description="Read rules written in English, and say whether they apply and what is still to check.",
        epilog="Exit status: 0 for any decision, 1 when some cases failed, 2 for bad input or usage.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_parser(commands).set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    # Importing torch makes a million lasting objects, which the collector would go through again and again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        arguments = build_parser().parse_args(argv)
        status = arguments.run(arguments)
        sys.stdout.flush()
    except NeurosymError as error:
        tell(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        tell("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except OSError as error:
        tell(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        if not error.filename:
            _discard_output()
        return 2
    return status


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail again, with a traceback."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
