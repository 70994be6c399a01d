"""The loop of `neurosym chat`: read a line, act on it, save, and show where things stand."""

import io
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from neurosym.cli.options import words
from neurosym.cli.streams import printable, tell, warn
from neurosym.conversation.choice import still_open
from neurosym.conversation.dialogue import Conversation
from neurosym.conversation.keeper import Keeper
from neurosym.conversation.screen import Screen
from neurosym.conversation.understanding import Position
from neurosym.core.errors import InputError, NeurosymError
from neurosym.grammar.files.decoding import normalise

_COMMANDS = {
    "why": ("why", "why not", "why do you ask", "explain"),
    "list": ("list", "status", "conditions"),
    "tree": ("tree",),
    "undo": ("undo", "back", "go back"),
    "help": ("help", "h", "?"),
    "quit": ("quit", "exit", "q", "bye", "stop"),
}
_COMMAND_OF = {typed: command for command, forms in _COMMANDS.items() for typed in forms}
_SET = re.compile(r"(?:set|fix|correct)\s+([^\s=]+)\s*(=|\s(?:to\s)?|$)\s*(.*)", re.IGNORECASE)
# "Save £100 a month" is a sentence, so a name with spaces needs quotes.
_SAVE = re.compile(r"""save(?:\s+(?:"(.+)"|'(.+)'|(\S+)))?""", re.IGNORECASE)
# A program that pipes in replies cannot see that they are refused, and may never stop.
_MAX_REFUSED = 20
_PATIENCE_SECONDS = 1.5


class Session:
    def __init__(self, conversation: Conversation, keeper: Keeper) -> None:
        self._conversation = conversation
        self._keeper = keeper
        self._screen = Screen()
        self._interactive = sys.stdin is not None and sys.stdin.isatty()
        self._warned: set[str] = set()
        self._refused = 0

    @property
    def _position(self) -> Position:
        return self._conversation._position

    def run(self) -> None:
        _prepare_input(self._interactive)
        finished = False
        with _exit_on_signals():
            try:
                self._screen.opening(self._position)
                if self._interactive and self._position.prompt is not None:
                    self._screen.say(
                        "Answer in your own words. Type help for why, tree, undo and more.", "dim"
                    )
                self._show()
                finished = self._converse() and not still_open(self._position.answer)
            finally:
                self._leave(finished)

    def _converse(self) -> bool:
        """Whether the user chose to stop, as opposed to a terminal's input ending."""
        while True:
            if self._position.prompt is not None:
                self._screen.question(self._position)
            line = self._next_line()
            if line is None:
                return not self._interactive
            before = self._position
            try:
                if not self._act(line):
                    return True
                self._refused = 0
            except NeurosymError as error:
                self._screen.say(str(error), "yellow")
                self._refused += 1
            if self._position is not before:
                self._keeper.keep()
                self._show()
            if not self._interactive and self._refused >= _MAX_REFUSED:
                if self._position.prompt is None:
                    return True
                raise InputError(f"{_MAX_REFUSED} replies in a row were not understood.")

    def _next_line(self) -> str | None:
        try:
            while sys.stdin is not None:
                if line := normalise(words(input("> " if self._interactive else ""))).strip():
                    if not self._interactive:
                        print(f"> {printable(line)}")
                    return line
        except EOFError:
            if self._interactive:
                print()
        return None

    def _act(self, line: str) -> bool:
        """Whether to go on."""
        typed = line.removeprefix("/")
        command = _COMMAND_OF.get(typed.lower().rstrip("?.! ") or typed)
        if command == "why":
            self._screen.say(self._conversation.why())
        elif command == "list":
            self._screen.states(self._position, in_full=True)
        elif command == "tree":
            self._screen.tree(self._position)
        elif command == "help":
            self._screen.help()
        elif command == "undo":
            steps = self._position.steps
            self._conversation.undo()
            self._screen.say(f"Taken back: {steps[-1].question} {steps[-1].reply}")
        elif found := _SAVE.fullmatch(typed):
            self._save(found[1] or found[2] or found[3])
        elif command is None and not self._correct(typed):
            with patience():
                self._conversation.reply(line)
        return command != "quit"

    def _save(self, name: str | None) -> None:
        self._keeper.move(Path(os.path.expanduser(name)) if name else None)
        self._keeper.say_where()

    def _correct(self, line: str) -> bool:
        """Whether the line was a correction. "Set up a firm last year" is a sentence."""
        found = _SET.fullmatch(line) or re.fullmatch(r"([^\s=]+)\s*(=)\s*(.*)", line)
        usage = InputError("To correct something, give its number or name and a value: set 3 no")
        if found is None:
            if line.lower() in ("set", "fix"):
                raise usage
            return False
        name, joint, value = found.groups()
        names, ids = (
            self._position.consultation.names,
            {str(n): key for key, n in self._screen.numbers.items()},
        )
        if name not in names.nodes:
            if name.isdigit() and name not in ids:
                raise InputError(f"No condition has the number {name}. Type list to see them.")
            name = ids.get(name, name.lower())
        if name not in names.nodes and not names.limits(name) and joint != "=" and " " in value:
            return False
        if not value:
            raise usage
        self._conversation.correct(name, value)
        return True

    def _show(self) -> None:
        position = self._position
        warn(warning for warning in position.answer.warnings if warning not in self._warned)
        self._warned.update(position.answer.warnings)
        self._screen.states(position)
        if position.prompt is None:
            self._screen.ending(position)
            if self._interactive:
                print()
                self._screen.say("Type quit to finish, or why, tree, undo or a correction.", "dim")

    def _leave(self, finished: bool) -> None:
        position, case = self._position, self._position.consultation.case
        if finished or not (position.steps or case.scenario or case.facts or self._conversation._pending):
            self._keeper.discard()
        else:
            self._keeper.keep()
        # The terminal may be gone.
        with suppress(OSError):
            sys.stdout.flush()
            if sys.exc_info()[0] is KeyboardInterrupt:
                tell("")
            elif position.prompt is not None and not self._interactive:
                tell("The input ended before the answer was settled.")
            self._keeper.say_where()


@contextmanager
def patience() -> Iterator[None]:
    """Says that work is going on, once it has taken long enough for a person to wonder."""
    timer = threading.Timer(_PATIENCE_SECONDS, tell, ["Reading..."])
    if sys.stderr.isatty():
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _prepare_input(interactive: bool) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        with suppress(io.UnsupportedOperation):
            sys.stdin.reconfigure(errors="surrogateescape", newline=None)
    if interactive:
        # Importing it gives `input` line editing and history. Windows has its own.
        with suppress(ImportError):
            import readline  # noqa: F401


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """A closed terminal or a `kill` unwinds like Ctrl-C, so that a reply still being read is saved."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    caught = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def leave(number: int, _: object) -> None:
        # A closing terminal sends its signal twice, and the second must not cut the saving short.
        for each in caught:
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in caught:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
